#pragma once

#include <optional>

#include "content/names.h"
#include "content/value.h"

namespace belfry::content {

// These two report an id that breaks its pattern but still give it, so that references to it
// resolve. The text is empty if there is none to give.

// The id of a world, an NPC or a routine, such as "core:baker".
Name ReadContentId(const Value& value);

// The id of a marker or a space, such as "farm-gate".
Name ReadPlaceId(const Value& value);

// A reference to an id. It needs no pattern, since only ids that exist will resolve.
std::optional<Name> ReadReference(const Value& value);

}  // namespace belfry::content
