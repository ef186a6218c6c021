#pragma once

#include "content/draft.h"
#include "content/fields.h"
#include "content/value.h"

namespace belfry::content {

// Reads a document of the kind "world".
WorldDraft ReadWorld(const Value& document);

// Reads the settings that an NPC may also have.
TraitsDraft ReadTraits(const Fields& fields);

}  // namespace belfry::content
