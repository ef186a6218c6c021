#include <absl/strings/str_cat.h>

#include "bench/run.h"
#include "sim/operations/operation.h"
#include "watch/watchers.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

std::string MemberOfTown(const Country& country, int number) {
  return absl::StrCat("bench:town", number % country.towns, "_", number / country.towns + 1);
}

// Each sends one NPC to its town's last yard for the whole day.
void GiveOrders(const Country& country, int count, sim::Simulation& simulation) {
  for (int i = 0; i < count; ++i) {
    const auto yard = simulation.world().FindMarker(absl::StrCat("t", i % country.towns, "-y9"));
    const sim::Plan plan{.act = sim::Act{sim::Mode::kVisit}, .places = {{yard}}};
    simulation.GiveOrder({.id = absl::StrCat("o", i),
                          .serial = i + 1,
                          .npc_ids = {MemberOfTown(country, i)},
                          .plans = {plan},
                          .given = simulation.now()});
  }
}

// Half name one NPC each. The others are circles of 10 m in the middle of a town's first block.
void StartRaids(const Country& country, int first, int count, const sim::SpatialQuery& near,
                sim::Simulation& simulation) {
  for (int i = first; i < first + count; ++i) {
    const Point corner = GroundOfTown(i % country.towns).min;
    sim::Raid raid{.id = absl::StrCat("r", i), .serial = i + 1, .until = simulation.now() + 48h};
    raid.area = nav::Circle{{corner.x + 35_m, corner.y + 35_m}, 10_m};
    if (i % 2 == 0) raid.area = nav::NamedNpcs{{MemberOfTown(country, i)}};
    sim::StartingRaid(raid, near).apply(simulation);
  }
}

}  // namespace

// The two days are run side by side, so that the machine's noise is the same for both.
void MeasureDirections(Run& run) {
  const Country& country = run.size().country;
  const int orders = run.size().local_changes;
  const int raids = orders / 10;
  const auto content = LoadContent(run.world());
  sim::Simulation plain(content, content->start);
  sim::Simulation directed(content, content->start);
  watch::Watchers index(directed);  // Nobody leaves their spot until the day begins.
  const auto cpu_of = [](const auto& work) {
    const double before = CpuSeconds();
    work();
    return CpuSeconds() - before;
  };
  double plain_seconds = 0;
  double directed_seconds = cpu_of([&] {
    StartRaids(country, orders, raids, std::bind_front(&watch::Watchers::Near, &index), directed);
    GiveOrders(country, orders, directed);
  });
  while (plain.now() < content->start + 24h) {
    plain_seconds += cpu_of([&] { plain.RunTo(plain.now() + Day::kStep); });
    directed_seconds += cpu_of([&] { directed.RunTo(plain.now()); });
  }

  std::array<int, 4> driven{};
  for (const sim::NpcIndex npc : directed.roster().by_id()) {
    ++driven.at(static_cast<size_t>(directed.npc(npc).driver));
  }
  const auto [by_timetable, by_order, by_raid, by_game] = driven;
  Check(by_raid >= raids / 2 && by_order + by_raid >= orders + raids / 2,
        "an order or a raid has no NPC");
  run.table().Add({absl::StrCat("a day with ", orders, " orders and ", raids, " raids"),
                   Unit::kSeconds, directed_seconds, "a plain day", plain_seconds, 1.1});
  run.table().Note(absl::StrCat("The raids caught ", by_raid, " NPCs."));
}

}  // namespace belfry::bench
