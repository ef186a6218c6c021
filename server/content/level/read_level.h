#pragma once

#include "content/json/fields.h"
#include "content/json/value.h"
#include "content/level/level_draft.h"

namespace belfry::content {

// These read documents of the kinds "level" and "gate".
LevelDraft ReadLevel(const Value& document);
GateDraft ReadGate(const Value& document);

// The fields that every kind of level has: id, space, file, zone, origin_mm, agent_radius_mm,
// default_cost and data.
LevelDraft ReadCommonLevelFields(const Value& document, const Fields& fields);

std::optional<ground::Cost> ReadCost(const Value& value);

}  // namespace belfry::content
