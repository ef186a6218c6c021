#pragma once

#include "content/json/fields.h"
#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// Reads a document of the kind "world".
WorldDraft ReadWorld(const Value& document);

// Reads a document of the kind "flag".
FlagDraft ReadFlag(const Value& document);

// Reads the settings that an NPC may also have.
TraitsDraft ReadTraits(const Fields& fields);

}  // namespace belfry::content
