#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/loop.h"
#include "content/load.h"
#include "llm/options.h"
#include "sim/types.h"

namespace belfry::engine {

// How often a shard's Tick should be called, and so how often watchers are sent updates.
inline constexpr std::chrono::milliseconds kFlushPeriod{50};

// What the clock does while the shard is down.
enum class Downtime : uint8_t { kWait, kRun };

// Where a shard gets real time from. Tests give their own.
struct RealClocks {
  std::function<base::RealTime()> monotonic = std::chrono::steady_clock::now;
  // Only for what must outlast the process: downtime, a shared clock, the age of request ids.
  std::function<std::chrono::system_clock::time_point()> wall = std::chrono::system_clock::now;

  int64_t UnixMillis() const {
    const auto since_1970 = wall().time_since_epoch();
    return std::max<int64_t>(0, std::chrono::floor<std::chrono::milliseconds>(since_1970).count());
  }
};

// A span of real time as the API gives it: rounded up, and never negative.
inline std::chrono::milliseconds InMillis(base::RealDuration duration) {
  return std::chrono::ceil<std::chrono::milliseconds>(std::max(duration, base::RealDuration(0)));
}

// The threads on which a shard works.
struct Loops {
  base::Loop& shard;   // Owns the simulation and everything around it.
  base::Loop& disk;    // Owns the SQLite connection.
  base::Loop& reader;  // Reads whole files: content, and old copies of the database.
};

class ClusterState;

struct Options {
  std::filesystem::path database;
  Downtime downtime = Downtime::kWait;
  bool start_paused = false;
  std::optional<base::GameTime> start;  // Of a new world, in place of the content's.
  base::RealDuration talk_lease = std::chrono::seconds(10);
  // How long an operation may hold the shard's loop. One that would take longer is staged.
  base::RealDuration longest_step = std::chrono::milliseconds(25);

  size_t event_history = 100'000;     // At least 1.
  std::optional<llm::Options> model;  // They must have passed llm::Check.
  RealClocks clocks;

  // If set, the clock and the flags are those of all the world's shards, and `downtime` is ignored.
  std::shared_ptr<ClusterState> cluster;

  // If set, it is told how long each commit took, on the disk's loop.
  std::function<void(base::RealDuration)> on_commit;

  // Reads the content for a reload, as content::LoadWorld does. It is called on the reader's loop.
  std::function<content::LoadResult(const content::World* previous)> read_content;
};

}  // namespace belfry::engine
