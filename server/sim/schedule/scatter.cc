#include "sim/schedule/scatter.h"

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

// `on_ground` gives the point to stand on for a candidate, if there is one.
Point ScatterAround(uint32_t npc_seed, const Point& middle, int32_t most,
                    const content::Rooms& rooms, const auto& on_ground) {
  if (most == 0) return middle;
  StableRandom random;
  random.Mix(npc_seed);
  for (const int32_t part : {middle.x, middle.y, most}) random.Mix(part);
  // Rejection sampling. The radius halves after a few misses, so a small room takes few tries.
  const content::Room* room = rooms.At(middle);
  for (int64_t radius = most; radius > 0; radius /= 2) {
    for (int i = 0; i < kTriesPerRadius; ++i) {
      const std::optional<Point> point = on_ground(PointWithin(random, middle, radius));
      if (point && rooms.At(*point) == room) return *point;
    }
  }
  return middle;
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

Point ScatteredPoint(uint32_t npc_seed, const content::Marker& marker, const content::Place& place,
                     const World& world) {
  const Point wanted = {marker.at.x + place.offset.x, marker.at.y + place.offset.y,
                        marker.at.z + place.offset.z, marker.at.space};
  if (world.levels.empty() || marker.triangle == ground::kNoTriangle) {
    return ScatterAround(npc_seed, wanted, place.radius, world.rooms,
                         [](const Point& point) { return std::optional(point); });
  }
  const ground::Mesh& mesh = *world.LevelOf(marker.at.space)->mesh;
  const ground::Position middle = NearestOnIsland(mesh, marker, wanted);
  const auto enters_no_gate = [&](const ground::Triangle& next, const Point& /*entry*/) {
    return next.gates == mesh.triangles()[middle.triangle].gates;
  };
  return ScatterAround(npc_seed, middle.point, place.radius, world.rooms, [&](const Point& point) {
    const std::optional<ground::Position> end = mesh.Trace(middle, point, enters_no_gate);
    return end ? std::optional(end->point) : std::nullopt;
  });
}

}  // namespace belfry::sim
