#include "bench/day.h"

#include <cmath>
#include <numeric>

#include "bench/metrics.h"
#include "content/load.h"
#include "sim/lookahead.h"
#include "sim/simulation.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

void CheckEveryone(const sim::Simulation& simulation, int64_t set_offs, int64_t ended) {
  int64_t walking = 0;
  for (const sim::NpcIndex index : simulation.roster().by_id()) {
    const sim::Npc& npc = simulation.npc(index);
    walking += npc.moving();
    Check(npc.next_event > simulation.now(), "an NPC has missed an event");
    Check(npc.moving() || npc.place == sim::DueAt(simulation, index, simulation.now()).stop.spot,
          "an NPC stands where it is not due");
  }
  Check(set_offs > 0 && set_offs == ended + walking, "a walk has neither ended nor gone on");
}

}  // namespace

std::shared_ptr<const content::World> LoadContent(const std::filesystem::path& world) {
  const content::LoadResult content = content::LoadWorld(world);
  if (content.world == nullptr) throw std::runtime_error(content.errors.front().ToString());
  return content.world;
}

Day RunDay(const std::filesystem::path& world,
           const std::function<void(const sim::Simulation&)>& after_step) {
  const double began = CpuSeconds();
  const auto content = LoadContent(world);
  sim::Simulation simulation(content, content->start);
  Day day{.start = simulation.now(), .starting_cpu_seconds = CpuSeconds() - began};
  int64_t ended = 0;
  simulation.set_listeners({.transition = [&](const sim::Transition& transition) {
    ++day.events_by_step.back();
    const bool set_off = transition.cause == sim::Cause::kSetOff;
    day.walks += set_off;
    day.hops += set_off && transition.hop;
    // Not only arrivals: a follower's walk is changed or dropped when its leader's is.
    ended += sim::IsMoving(transition.from) && transition.cause != sim::Cause::kCrossed;
  }});

  while (simulation.now() < day.start + 24h) {
    day.events_by_step.push_back(0);
    const double before = CpuSeconds();
    simulation.RunTo(simulation.now() + Day::kStep);
    day.cpu_seconds += CpuSeconds() - before;
    if (after_step) after_step(simulation);
  }
  day.events = std::reduce(day.events_by_step.begin(), day.events_by_step.end());
  CheckEveryone(simulation, day.walks, ended);
  return day;
}

Stretch FindStretch(const Day& day, double wanted) {
  constexpr int kSteps = 30min / Day::kStep;
  const double average = static_cast<double>(day.events) / (24h / 30min);
  Stretch best;
  for (int first = 0; first + kSteps <= std::ssize(day.events_by_step); ++first) {
    const auto begin = day.events_by_step.begin() + first;
    const Stretch stretch{day.start + first * Day::kStep,
                          static_cast<double>(std::reduce(begin, begin + kSteps)) / average};
    // At the edge of a rush, an average half hour would be a quiet quarter and a busy one.
    const double hour = HourOf(stretch.start);
    if (wanted <= 1 && (hour < 9.5 || hour > 15)) continue;
    if (std::abs(stretch.busyness - wanted) < std::abs(best.busyness - wanted)) best = stretch;
  }
  return best;
}

}  // namespace belfry::bench
