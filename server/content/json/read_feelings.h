#pragma once

#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// Reads an NPC's `relationship`, which may be absent.
Feelings ReadRelationship(const Value& object);

// These read documents of the kinds "interaction" and "demeanour".
InteractionDraft ReadInteraction(const Value& document);
DemeanourDraft ReadDemeanour(const Value& document);

}  // namespace belfry::content
