#pragma once

#include "sim/schedule/planner.h"
#include "sim/spots/wander_area.h"

namespace belfry::sim {

// One of a wanderer's points, and when it is there.
struct WanderStop {
  Stop stop;
  GameTime start;
  GameTime set_off;        // For the next. Never, for the last.
  std::optional<Hop> hop;  // Unset for the first.
};

// The points of one NPC's wandering during one task. Finding the one at any time takes a constant
// time, since hops come in pairs that all take equally long. A pair leads from one point in sight
// of the area's middle, by way of a second, to the next such point. The second is chosen so that
// the waits are within their range. Where none is far enough off for that, the NPC walks more
// slowly.
//
// It begins at the NPC's own spot, and is back there by the time that it has to leave.
class Wander {
 public:
  Wander(const Planner& planner, const Choice& choice, GameTime start, GameTime leave);

  WanderStop InForceAt(GameTime time) const;
  WanderStop DueAt(GameTime time) const;

 private:
  struct Pair {
    Point first;
    Point second;
    Footing next;
    GameTime begin;
    GameTime leave_first;
    GameTime reach_second;
    GameTime leave_second;
    GameTime end;
  };

  int64_t last_pair() const { return whole_pairs_ - (last_span_ > GameDuration(0) ? 0 : 1); }
  int64_t NumberAt(GameTime time) const;
  Pair PairNumbered(int64_t number) const { return PairNumbered(number, FirstPointOf(number)); }
  Pair PairNumbered(int64_t number, const Footing& first) const;
  Footing FirstPointOf(int64_t number) const;
  Point SecondPoint(const Footing& first, const Footing& next, GameDuration span,
                    content::Draw draw) const;
  GameDuration WalkingTime(int64_t length) const;

  WanderStop FirstStopOf(const Pair& pair, int64_t number) const;
  WanderStop SecondStopOf(const Pair& pair) const;
  WanderStop StopAfter(const Pair& pair, int64_t number) const;
  WanderStop StopAt(const Point& point, const Point& from, GameTime start, GameTime set_off) const;

  const content::Traits& traits_;
  const Plan& plan_;
  const content::Place& place_;
  WanderArea area_;
  Stop own_;
  const World& world_;
  content::Draw draw_;
  GameTime start_;
  GameDuration period_{};
  int64_t whole_pairs_ = 0;
  GameDuration last_span_{};  // Of a shorter pair after those. Zero if there is no time for one.
};

// The spot at which an NPC's wandering at a place begins and ends.
Point WanderersSpot(const ScheduleContext& context, NpcIndex npc, MarkerIndex marker,
                    const content::Place& place);

}  // namespace belfry::sim
