#pragma once

#include <cstdint>
#include <string_view>

namespace belfry::content {

// A random number that is a pure function of its inputs, the same on every platform and in every
// version. Each With gives a number that is independent of the one before:
// `Draw(world.seed).With(npc).With(day).Below(3)`.
class Draw {
 public:
  constexpr Draw() = default;
  constexpr explicit Draw(uint64_t seed) : bits_(seed) {}

  // SplitMix64's output function.
  constexpr Draw With(int64_t input) const {
    uint64_t bits = bits_ + (static_cast<uint64_t>(input) + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return Draw(bits ^ (bits >> 31));
  }

  // FNV-1a.
  constexpr Draw With(std::string_view text) const {
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
    return With(static_cast<int64_t>(hash));
  }

  // From 0 up to, but not including, `count`, which is at most 2^32.
  constexpr int64_t Below(int64_t count) const {
    return static_cast<int64_t>((bits_ >> 32) * static_cast<uint64_t>(count) >> 32);
  }

  // Both ends are included.
  constexpr int64_t Between(int64_t least, int64_t most) const {
    return least + Below(most - least + 1);
  }

  constexpr auto operator<=>(const Draw&) const = default;

 private:
  uint64_t bits_ = 0;
};

}  // namespace belfry::content
