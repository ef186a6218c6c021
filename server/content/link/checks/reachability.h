#pragma once

#include "content/link/checks/regions.h"
#include "content/link/draft.h"
#include "content/link/room_places.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// Reports each routine and NPC that goes to markers of more than one region. `world` is `draft`,
// linked without an error.
void CheckReachability(const Draft& draft, const World& world, const Regions& regions,
                       RoomPlaces& room_places, Report& report);

}  // namespace belfry::content
