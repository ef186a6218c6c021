// Changes that concern few NPCs, which should cost the same in a world of any size.
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <fstream>

#include "bench/run.h"
#include "bench/server.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

// Of one call.
struct ChangeCost {
  double seconds = 0;
  double cpu_seconds = 0;
  double bytes_written = 0;
};

// They are made one at a time, and the clock is paused.
ChangeCost CostOf(const Server& server, int calls, const std::function<void(int)>& call) {
  const auto totals = [&] {
    return std::pair(CpuSeconds(server.pid()), BytesWritten(server.pid()));
  };
  const auto [cpu_before, bytes_before] = totals();
  const RealTime began = Now();
  for (int i = 0; i < calls; ++i) call(i);
  const RealTime ended = Now();
  const auto [cpu, bytes] = totals();
  return {std::chrono::duration<double>(ended - began).count() / calls, (cpu - cpu_before) / calls,
          (bytes - bytes_before) / calls};
}

using Costs = std::vector<std::pair<std::string, ChangeCost>>;

Costs CostsInTowns(Run& run, int npcs) {
  Server server(run.WorldOf(Shape::kTowns, npcs));
  server.LeadUpTo(GameTime(10h + 30min));
  DirectorStub director(server.channel());
  const int calls = run.size().local_changes;
  const ChangeCost flag = CostOf(server, calls, [&](int i) {
    v1::SetFlagsRequest request;
    *request.add_flags() = ToWire(Flag{NumberedFlag(i), true});
    Check(Ask(director, &DirectorStub::SetFlags, request).changed(), "a flag was on already");
  });
  const ChangeCost animals = CostOf(server, calls, [&](int i) {
    v1::SetAnimalsRequest request;
    request.set_marker(SmallTownMarker(i % (npcs / kNpcsPerSmallTown), 3));
    request.add_animals(absl::StrCat("load:hen", i));
    Check(Ask(director, &DirectorStub::SetAnimals, request).animals_size() == 1, "no hen was set");
  });
  server.Stop(SIGKILL);
  server.Start();
  DirectorStub restarted(server.channel());
  v1::SetFlagsRequest again;
  *again.add_flags() = ToWire(Flag{NumberedFlag(calls - 1), true});
  Check(!Ask(restarted, &DirectorStub::SetFlags, again).changed(), "a flag was lost");
  return {{"a flag that no routine names, on `towns`", flag}, {"a marker's animals", animals}};
}

Costs CostsWithPartners(Run& run, int npcs) {
  Server server(run.WorldOf(Shape::kPartners, npcs));
  server.LeadUpTo(GameTime(10h + 30min));
  DirectorStub director(server.channel());
  const int calls = run.size().local_changes / 5;
  const ChangeCost removal = CostOf(server, calls, [&](int i) {
    v1::RemoveNpcsRequest request;
    request.add_npc_ids(NumberedNpc(i * (npcs / calls)));
    Ask(director, &DirectorStub::RemoveNpcs, request);
  });
  AdminStub admin(server.channel());
  Check(std::cmp_equal(Ask(admin, &AdminStub::GetStatus, v1::GetStatusRequest()).npc_count(),
                       npcs - calls),
        "not every partner was removed");
  return {{"removing a partner, on `partners`", removal}};
}

// The reading and comparing, which follow the size of the content, are on another thread.
double LoopSecondsOfReload(Run& run, int npcs) {
  const std::filesystem::path world = run.Folder(absl::StrCat("reloaded", npcs));
  WriteShape(Shape::kTowns, npcs, world);
  Server server(world);
  server.LeadUpTo(GameTime(10h + 30min));
  AdminStub admin(server.channel());
  constexpr int kReloads = 10;
  const std::string text = test::ReadFile(world / "world.json");
  const double before = ThreadCpuSeconds(server.pid(), "shard");
  for (int i = 0; i < kReloads; ++i) {
    const std::string place = absl::StrFormat(R"("t0-5", "radius_mm": %d)", 7000 + i);
    std::ofstream(world / "world.json")
        << absl::StrReplaceAll(text, {{R"("t0-5", "radius_mm": 8000)", place}});
    const auto moved = Ask(admin, &AdminStub::Reload, v1::ReloadRequest()).moved_count();
    Check(moved > 0 && moved <= kNpcsPerSmallTown, "a reload has moved the wrong NPCs");
  }
  return (ThreadCpuSeconds(server.pid(), "shard") - before) / kReloads;
}

void Compare(Run& run, Costs (*costs_at)(Run&, int), int many, std::optional<double> most_seconds) {
  const int few = run.size().few_npcs;
  const Costs small = costs_at(run, few);
  const Costs large = costs_at(run, many);
  for (size_t i = 0; i < large.size(); ++i) {
    const auto& [what, cost] = large[i];
    const std::string against = "at " + Short(few);
    run.table().Add({"CPU for " + what + ", at " + Short(many), Unit::kSeconds, cost.cpu_seconds,
                     against, small[i].second.cpu_seconds, 2});
    run.table().Add({"there: bytes written", Unit::kBytes, cost.bytes_written, against,
                     small[i].second.bytes_written, 2});
    run.table().Add({"there: until it is answered",
                     Unit::kSeconds,
                     cost.seconds,
                     against,
                     small[i].second.seconds,
                     {},
                     most_seconds});
  }
}

}  // namespace

void MeasureLocalChanges(Run& run) {
  const auto many = static_cast<int>(run.size().country.npcs());
  Compare(run, CostsInTowns, many, 1.0 / 500);
  Compare(run, CostsWithPartners, run.size().individuals, std::nullopt);
  run.table().Add({"the loop's CPU for a reload of one routine of `towns`, at " + Short(many),
                   Unit::kSeconds, LoopSecondsOfReload(run, many),
                   "at " + Short(run.size().few_npcs),
                   LoopSecondsOfReload(run, run.size().few_npcs), 2});
}

}  // namespace belfry::bench
