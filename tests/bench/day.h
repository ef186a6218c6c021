#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "belfry/types.h"

namespace belfry::content {
struct World;
}

namespace belfry::sim {
class Simulation;
}

namespace belfry::bench {

// A whole day of the simulation alone, in this process.
struct Day {
  static constexpr std::chrono::minutes kStep{5};

  GameTime start;
  std::vector<int64_t> events_by_step;
  int64_t events = 0;
  int64_t walks = 0;
  int64_t hops = 0;  // Of those walks.
  double cpu_seconds = 0;
  double starting_cpu_seconds = 0;  // To load the content and make the simulation.

  double cpu_seconds_per_event() const { return cpu_seconds / static_cast<double>(events); }
};

// The content must have no errors.
std::shared_ptr<const content::World> LoadContent(const std::filesystem::path& world);

// `after_step` is not timed.
Day RunDay(const std::filesystem::path& world,
           const std::function<void(const sim::Simulation&)>& after_step = {});

// Half an hour of a day.
struct Stretch {
  GameTime start;
  double busyness = 0;  // Its events, as a multiple of the day's average.
};

// The one whose busyness is nearest to `wanted`. An average one lies between the rushes.
Stretch FindStretch(const Day& day, double wanted);

}  // namespace belfry::bench
