// The benchmark: Belfry and each baseline in one run. docs/performance.md explains the rows.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "bench/run.h"
#include "rpc/listening.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

struct Measurement {
  const char* name;
  void (*measure)(Run&);
};

constexpr Measurement kMeasurements[] = {
    {"simulation", MeasureSimulation},
    {"days", MeasureDays},
    {"footprint", MeasureFootprint},
    {"bytes", MeasureBytes},
    {"load", MeasureLoad},
    {"rush", MeasureRush},
    {"bulk-changes", MeasureBulkChanges},
    {"local-changes", MeasureLocalChanges},
    {"directions", MeasureDirections},
    {"lag", MeasureLag},
    {"own-routines", MeasureOwnRoutines},
    {"check", MeasureCheck},
    {"pause", MeasurePause},
    {"square", MeasureSquare},
    {"relationships", MeasureRelationships},
    {"scenes", MeasureScenes},
    {"forecasts", MeasureForecasts},
    {"zones", MeasureZones},
    {"routes", MeasureRoutes},
    {"city-day", MeasureCityDay},
    {"gate", MeasureGate},
    {"road-grids", MeasureRoadGrids},
    {"game", MeasureGame},
    {"calls", MeasureCalls},
};

constexpr Size kSmall{.country = {.towns = 4, .npcs_per_town = 2000},
                      .watchers = 60,
                      .rush_watchers = 30,
                      .square_npcs = 1500,
                      .square_watchers = 20,
                      .pairs = 20'000,
                      .relationship_samples = 100,
                      .scene_watchers = 40,
                      .few_npcs = 400,
                      .individuals = 1000,
                      .local_changes = 50,
                      .shards = 4,
                      .city_tiles = 96,
                      .commuters = 500,
                      .grid_side = 30,
                      .bends_side = 20,
                      .game_npcs = 4000,
                      .game_players = 40,
                      .talk_lease_seconds = 10,
                      .warm_up = 1s,
                      .load_time = 3s,
                      .paused_time = 1s,
                      .trimming_time = 0s};

int Main(int argc, char** argv) {
  std::vector<std::string> names;
  for (const Measurement& measurement : kMeasurements) names.emplace_back(measurement.name);
  CLI::App app("Measures Belfry against its baselines, and checks each result.", "./dev bench");
  bool small = false;
  int percent = 100;
  std::vector<std::string> wanted = names;
  std::filesystem::path folder;
  std::filesystem::path maps;
  app.add_flag("--small", small, "A size that checks the results, and whose figures mean nothing");
  app.add_option("--watchers-percent", percent, "Fewer watchers than usual, or more")
      ->check(CLI::Range(1, 300));
  app.add_option("--write-world", folder, "Only write the world, to this new folder")
      ->check(CLI::NonexistentPath);
  app.add_option("--maps", maps, "The Moving AI maps, in place of a generated city")
      ->check(CLI::ExistingDirectory)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.add_option("parts", wanted, "Only these parts")->check(CLI::IsMember(names));
  CLI11_PARSE(app, argc, argv);

  Size size = small ? kSmall : Size();
  for (int* count : {&size.watchers, &size.rush_watchers, &size.square_watchers}) {
    *count = std::max(10, *count * percent / 100);
  }
  Run run(size, small ? std::filesystem::path() : maps);
  if (!folder.empty()) {
    WriteCountry(run.size().country, folder);
    return 0;
  }
  rpc::AllowMostConnections();
  for (const auto& [name, measure] : kMeasurements) {
    if (std::ranges::count(wanted, name) == 0) continue;
    std::clog << "measuring " << name << "\n";
    measure(run);
  }
  run.table().Print(std::cout);
  std::cout << "\nEvery result was checked, and is right.\n";
  if (small) std::cout << "At this size the figures and the targets mean nothing.\n";
  return 0;
}

}  // namespace
}  // namespace belfry::bench

int main(int argc, char** argv) {
  try {
    return belfry::bench::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
  }
}
