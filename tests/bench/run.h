#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <utility>

#include "bench/day.h"
#include "bench/shapes.h"
#include "bench/table.h"
#include "bench/worlds.h"
#include "support/scratch_folder.h"

namespace belfry::bench {

inline constexpr double kFlushSeconds = 0.05;

struct Size {
  Country country{.towns = 500, .npcs_per_town = 2000};
  int watchers = 5000;
  int rush_watchers = 2000;
  int square_npcs = 5000;
  int square_watchers = 1000;
  int pairs = 1'000'000;
  int relationship_samples = 5000;
  int scene_watchers = 200;
  int few_npcs = 10'000;
  int individuals = 100'000;
  int local_changes = 1000;
  int shards = 100;
  int city_tiles = 512;  // The side of the generated city.
  int commuters = 10'000;
  int grid_side = 300;  // In markers.
  int bends_side = 100;
  int game_npcs = 20'000;
  int game_players = 1000;
  double talk_lease_seconds = 0.25;  // Would expire in a bulk change if stalls counted.
  std::chrono::seconds warm_up{15};  // Long enough to save what the jump to the hour has changed.
  std::chrono::seconds load_time{30};
  std::chrono::seconds paused_time{60};    // Whole rounds of heartbeats and of keepalive pings.
  std::chrono::seconds trimming_time{11};  // For a shard to return the memory that it has freed.
};

// One run of the benchmark: what its parts share. Each thing is made when it is first asked for.
class Run {
 public:
  Run(const Size& size, std::filesystem::path maps) : size_(size), maps_(std::move(maps)) {}

  const Size& size() const { return size_; }
  const std::filesystem::path& maps() const { return maps_; }  // Moving AI's, or empty.
  Table& table() { return table_; }

  std::filesystem::path Folder(const std::string& name) const { return scratch_.path() / name; }
  std::filesystem::path WorldOf(const Country& country) const;
  std::filesystem::path WorldOf(Shape shape, int npcs) const;
  std::filesystem::path world() const { return WorldOf(size_.country); }

  const Day& day();
  double wheel_event();  // Seconds.

 private:
  Size size_;
  std::filesystem::path maps_;
  Table table_;
  test::ScratchFolder scratch_;
  std::optional<Day> day_;
  std::optional<double> wheel_event_;
};

// "1M", "5k", "20".
std::string Short(int64_t count);

// The parts, each of which adds its rows and checks its results.
void MeasureSimulation(Run& run);
void MeasureDays(Run& run);
void MeasureFootprint(Run& run);
void MeasureBytes(Run& run);
void MeasureLoad(Run& run);
void MeasureRush(Run& run);
void MeasureBulkChanges(Run& run);
void MeasureLocalChanges(Run& run);
void MeasureDirections(Run& run);
void MeasureLag(Run& run);
void MeasureOwnRoutines(Run& run);
void MeasureCheck(Run& run);
void MeasurePause(Run& run);
void MeasureSquare(Run& run);
void MeasureRelationships(Run& run);
void MeasureScenes(Run& run);
void MeasureForecasts(Run& run);
void MeasureZones(Run& run);
void MeasureRoutes(Run& run);
void MeasureCityDay(Run& run);
void MeasureGate(Run& run);
void MeasureRoadGrids(Run& run);
void MeasureGame(Run& run);
void MeasureCalls(Run& run);

}  // namespace belfry::bench
