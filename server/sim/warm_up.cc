#include "sim/warm_up.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/detours.h"
#include "sim/behaviour/state_machine.h"
#include "sim/reload.h"

namespace belfry::sim {
namespace {

constexpr uint64_t kEffortPerSlice = 50'000;
constexpr int kNpcsPerSlice = 500;

// A prime, so that every index comes once, and any run of them is a fair sample.
constexpr uint64_t kStride = 1'000'003;

// Calls `visit` for each index below `count`. It returns the effort of its searches. Where NPCs
// share their routes, a sample shows that all are cached, and the rest are skipped.
WarmUp InSlices(size_t count, std::function<uint64_t(NpcIndex)> visit) {
  const size_t sample = std::max<size_t>(4096, count / 32);
  return [count, sample, visit = std::move(visit), next = size_t{0}, end = sample]() mutable {
    uint64_t effort = 0;
    for (int npcs = 0; next < std::min(count, end); ++npcs, ++next) {
      if (npcs == kNpcsPerSlice || effort >= kEffortPerSlice) return true;
      const uint64_t added = visit(next * kStride % count);
      if (added > 0) end = next + sample;
      effort += added;
    }
    return false;
  };
}

uint64_t EffortOf(const ScheduleContext& context, absl::FunctionRef<void()> work) {
  const uint64_t before = context.router().effort();
  work();
  return context.router().effort() - before;
}

bool HasRoutes(const World& world) { return !world.roads.empty() || !world.levels.empty(); }

// Saving a walker's place after the change takes the points of its route.
uint64_t HoldRoute(const Simulation& simulation, NpcIndex index) {
  if (index >= simulation.roster().index_limit() || !simulation.npc(index).on_usual_route())
    return 0;
  return EffortOf(simulation.context(), [&] { simulation.ViewOf(index).route(); });
}

// Makes each NPC of a copy, in which the change has been made, act on it.
WarmUp DryRun(std::shared_ptr<SimState> copy, WayChange change) {
  const size_t count = copy->roster().index_limit();
  nav::RouteCache::Pin pin = copy->context.router().PinRoutes();
  return InSlices(count, [copy = std::move(copy), change, pin = std::move(pin)](NpcIndex index) {
    return EffortOf(copy->context, [&] {
      if (!copy->roster().Has(index)) return;
      ReviewWalk(*copy, index, change);
      DueAppointment(*copy, index);  // A walker is asked too, for its excuse.
      Reconsider(*copy, index);
    });
  });
}

std::shared_ptr<SimState> CopyOf(const Simulation& simulation) {
  auto copy = std::make_shared<SimState>(simulation.state());
  copy->listeners = {};
  return copy;
}

// The flags that `changes` would toggle in `context`, which is a copy of the simulation's.
std::vector<FlagIndex> Apply(std::span<const FlagChange> changes, GameTime now,
                             ScheduleContext& context) {
  context.SetClock(now);
  return context.ChangeFlags(changes);
}

}  // namespace

WarmUp WarmUpTimetables(const Simulation& simulation, GameTime new_time) {
  if (!HasRoutes(simulation.world())) return {};
  return InSlices(simulation.roster().index_limit(), [&simulation, new_time](NpcIndex index) {
    return EffortOf(simulation.context(), [&] {
      if (!simulation.roster().Has(index)) return;
      Timetable(simulation.context(), index).SlotAt(new_time, EntryLookup::kDue);
    });
  });
}

WarmUp WarmUpTimetables(const Simulation& simulation, std::span<const FlagChange> changes) {
  if (changes.empty() || !HasRoutes(simulation.world())) return {};
  const auto after = std::make_shared<ScheduleContext>(simulation.context());
  if (Apply(changes, simulation.now(), *after).empty()) return {};
  return InSlices(after->roster().index_limit(), [&simulation, after](NpcIndex index) -> uint64_t {
    // NPCs may have been removed since, or the content reloaded.
    if (&simulation.world() != &after->world() || !simulation.roster().Has(index) ||
        !after->roster().Has(index)) {
      return 0;
    }
    return HoldRoute(simulation, index) + EffortOf(*after, [&] {
             const Origin here = NextFreeOf(simulation.ViewOf(index)).origin;
             const Slot due =
                 Timetable(*after, index, here).SlotAt(simulation.now(), EntryLookup::kDue);
             if (simulation.npc(index).has_walk()) return;
             after->router().Find(here, due.first_choice.stop.spot,
                                  after->ClosureAt(simulation.now()));
           });
  });
}

WarmUp WarmUpTimetables(const Simulation& simulation, std::shared_ptr<nav::Router> reloaded,
                        const Directions& directions) {
  if (!HasRoutes(*reloaded->world())) return {};
  const auto after = std::make_shared<ScheduleContext>(std::move(reloaded), directions);
  after->SetClock(simulation.now());
  const size_t count = std::max(after->roster().index_limit(), simulation.roster().index_limit());
  return InSlices(count, [&simulation, after](NpcIndex index) {
    return HoldRoute(simulation, index) + EffortOf(*after, [&] {
             if (index >= after->roster().index_limit()) return;
             Timetable(*after, index).SlotAt(simulation.now(), EntryLookup::kDue);
           });
  });
}

WarmUp WarmUpWalks(const Simulation& simulation, std::span<const FlagChange> changes) {
  ScheduleContext after(simulation.context(), /*npcs=*/{});
  Apply(changes, simulation.now(), after);
  if (after.ClosureAt(simulation.now()) == simulation.state().closure()) return {};
  std::shared_ptr<SimState> copy = CopyOf(simulation);
  Apply(changes, simulation.now(), copy->context);
  return DryRun(std::move(copy), WayChange::kClosure);
}

WarmUp WarmUpWalks(const Simulation& simulation, std::shared_ptr<nav::Router> reloaded,
                   const Directions& directions) {
  std::shared_ptr<SimState> copy = CopyOf(simulation);
  TranslateToWorld(*copy, std::move(reloaded), directions);
  return DryRun(std::move(copy), WayChange::kMapEdited);
}

}  // namespace belfry::sim
