#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "belfry/types.h"

namespace belfry::content {
struct World;
}

namespace belfry::bench {

// A whole day of the simulation alone, in this process.
struct Day {
  static constexpr std::chrono::minutes kStep{5};

  GameTime start;
  std::vector<int64_t> events_by_step;
  int64_t events = 0;
  int64_t walks = 0;
  double cpu_seconds = 0;
  double starting_cpu_seconds = 0;  // To load the content and make the simulation.
};

// The content must have no errors.
std::shared_ptr<const content::World> LoadContent(const std::filesystem::path& world);

Day RunDay(const std::filesystem::path& world);

// Half an hour of a day.
struct Stretch {
  GameTime start;
  double busyness = 0;  // Its events, as a multiple of the day's average.
};

// The one whose busyness is nearest to `wanted`. An average one lies between the rushes.
Stretch FindStretch(const Day& day, double wanted);

}  // namespace belfry::bench
