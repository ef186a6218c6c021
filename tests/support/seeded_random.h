#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <vector>

namespace belfry::test {

// A random generator that gives the same sequence for a seed with every standard library. Each call
// draws one number from the engine.
class SeededRandom {
 public:
  explicit SeededRandom(uint64_t seed) : engine_(seed) {}

  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool OneIn(int64_t count) { return Below(count) == 0; }

  // In these three, both ends are included.
  template <typename T = int64_t>
  T Uniform(int64_t low, int64_t high) {
    return static_cast<T>(low + Below(high - low + 1));
  }
  int Between(int low, int high) { return Uniform<int>(low, high); }
  std::chrono::milliseconds Between(std::chrono::milliseconds low, std::chrono::milliseconds high) {
    return std::chrono::milliseconds(Uniform(low.count(), high.count()));
  }

  template <typename Items>
  auto& Pick(Items& items) {
    return *std::next(std::begin(items), Below(std::ssize(items)));
  }
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return std::data(choices)[Below(std::ssize(choices))];
  }
  // Unlike Pick, this accepts a temporary.
  template <typename T>
  const T& PickFrom(const std::vector<T>& choices) {
    return choices[Below(std::ssize(choices))];
  }

  // A seed for another generator.
  uint64_t Seed() { return engine_(); }
  // An independent generator, whose draws do not affect this one.
  SeededRandom Split() { return SeededRandom(Seed()); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace belfry::test
