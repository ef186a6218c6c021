#pragma once

#include <chrono>
#include <cstdint>
#include <iterator>
#include <random>

namespace belfry::test {

// Random choices that are the same for a seed with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool OneIn(int64_t count) { return Below(count) == 0; }

  // Both ends are included.
  int Between(int low, int high) { return low + static_cast<int>(Below(high - low + 1)); }
  std::chrono::milliseconds Between(std::chrono::milliseconds low, std::chrono::milliseconds high) {
    return low + std::chrono::milliseconds(Below((high - low).count() + 1));
  }

  template <typename Items>
  auto& Pick(Items& items) {
    return *std::next(std::begin(items), Below(std::ssize(items)));
  }

  // Dice for another part, whose throws then make no difference to these.
  Dice Split() { return Dice(engine_()); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace belfry::test
