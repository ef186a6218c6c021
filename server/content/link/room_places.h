#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "content/model/world.h"

namespace belfry::content {

// The radius that reaches the room's furthest corner from `middle`.
int32_t RadiusToCover(const Room& room, const Point& middle);

// Turns rooms into places to wander, and remembers them. It serves one world.
class RoomPlaces {
 public:
  // A place whose middle is in `room`, one of the world's, with as much of the room in sight as can
  // be, and whose radius covers it. Its marker is one in the room, or else the nearest. Unset if no
  // marker of its space leads into it.
  std::optional<Place> Of(const Room& room, const World& world);

 private:
  std::map<const Room*, std::optional<Place>> known_;
};

}  // namespace belfry::content
