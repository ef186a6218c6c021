#include "watch/clip_walk.h"

#include <algorithm>

namespace belfry::watch {
namespace {

// Of a list with an item for each leg, but for zeros at its end.
template <typename Number>
void KeepLegs(google::protobuf::RepeatedField<Number>& list, int first, int end) {
  list.Truncate(std::min(end, list.size()));
  list.erase(list.begin(), list.begin() + std::min(first, list.size()));
}

void MoveStartOver(int leg, v1::Walk& walk) {
  v1::Point& start = *walk.mutable_start();
  start.set_x_mm(start.x_mm() + walk.dx_mm(leg));
  start.set_y_mm(start.y_mm() + walk.dy_mm(leg));
  if (leg < walk.dz_mm_size()) start.set_z_mm(start.z_mm() + walk.dz_mm(leg));
  walk.set_start_ms(walk.start_ms() + walk.duration_ms(leg));
}

void KeepDoors(int first, int end, v1::Walk& walk) {
  google::protobuf::RepeatedPtrField<v1::Walk::Door> doors;
  doors.Swap(walk.mutable_doors());
  for (v1::Walk::Door& door : doors) {
    const int leg = static_cast<int>(door.leg());
    if (leg < first) walk.mutable_start()->set_space(door.space());
    if (leg < first || leg >= end) continue;
    door.set_leg(leg - first);
    *walk.add_doors() = door;
  }
}

}  // namespace

std::optional<base::GameTime> ClipWalk(v1::Walk& walk, base::GameTime from, base::GameTime until) {
  const int legs = walk.duration_ms_size();
  int first = 0;
  while (first + 1 < legs && base::FromMillis(walk.start_ms() + walk.duration_ms(first)) < from) {
    MoveStartOver(first++, walk);
  }
  int end = first;
  base::GameTime time = base::FromMillis(walk.start_ms());
  while (end < legs && time <= until) time += base::GameDuration(walk.duration_ms(end++));

  KeepLegs(*walk.mutable_duration_ms(), first, end);
  KeepLegs(*walk.mutable_dx_mm(), first, end);
  KeepLegs(*walk.mutable_dy_mm(), first, end);
  KeepLegs(*walk.mutable_dz_mm(), first, end);
  if (!walk.doors().empty()) KeepDoors(first, end, walk);
  return end < legs ? std::optional(time) : std::nullopt;
}

}  // namespace belfry::watch
