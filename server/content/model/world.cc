#include "content/model/world.h"

#include <algorithm>
#include <cstdlib>

namespace belfry::content {
namespace {

template <typename Record>
std::optional<uint32_t> IndexOf(const std::vector<Record>& sorted, std::string_view id) {
  const Record* found = FindById(sorted, id);
  if (found == nullptr) return std::nullopt;
  return static_cast<uint32_t>(found - sorted.data());
}

}  // namespace

std::optional<uint32_t> Marker::FirstSeatFor(Mode mode) const {
  const auto seat = std::ranges::find_if(seats, [&](const Seat& each) { return each.IsFor(mode); });
  if (seat == seats.end()) return std::nullopt;
  return static_cast<uint32_t>(seat - seats.begin());
}

const Level* World::LevelOf(SpaceIndex space) const {
  const auto found = std::ranges::lower_bound(levels, space, {}, &Level::space);
  return found == levels.end() || found->space != space ? nullptr : &*found;
}

std::optional<SpaceIndex> World::FindSpace(std::string_view name) const {
  const auto found = std::ranges::find(spaces, name);
  if (found == spaces.end()) return std::nullopt;
  return static_cast<SpaceIndex>(found - spaces.begin());
}

std::optional<FlagIndex> World::FindFlag(std::string_view name) const {
  const auto found = std::ranges::lower_bound(flags, name, std::less<>());
  if (found == flags.end() || *found != name) return std::nullopt;
  return static_cast<FlagIndex>(found - flags.begin());
}

const FlagSchedule* World::ScheduleOf(FlagIndex flag) const {
  const auto found = std::ranges::lower_bound(flag_schedules, flag, {}, &FlagSchedule::flag);
  return found == flag_schedules.end() || found->flag != flag ? nullptr : &*found;
}

std::optional<MarkerIndex> World::FindMarker(std::string_view marker_id) const {
  return IndexOf(markers, marker_id);
}

std::optional<RoutineIndex> World::FindRoutine(std::string_view routine_id) const {
  return IndexOf(routines, routine_id);
}

std::optional<uint32_t> World::FindInteraction(std::string_view interaction_id) const {
  return IndexOf(interactions, interaction_id);
}

int64_t MaxCoordinateOf(const Point& marker, const Place& place) {
  return std::max({std::abs(int64_t{marker.x} + place.offset.x) + place.radius,
                   std::abs(int64_t{marker.y} + place.offset.y) + place.radius,
                   std::abs(int64_t{marker.z} + place.offset.z)});
}

}  // namespace belfry::content
