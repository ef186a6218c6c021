#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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
  GameTime until = kNever;                  // When the NPC leaves, if its entry says.
  const content::Entry* entry = nullptr;    // Null for an order or a raid.

  content::Source SourceOf(const Plan& plan) const {
    return entry != nullptr ? entry->SourceOf(plan) : content::Source();
  }
};

// An `until` that lies after the next entry's start does not count.
inline Task TaskOf(const Occurrence& occurrence, const Occurrence& next) {
  return {.plans = occurrence.written().plans,
          .routine = occurrence.routine,
          .date = occurrence.day->date,
          .start = occurrence.start,
          .end = next.start,
          .until = occurrence.until <= next.start ? occurrence.until : kNever,
          .entry = &occurrence.written()};
}

inline bool MayFollow(const Task& task) {
  return std::ranges::any_of(task.plans,
                             [](const Plan& plan) { return plan.act->mode == Mode::kFollow; });
}

enum class EntryLookup : uint8_t {
  kInForce,  // The last that has started.
  kDue,      // The last whose set-off time has come: the one in force, or the one after it.
};

// Where a plan puts an NPC.
struct Stop {
  Spot spot;
  Facing facing = 0;
  std::optional<SeatIndex> seat;
  bool between_places = false;  // It is beside a leader that is not at the spot's marker.

  // What to ask the router for.
  Spot destination() const { return {between_places ? kNoMarker : spot.marker, spot.point}; }
};

// The stop at an offset from a leader's. It faces as the leader does.
Stop StopBeside(const World& world, const Stop& leader, const content::Offset& offset);

// A wanderer's walk from one of its points to the next, which is straight.
struct Hop {
  Point from;
  int32_t longest_mm = 0;  // Of any in that area.
};

struct Choice {
  const Plan* plan = nullptr;
  Stop stop;  // Of a patrol or a wanderer, the first.
  bool is_patrol = false;
  bool wanders = false;
  uint8_t place = 0;  // Which of the plan's.
  std::optional<NpcIndex> leader;
};

// What keeps a plan from being carried out, seats aside.
enum class Obstacle : uint8_t {
  kNone,
  kWhen,
  kChance,  // The rest of its `when` holds.
  kClosed,  // Its marker is.
  kNoWay,   // Even if every way is open.
  kCutOff,  // By ways that are closed.
  kNoAnimal,
  kNoPartner,
  kNoLeader,    // There is no such NPC, or it is this one.
  kLeaderAway,  // Or it follows this one.
  kLeaderUnreachable,
};

// The seat for a mode that the NPC can have at a marker with such seats, if any.
using SeatFinder = absl::FunctionRef<std::optional<SeatIndex>(MarkerIndex, Mode)>;

// Where the leader of a plan stands or is bound for. Unset if it cannot be followed.
using LeaderFinder = absl::FunctionRef<std::optional<Stop>(NpcIndex, const Plan&)>;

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

  // The timetable's planner of this NPC's leader, which must not outlive this one. Unset if the
  // leader follows this NPC, at any remove.
  std::optional<Planner> OfLeader(NpcIndex leader) const;

  const ScheduleContext& context() const { return context_; }
  NpcIndex npc() const { return npc_; }
  const Person& person() const { return context_.roster()[npc_]; }

  // Whether it may choose otherwise than the timetable's planner.
  bool has_own_access() const { return access_.has_value(); }
  Access AccessFor(const Task& task) const;

  // The first plan that can be carried out is used. If none can, the NPC goes home.
  // Without `find_leader`, leaders are where their timetables have them as the task starts.
  Choice Choose(const Task& task, SeatFinder find_seat) const;
  Choice Choose(const Task& task, SeatFinder find_seat, LeaderFinder find_leader) const;
  Choice ChooseWithSeatsFree(const Task& task) const { return Choose(task, EverySeatFree{*this}); }

  // A SeatFinder that gives the first seat.
  struct EverySeatFree {
    const Planner& planner;

    std::optional<SeatIndex> operator()(MarkerIndex marker, Mode mode) const {
      return planner.context().world().markers[marker].FirstSeatFor(mode);
    }
  };

  // The places of an `any_of` in the order drawn for this NPC and day. NPCs that name each other in
  // `with` draw the same. For any other plan they are as written.
  std::vector<const content::Place*> PlacesInOrder(const Plan& plan, const Task& task) const;

  // What every NPC with this routine picks when all seats are free and all ways are open, for the
  // cache. Its plan is null if that depends on the NPC.
  Pick CommonPick(const Task& task) const;

  // The marker at which every NPC with this routine is timetabled when all ways are open, for the
  // cache. It is kNoMarker if that depends on the NPC, or if there is not exactly one.
  MarkerIndex CommonMarker(const Task& task) const;

  Choice Take(const Pick& pick, RoutineIndex routine, std::optional<SeatIndex> seat = {}) const;
  Choice TakeWithSeatsFree(const Plan& plan, RoutineIndex routine, uint8_t place = 0) const;

  // For an `any_of`, it is the obstacle at the place that comes nearest to being usable.
  Obstacle ObstacleTo(const Plan& plan, const Task& task) const;
  Obstacle ObstacleTo(const Plan& plan, const Task& task, LeaderFinder find_leader) const;

  // For one place of a plan whose `when` holds.
  Obstacle ObstacleAt(const content::Place& place, const Plan& plan, const Task& task) const;

  // Whether closed ways leave a way to a spot, and the closed ones on the best route to a place.
  bool CanReach(const Spot& spot, const Task& task) const;
  ClosedWays ClosedWaysTo(const content::Place& place, const Task& task) const;

  // Where the NPC is, if closed ways keep it from `spot` or it is between places on one of them.
  std::optional<Spot> WhereIfKeptFrom(const Spot& spot, const Task& task) const;

  // Whether this one of a plan's `with` is timetabled at `marker` at some time during the task.
  bool Meets(std::string_view partner_id, MarkerIndex marker, const Task& task) const;

  // The stops of a patrol that are open, and that open ways join to the first of them. `waits` gets
  // the wait at each.
  std::vector<Stop> StopsOf(const Plan& patrol, const Task& task,
                            std::vector<GameDuration>* waits = nullptr) const;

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
  std::optional<Pick> PickFor(const Plan& plan, const Task& task,
                              absl::FunctionRef<bool(MarkerIndex, Mode)> has_seat) const;
  std::optional<Stop> TimetabledLeader(NpcIndex leader, const Task& task) const;
  std::optional<Choice> Following(const Plan& plan, const Task& task,
                                  LeaderFinder find_leader) const;
  bool CanReachLeader(const Stop& beside, const Task& task) const;
  bool DependsOnNpc(const Plan& plan) const;
  const content::Place* FirstPlace(const Plan& plan, const Task& task,
                                   absl::FunctionRef<bool(const content::Place&)> suits) const;
  bool CanUse(const content::Place& place, const Plan& plan, const Task& task) const;
  bool IsOpen(const content::Place& place, Mode mode, const Task& task) const;
  bool HasAnimalFor(const Act& act, MarkerIndex marker) const;
  bool HasPartnerFor(const Act& act, MarkerIndex marker, const Task& task) const;
  bool IsTimetabledAt(MarkerIndex marker, GameTime from, GameTime until) const;
  bool LeadsTo(MarkerIndex marker, const Task& task) const;
  Stop StopAt(const content::Place& place, Mode mode, RoutineIndex routine) const;

  const ScheduleContext& context_;
  NpcIndex npc_;
  std::optional<Origin> here_;
  std::optional<Access> access_;
  const Planner* follower_ = nullptr;  // The one that has asked where this NPC is.
};

}  // namespace belfry::sim
