#include "ground/geometry.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace belfry::ground {
namespace {

template <typename Integer>
int64_t FlooredQuotient(Integer dividend, int64_t divisor) {
  return static_cast<int64_t>(dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

uint64_t HilbertKey(uint32_t x, uint32_t y, int bits) {
  uint64_t key = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const uint32_t right = (x >> bit) & 1;
    const uint32_t up = (y >> bit) & 1;
    key = key << 2 | ((3 * right) ^ up);
    // The lower quadrants are transposed, and the right one is mirrored too. Masks avoid branches.
    const uint32_t lower = up - 1;
    const uint32_t change = ((x ^ y) ^ (0 - right)) & lower;
    x ^= change;
    y ^= change;
  }
  return key;
}

}  // namespace

int64_t RoundedQuotient(Int128 dividend, int64_t divisor) {
  dividend += divisor / 2;
  const auto narrow = static_cast<int64_t>(dividend);  // Several times as fast to divide.
  return narrow == dividend ? FlooredQuotient(narrow, divisor) : FlooredQuotient(dividend, divisor);
}

Vertex Interpolate(const Vertex& a, const Vertex& b, int64_t part, int64_t whole) {
  const auto between = [&](int32_t from, int32_t to) {
    if (from == to) return from;
    return from + static_cast<int32_t>(RoundedQuotient(Int128{to - from} * part, whole));
  };
  return {between(a.x, b.x), between(a.y, b.y), between(a.z, b.z)};
}

Int128 ScaledHeightAbove(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& point) {
  return Int128{Turn(b, c, point)} * (point.z - a.z) + Int128{Turn(c, a, point)} * (point.z - b.z) +
         Int128{Turn(a, b, point)} * (point.z - c.z);
}

int32_t HeightAt(const Vertex& a, const Vertex& b, const Vertex& c, Corner point) {
  if (a.z == b.z && a.z == c.z) return a.z;
  const int64_t z = RoundedQuotient(-ScaledHeightAbove(a, b, c, {point.x, point.y}), Turn(a, b, c));
  const auto [lowest, highest] = std::minmax({a.z, b.z, c.z});
  return static_cast<int32_t>(std::clamp<int64_t>(z, lowest, highest));
}

Int128 SignedArea(const Outline& outline) {
  Int128 area = 0;
  for (size_t i = 2; i < outline.size(); ++i) area += Turn(outline[0], outline[i - 1], outline[i]);
  return area;
}

std::vector<uint32_t> HilbertOrder(std::span<const Box> boxes) {
  if (boxes.empty()) return {};
  Box all;
  for (const Box& box : boxes) all.Add(box.Centre());
  const auto extent = static_cast<uint32_t>(std::max(all.max_x - all.min_x, all.max_y - all.min_y));
  const auto bits = static_cast<int>(std::bit_width(extent));

  std::vector<std::pair<uint64_t, uint32_t>> keys;
  keys.reserve(boxes.size());
  for (const Box& box : boxes) {
    const Corner centre = box.Centre();
    keys.emplace_back(HilbertKey(centre.x - all.min_x, centre.y - all.min_y, bits), keys.size());
  }
  std::ranges::stable_sort(keys, {}, [](const auto& entry) { return entry.first; });

  std::vector<uint32_t> order;
  order.reserve(keys.size());
  for (const auto& [key, index] : keys) order.push_back(index);
  return order;
}

}  // namespace belfry::ground
