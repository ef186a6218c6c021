#pragma once

#include <map>
#include <string>
#include <tuple>

#include "content/level/tiles/open_maps.h"
#include "content/link/draft.h"

namespace belfry::content {

// Makes the markers at which doors start and end where the designer has named none.
class DoorEnds {
 public:
  explicit DoorEnds(Draft& draft) : draft_(draft) {}

  // The id of the one marker at this point of the map, such as "door:inn:6_14".
  std::string At(const OpenMap& open, const Point& point, MarkerOrigin origin, Location where);

  // Leaves out a door that ends where it starts.
  void AddDoor(RoadDraft door, Name from, Name to);

 private:
  Draft& draft_;
  std::map<std::tuple<std::string, int32_t, int32_t>, size_t> markers_;  // Indices in the draft.
  std::map<std::string, int> uses_of_id_;
};

}  // namespace belfry::content
