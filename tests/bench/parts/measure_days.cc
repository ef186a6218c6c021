#include <absl/strings/str_format.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "base/distance.h"
#include "bench/day.h"
#include "bench/metrics.h"
#include "bench/run.h"
#include "bench/worlds.h"
#include "sim/simulation.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr int kWithLeader = 2 * kFollowerOffset + 2_m;

// Only while they cross a door may they be in different spaces.
void CheckFollower(const sim::Simulation& simulation, sim::NpcIndex follower,
                   sim::NpcIndex leader) {
  const base::Point own = simulation.PositionOf(follower);
  const base::Point theirs = simulation.PositionOf(leader);
  const bool beside = own.space == theirs.space ? base::Distance(own, theirs) <= kWithLeader
                                                : simulation.npc(follower).moving();
  if (beside) return;
  Check(false, simulation.roster().IdOf(follower) + " is not beside its leader");
}

void CheckWanderer(const sim::Simulation& simulation, sim::NpcIndex wanderer) {
  const base::Point& yard = simulation.world().markers[simulation.npc(wanderer).goal.marker].at;
  if (base::Distance(simulation.PositionOf(wanderer), yard) <= kYardRadius + 1) return;
  Check(false, simulation.roster().IdOf(wanderer) + " has wandered out of its yard");
}

// For a time in the working day, when every follower has joined its leader.
void CheckWanderersAndFollowers(const sim::Simulation& simulation, const Country& country) {
  int64_t wanderers = 0;
  int64_t followers = 0;
  for (const sim::NpcIndex index : simulation.roster().by_id()) {
    const sim::Npc& npc = simulation.npc(index);
    if (const std::optional<sim::NpcIndex> leader = simulation.LeaderOf(index)) {
      ++followers;
      CheckFollower(simulation, index, *leader);
    } else if (npc.act->mode == content::Mode::kWander && (npc.hop || !npc.moving())) {
      ++wanderers;
      CheckWanderer(simulation, index);
    }
  }
  Check(followers == int64_t{country.towns} * country.followers_per_town,
        "a follower has no leader");
  Check((wanderers > 0) == (country.wanderers_per_town > 0), "nobody wanders");
}

void AddDay(Run& run, const std::string& who, const Country& country,
            std::optional<double> most_times = std::nullopt) {
  const Day day = RunDay(run.WorldOf(country), [&](const sim::Simulation& simulation) {
    const GameTime now = simulation.now();
    if (now == GameTime(9h) || now == GameTime(13h) || now == GameTime(17h)) {
      CheckWanderersAndFollowers(simulation, country);
    }
  });
  Check((day.hops > 0) == (country.wanderers_per_town > 0), "no wanderer has made a hop");
  run.table().Add({.what = "CPU per event, " + Short(country.npcs()) + " NPCs, " + who,
                   .figure = day.cpu_seconds_per_event(),
                   .against = "with neither",
                   .baseline = run.day().cpu_seconds_per_event(),
                   .most_times = most_times});
  run.table().Note(absl::StrFormat(
      "With %s, the day has %.2f million events and %.2f million hops, and takes %s.", who,
      static_cast<double>(day.events) / 1e6, static_cast<double>(day.hops) / 1e6,
      Format(day.cpu_seconds, Unit::kSeconds)));
}

// To the next morning, when most wanderers have been at it for an hour or two.
double JumpSeconds(const Run& run, const Country& country) {
  const auto content = LoadContent(run.WorldOf(country));
  sim::Simulation simulation(content, content->start);
  const double before = CpuSeconds();
  simulation.JumpTo(GameTime(24h + 9h));
  const double seconds = CpuSeconds() - before;
  CheckWanderersAndFollowers(simulation, country);
  return seconds;
}

}  // namespace

void MeasureDays(Run& run) {
  const Country& plain = run.size().country;
  Country wandering = plain;
  Country following = plain;
  Country both = plain;
  wandering.wanderers_per_town = both.wanderers_per_town = plain.npcs_per_town / 5;
  following.followers_per_town = both.followers_per_town = plain.npcs_per_town / 5;

  run.table().Note(absl::StrFormat(
      "With no wanderers or followers, the day has %.2f million events, and takes %s.",
      static_cast<double>(run.day().events) / 1e6, Format(run.day().cpu_seconds, Unit::kSeconds)));
  AddDay(run, "a fifth wandering and a fifth following", both, 1.5);
  AddDay(run, "a fifth wandering", wandering);
  AddDay(run, "a fifth following", following);
  run.table().Add({.what = "a jump of the simulation, a fifth wandering and a fifth following",
                   .figure = JumpSeconds(run, both),
                   .against = "with neither",
                   .baseline = JumpSeconds(run, plain)});
}

}  // namespace belfry::bench
