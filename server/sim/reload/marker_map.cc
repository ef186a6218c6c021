#include "sim/reload/marker_map.h"

#include "sim/schedule/schedule_context.h"

namespace belfry::sim {

MarkerMap::MarkerMap(const World& before, const World& after)
    : has_markers_(!after.markers.empty()) {
  const auto is_new = [&](const std::string& id) { return !before.FindMarker(id); };
  for (const content::Marker& marker : before.markers) {
    const std::optional<MarkerIndex> same = after.FindMarker(marker.id);
    const MarkerIndex counterpart =
        same ? *same : ReplacementMarkerFor(marker.at, after, is_new).value_or(0);
    counterparts_.push_back(counterpart);
    renamed_.push_back(!same);
    moved_.push_back(!has_markers_ || after.markers[counterpart].at != marker.at);
  }
}

bool MarkerMap::Translate(NpcIndex index, Npc& npc, WalkOverrides& overrides) const {
  const bool renamed = renamed_[npc.place.marker] || renamed_[npc.goal.marker];
  npc.goal_marker_moved = npc.goal_marker_moved || moved_[npc.goal.marker];
  Spot place = npc.place;
  Origin origin = overrides.OriginOf(index, npc);
  Translate(place, origin);
  overrides.SetPlace(index, npc, place, origin);
  npc.goal.marker = counterparts_[npc.goal.marker];
  return renamed;
}

void MarkerMap::Translate(Absence& absence) const {
  if (!has_markers_) absence.place.reset();
  if (absence.place) Translate(absence.place->place, absence.place->at);
}

void MarkerMap::Translate(Spot& place, Origin& at) const {
  if (at.marker != kNoMarker) at.marker = moved_[at.marker] ? kNoMarker : counterparts_[at.marker];
  place.marker = counterparts_[place.marker];
}

}  // namespace belfry::sim
