#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/schedule/agenda.h"
#include "sim/schedule/trip.h"

namespace belfry::sim {

// Plans in order of preference, for a span of time: an entry on one day, an order or a raid.
struct Task {
  std::span<const Plan> plans;
  RoutineIndex routine = 0;
  content::Date date;
  GameTime start;
  GameTime end = kNever;                    // The start of the next entry.
  std::span<const std::string> same_order;  // Sorted ids of the NPCs with the same order.
};

inline Task TaskOf(const Occurrence& occurrence, const Occurrence& next) {
  return {occurrence.entry->plans, occurrence.routine, occurrence.day->date, occurrence.start,
          next.start};
}

// Where a plan puts an NPC.
struct Stop {
  Spot spot;
  Facing facing = 0;
  std::optional<SeatIndex> seat;
};

struct Choice {
  const Plan* plan = nullptr;
  Stop stop;  // Of a patrol, the first.
  bool is_patrol = false;
};

// What keeps a plan from being carried out, seats aside.
enum class Obstacle : uint8_t {
  kNone,
  kWhen,
  kClosed,  // Its marker is.
  kNoWay,   // Even if every way is open.
  kCutOff,  // By ways that are closed.
  kNoAnimal,
  kNoPartner,
};

// The seat that the NPC can have at a marker with seats, if any.
using SeatFinder = absl::FunctionRef<std::optional<SeatIndex>(MarkerIndex)>;

// From where, and with which ways closed, a spot must have a way for its plan to be carried out.
struct Access {
  std::optional<Origin> from;  // Unset: the NPC's home.
  Closure now = kAllOpen;
  Closure at_start = kAllOpen;  // The same as `now`, unless the task starts on a later day.
  GameTime time;                // Of `now`.

  bool is_all_open() const { return now == kAllOpen && at_start == kAllOpen; }
};

// Some of the ways that are closed at a time.
struct ClosedWays {
  std::vector<content::ClosableIndex> ways;
  GameTime time;
};

// Chooses one NPC's plan and spot for a task, and times its walks. Stateless and cheap to
// construct.
class Planner {
 public:
  // The planner of the timetable. It judges closed ways at each task's start, from `here` or else
  // from the NPC's home.
  Planner(const ScheduleContext& context, NpcIndex npc, const std::optional<Origin>& here = {})
      : context_(context), npc_(npc), here_(here) {}

  // One for an NPC that decides on `task` at `time`, and is at `here` or else at home.
  Planner From(const std::optional<Origin>& here, const Task& task, GameTime time) const;
  Planner WithAllWaysOpen() const { return With({}); }

  const ScheduleContext& context() const { return context_; }

  // Whether it may choose otherwise than the timetable's planner.
  bool has_own_access() const { return access_.has_value(); }
  Access AccessFor(const Task& task) const;

  // The first plan that can be carried out is used. If none can, the NPC goes home.
  Choice Choose(const Task& task, SeatFinder find_seat) const;
  Choice ChooseWithSeatsFree(const Task& task) const;

  // What every NPC with this routine picks when all seats are free and all ways are open, for the
  // cache. Its plan is null if that depends on the NPC.
  Pick CommonPick(const Task& task) const;
  Choice Take(const Pick& pick, RoutineIndex routine, SeatIndex seat = 0) const;

  Obstacle ObstacleTo(const Plan& plan, const Task& task) const;

  // Whether closed ways leave a way to a spot, and the closed ones on the best route to a place.
  bool CanReach(const Spot& spot, const Task& task) const;
  ClosedWays ClosedWaysTo(const content::Place& place, const Task& task) const;

  // Where the NPC is, if closed ways keep it from `spot` or it is between places on one of them.
  std::optional<Spot> WhereIfKeptFrom(const Spot& spot, const Task& task) const;

  // Whether this one of a plan's `with` is timetabled at `marker` at some time during the task.
  bool Meets(const std::string& partner_id, MarkerIndex marker, const Task& task) const;

  // The stops of a patrol that are open, and that open ways join to the first of them.
  std::vector<Stop> StopsOf(const Plan& patrol, const Task& task) const;

  // The walk from `here`, having last stood at `place`, and its time at normal speed. With no route
  // it takes no time.
  Trip TripTo(const Spot& goal, const Spot& place, const Origin& here, Closure closure) const;
  GameDuration TimeFor(int64_t length, const Spot& goal, const Spot& place,
                       const Origin& here) const;

  // If the closed ways leave none, it is the time with all open. One who set off before they closed
  // is then still due where it is going.
  GameDuration WalkingTime(const Spot& from, const Spot& to, Closure closure) const;

  // When to leave one spot so as to be at another at `arrival`, by the ways open for that walk.
  GameTime SetOffTime(const Spot& from, const Spot& to, GameTime arrival) const;

  // Prefetches the markers and routes of three consecutive entries, since cache misses dominate the
  // cost of a lookup.
  void Prefetch(const Occurrence& first, const Occurrence& second, const Occurrence& third) const;

  MarkerIndex HomeUnder(RoutineIndex routine) const;
  MarkerIndex MarkerOf(const content::Place& place, RoutineIndex routine) const {
    return place.marker ? *place.marker : HomeUnder(routine);
  }

 private:
  Planner With(const Access& access) const;
  std::optional<Origin> UnlessNoWayOut(const std::optional<Origin>& here, const Task& task) const;
  Origin OriginOf(const Access& access, const Task& task) const;
  bool Joins(const Access& access, const Origin& from, const Spot& to) const;
  bool CanGoTo(const content::Place& place, Mode mode, const Task& task) const;
  Pick PickFor(const Task& task, absl::FunctionRef<bool(MarkerIndex)> has_seat) const;
  bool DependsOnNpc(const Plan& plan) const;
  const content::Place* FirstOpenPlace(const Plan& plan, const Task& task) const;
  bool IsOpen(const content::Place& place, Mode mode, const Task& task) const;
  bool HasAnimalFor(const Act& act, MarkerIndex marker) const;
  bool HasPartnerFor(const Act& act, MarkerIndex marker, const Task& task) const;
  bool IsTimetabledAt(MarkerIndex marker, GameTime from, GameTime until) const;
  bool LeadsTo(MarkerIndex marker, const Task& task) const;
  Stop StopAt(const content::Place& place, RoutineIndex routine) const;

  const ScheduleContext& context_;
  NpcIndex npc_;
  std::optional<Origin> here_;
  std::optional<Access> access_;
};

}  // namespace belfry::sim
