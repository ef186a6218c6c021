#pragma once

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Adds the flags that have documents to those that the world lists, and sorts them all.
void DeclareFlags(const Draft& draft, VocabularyDraft& vocabulary, Report& report);

// Gives `world` its flags and their schedules. The draft's flags are in order of id.
void LinkFlags(const Draft& draft, Scope& scope, World& world);

}  // namespace belfry::content
