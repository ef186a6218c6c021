#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bench/documents.h"
#include "bench/metrics.h"
#include "bench/routes/belfry_routes.h"
#include "bench/run.h"
#include "bench/server.h"
#include "support/seeded_random.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr int32_t kRoadMm = 2_m;

// A square of markers, each with a road to the next in its row and in its column.
struct RoadGrid {
  std::string name;
  std::string world_document;
  int side = 0;
  int bends = 0;  // Of each road.
};

std::string RoadFrom(Tile from, int east, int north, int bends) {
  std::vector<std::string> via;
  for (int i = 1; i <= bends; ++i) {
    const int along = i * kRoadMm / (bends + 1);
    const int aside = i % 2 * 90;
    via.push_back(absl::StrFormat("[%d, %d]", from.column * kRoadMm + east * along + aside,
                                  from.row * kRoadMm + north * along + aside));
  }
  return RoadDocument(MarkerOn(from), MarkerOn({from.column + east, from.row + north}),
                      absl::StrCat(R"(, "via_mm": [)", absl::StrJoin(via, ", "), "]"));
}

// Returns the commuters by id.
std::map<std::string, Commuter> WriteRoadGrid(const RoadGrid& grid, int npcs,
                                              const std::filesystem::path& folder) {
  Documents documents = {grid.world_document};
  for (int i = 0; i < grid.side * grid.side; ++i) {
    const Tile at = {i / grid.side, i % grid.side};
    documents.push_back(MarkerDocument(MarkerOn(at), {at.column * kRoadMm, at.row * kRoadMm}));
    if (at.column + 1 < grid.side) documents.push_back(RoadFrom(at, 1, 0, grid.bends));
    if (at.row + 1 < grid.side) documents.push_back(RoadFrom(at, 0, 1, grid.bends));
  }
  test::SeededRandom rng(1);
  const auto anywhere = [&] {
    return MarkerOn({rng.Between(0, grid.side - 1), rng.Between(0, grid.side - 1)});
  };
  std::map<std::string, Commuter> commuters;
  for (int i = 0; i < npcs; ++i) {
    AddCommuter(i, commuters[CommuterId(i)] = {anywhere(), anywhere(), anywhere()}, documents);
  }
  Write(folder / "world.json", documents);
  return commuters;
}

struct Phase {
  std::string what;
  double cpu_seconds = 0;
  double peak_bytes = 0;  // Of the shard, up to the phase's end.
};

std::vector<Phase> RunPhases(Run& run, const RoadGrid& grid, int npcs) {
  const std::filesystem::path folder = run.Folder(absl::StrCat(grid.name, npcs));
  const std::map<std::string, Commuter> commuters = WriteRoadGrid(grid, npcs, folder);
  Server server(folder);
  std::vector<Phase> phases;
  const auto measure = [&](const char* what, const auto& work) {
    const double before = phases.empty() ? 0 : CpuSeconds(server.pid());
    work();
    phases.push_back({what, CpuSeconds(server.pid()) - before, PeakResidentBytes(server.pid())});
  };
  measure("a start", [] {});

  const GameTime midnight = floor<std::chrono::days>(server.Pause());
  // Most are on their way to lunch then, by routes that nobody has asked for yet.
  const GameTime lunchtime = midnight + 12h + 30min - 2s * grid.side;
  measure("a jump", [&] { server.Step(lunchtime, v1::STEP_JUMP); });

  const int32_t far = (grid.side - 1) * kRoadMm;
  const Box middle = {{far / 4, far / 4}, {far * 3 / 4, far * 3 / 4}};
  std::unique_ptr<Players> watcher;
  measure("a moving watcher", [&] {
    watcher = std::make_unique<Players>(
        server.endpoint(),
        std::vector<PlayerProfile>{{.ground = middle, .radius_mm = 30_m, .sampled = true}});
    Tally tally = watcher->Play(run.size().load_time / 6, server.Resume(), 100ms);
    watcher->Finish(tally);
  });
  server.CheckViews(*watcher);
  watcher.reset();

  measure("a rush", [&] { server.Step(midnight + 20h, v1::STEP_RUN); });
  server.ForEachNpc([&](const v1::Npc& npc) {
    Check(FromWire(npc).place == commuters.at(npc.id()).home, npc.id() + " is not at home");
  });
  return phases;
}

void MeasureRoadGrid(Run& run, const RoadGrid& grid) {
  const int many = run.size().commuters;
  const std::vector<Phase> few = RunPhases(run, grid, many / 10);
  const std::vector<Phase> phases = RunPhases(run, grid, many);
  const std::string against = "with " + Short(many / 10);
  for (size_t i = 0; i < phases.size(); ++i) {
    run.table().Add(
        {absl::StrFormat("CPU for %s on `%s` with %s NPCs", phases[i].what, grid.name, Short(many)),
         Unit::kSeconds, phases[i].cpu_seconds, against, few[i].cpu_seconds, 12});
    run.table().Add({"peak memory by then", Unit::kBytes, phases[i].peak_bytes, against,
                     few[i].peak_bytes, 12});
  }
}

}  // namespace

void MeasureRoadGrids(Run& run) {
  MeasureRoadGrid(run, {"grid", WorldDocument(24_m), run.size().grid_side, 0});
  MeasureRoadGrid(
      run,
      {"bends", R"({"kind": "world", "id": "bench:world", "start": "d1 07:00", "travel_hours": 2})",
       run.size().bends_side, 5});
}

}  // namespace belfry::bench
