#pragma once

#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// These read documents of the kinds "marker", "road" and "room".
MarkerDraft ReadMarker(const Value& document);
RoadDraft ReadRoad(const Value& document);
RoomDraft ReadRoom(const Value& document);

}  // namespace belfry::content
