#include "sim/schedule/scatter.h"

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

}  // namespace

Point ScatteredPoint(uint32_t npc_seed, const Point& marker, const content::Place& place,
                     const content::Rooms& rooms) {
  const Point middle = {marker.x + place.offset.x, marker.y + place.offset.y,
                        marker.z + place.offset.z, marker.space};
  if (place.radius == 0) return middle;
  StableRandom random;
  random.Mix(npc_seed);
  for (const int32_t part : {middle.x, middle.y, place.radius}) random.Mix(part);
  // Rejection sampling. The radius halves after a few misses, so a small room takes few tries.
  const content::Room* room = rooms.At(middle);
  for (int64_t radius = place.radius; radius > 0; radius /= 2) {
    for (int i = 0; i < kTriesPerRadius; ++i) {
      const Point point = PointWithin(random, middle, radius);
      if (rooms.At(point) == room) return point;
    }
  }
  return middle;
}

}  // namespace belfry::sim
