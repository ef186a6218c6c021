#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "content/model/types.h"
#include "ground/outline.h"

namespace belfry::content {

using ground::Corner;

// From `low` up to, but not including, `high`.
struct Storey {
  int32_t low = 0;
  int32_t high = 0;

  bool operator==(const Storey&) const = default;
};

struct Room {
  std::string id;
  std::string name;  // May be empty.
  SpaceIndex space = 0;
  std::vector<Corner> outline;   // Either way round. The last corner is joined to the first.
  std::optional<Storey> height;  // Unset: any height.
  std::string data;

  bool operator==(const Room&) const = default;
};

// Why the corners are not a simple polygon, as "this outline …". Empty if they are.
std::string OutlineProblem(const std::vector<Corner>& outline);

// The rooms of a world, with a spatial index (an R-tree per space) for point-in-polygon queries.
class Rooms {
 public:
  Rooms() = default;

  // They must be in order of id. One with no outline holds no point.
  explicit Rooms(std::vector<Room> rooms);

  const std::vector<Room>& all() const { return rooms_; }

  // Null outdoors. An outline includes its edge, and a wall that rooms share belongs to the first.
  const Room* At(const Point& point) const { return rooms_.empty() ? nullptr : Find(point); }

  // Those whose bounding boxes come within `distance_mm` of a point along both axes, at its height.
  std::vector<const Room*> Near(const Point& point, int64_t distance_mm) const;

  // The first of the earlier rooms with which the room at this position shares more than a wall.
  // A sliver about a millimetre wide may go unnoticed.
  std::optional<size_t> FirstOverlapping(size_t room) const;

 private:
  struct Index;

  const Room* Find(const Point& point) const;

  std::vector<Room> rooms_;
  std::shared_ptr<const Index> index_;
};

}  // namespace belfry::content
