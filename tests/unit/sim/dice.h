#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace belfry::sim {

// Seeded random numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  // Both ends included.
  template <typename T = int64_t>
  T Roll(int64_t low, int64_t high) {
    return static_cast<T>(low + static_cast<int64_t>(engine_() % (high - low + 1)));
  }

  uint64_t Seed() { return engine_(); }  // For other dice.

  bool OneIn(int64_t n) { return Roll(1, n) == 1; }

  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return std::data(choices)[Roll(0, std::ssize(choices) - 1)];
  }

  template <typename T>
  const T& PickFrom(const std::vector<T>& choices) {
    return choices[Roll(0, std::ssize(choices) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace belfry::sim
