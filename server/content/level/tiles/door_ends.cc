#include "content/level/tiles/door_ends.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <utility>

namespace belfry::content {
namespace {

// Leaves room in an id for the rest.
constexpr size_t kLongestSpaceInId = 64;

std::string DoorEndId(const OpenMap& open, const Point& point) {
  const Point& origin = open.level->origin;
  const double tile = open.frame.tile_mm;
  return absl::StrFormat("door:%s%s%d_%d", open.space.substr(0, kLongestSpaceInId),
                         open.space.empty() ? "" : ":",
                         std::lround(std::floor((point.x - origin.x) / tile)),
                         std::lround(std::floor((origin.y - point.y) / tile)));
}

}  // namespace

std::string DoorEnds::At(const OpenMap& open, const Point& point, MarkerOrigin origin,
                         Location where) {
  const auto [found, is_new] =
      markers_.try_emplace({open.space, point.x, point.y}, draft_.markers.size());
  if (is_new) {
    std::string id = DoorEndId(open, point);
    if (const int uses = ++uses_of_id_[id]; uses > 1) absl::StrAppend(&id, ":", uses);
    draft_.markers.push_back(
        {.id = {std::move(id), where}, .origin = origin, .at = point, .space = open.space});
  }
  MarkerDraft& marker = draft_.markers[found->second];
  if (origin == MarkerOrigin::kDoorEnd) marker.origin = origin;
  return marker.id.text;
}

void DoorEnds::AddDoor(RoadDraft door, Name from, Name to) {
  if (from.text == to.text) return;
  door.from = std::move(from);
  door.to = std::move(to);
  door.road.door = door.may_join_spaces = true;
  draft_.roads.push_back(std::move(door));
}

}  // namespace belfry::content
