#include "sim/spots/scatter.h"

#include <optional>

#include "ground/mesh.h"

namespace belfry::sim {
namespace {

// A deterministic pseudo-random generator (PRNG), seeded by Mix. Unlike the standard library's
// hashes and distributions, it gives the same numbers on every platform and in every version.
class StableRandom {
 public:
  void Mix(int64_t value) { state_ = (state_ ^ static_cast<uint64_t>(value)) * 0x100000001b3; }

  // From -limit to limit.
  int64_t Next(int64_t limit) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    const uint64_t bits = ((state_ ^ (state_ >> 32)) * 0xd6e8feb86659fd93) >> 32;
    return static_cast<int64_t>(bits * (2 * limit + 1) >> 32) - limit;
  }

 private:
  uint64_t state_ = 0xcbf29ce484222325;
};

constexpr int kTriesPerRadius = 8;

Point PointWithin(StableRandom& random, const Point& middle, int64_t radius) {
  while (true) {
    const int64_t x = random.Next(radius);
    const int64_t y = random.Next(radius);
    if (x * x + y * y > radius * radius) continue;
    return {middle.x + static_cast<int32_t>(x), middle.y + static_cast<int32_t>(y), middle.z,
            middle.space};
  }
}

// The marker itself is on the ground, so the nearest is no further off than that.
ground::Position NearestOnIsland(const ground::Mesh& mesh, const content::Marker& marker,
                                 const Point& point) {
  const ground::Position at_marker{marker.at, marker.triangle};
  if (point == marker.at) return at_marker;
  const uint32_t island = mesh.triangles()[marker.triangle].island;
  const auto is_on_island = [&](const ground::Triangle& each) { return each.island == island; };
  return mesh.Nearest(point, nav::Distance(point, marker.at), is_on_island).value_or(at_marker);
}

}  // namespace

Footing MiddleOf(const World& world, const content::Marker& marker, const content::Place& place) {
  const Point wanted = {marker.at.x + place.offset.x, marker.at.y + place.offset.y,
                        marker.at.z + place.offset.z, marker.at.space};
  if (world.levels.empty() || marker.triangle == ground::kNoTriangle) return {wanted};
  return NearestOnIsland(*world.LevelOf(marker.at.space)->mesh, marker, wanted);
}

Point ScatteredPoint(uint32_t npc_seed, const content::Marker& marker, const content::Place& place,
                     const World& world) {
  const Footing middle = MiddleOf(world, marker, place);
  if (place.radius == 0) return middle.point;
  StableRandom random;
  random.Mix(npc_seed);
  for (const int32_t part : {middle.point.x, middle.point.y, place.radius}) random.Mix(part);
  // Rejection sampling. The radius halves after a few misses, so a small room takes few tries.
  const content::Room* room = world.rooms.At(middle.point);
  for (int64_t radius = place.radius; radius > 0; radius /= 2) {
    for (int i = 0; i < kTriesPerRadius; ++i) {
      const auto end = WalkStraight(world, middle, PointWithin(random, middle.point, radius));
      if (end && world.rooms.At(end->point) == room) return end->point;
    }
  }
  return middle.point;
}

}  // namespace belfry::sim
