#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "unit/sim/support/reference/timetable.h"
#include "unit/sim/support/reference/walker.h"

namespace belfry::reference {

struct SeatHeld {
  MarkerIndex marker = 0;
  uint32_t number = 0;

  bool operator==(const SeatHeld&) const = default;
};

// What an NPC is to do for an entry.
struct Choice {
  const DatedEntry* entry = nullptr;
  const Option* option = nullptr;
  Stop stop;
  std::optional<uint32_t> seat;
  std::optional<size_t> leader;
  std::optional<WanderPoint> hop;
  std::vector<MarkerIndex> refused_at;
  bool asks_for_seat = false;  // The answer depends on who has asked before.
};

struct Follower {
  size_t leader = 0;
  content::Offset offset;

  Sighting seen;
};

struct Npc {
  size_t index = 0;
  Timetable timetable;
  Walker body;  // One that follows has no walk here.

  const content::Act* act = nullptr;  // Of the plan that it last took up. Null while it is removed.
  Spot goal;
  int64_t until = kNever;
  std::optional<Follower> follower;

  bool has_talker = false;
  bool held = false;  // By a companion's talk.
  std::optional<int64_t> excused_through;
  int64_t due_by = kLongAgo;  // The deadline of its last walk.
  int64_t landed_at = kNever;
  int64_t returns_at = kNever;

  std::optional<SeatHeld> seat;
  bool new_in_line = false;
  int64_t refused_for = kNever;  // The start of an entry,
  std::vector<MarkerIndex> refused_at;

  // The point that it was last due at, which spares asking in every millisecond.
  std::optional<std::pair<Wandering, WanderPoint>> wander_point;

  bool present() const { return act != nullptr; }
  bool talking() const { return has_talker || held; }
  bool moving() const { return state() == State::kWalking || state() == State::kHurrying; }
  bool at_goal() const { return !to() && body.place == goal && body.position == goal.point; }
  bool away() const { return !talking() && act->mode == Mode::kAway && at_goal(); }
  bool serves() const { return act->talk == TalkPolicy::kServe && at_goal(); }
  bool kept_by_talk() const { return has_talker && !serves(); }

  State state() const {
    if (talking()) return State::kTalking;
    if (follower) return follower->seen.state;
    if (!body.walk) return State::kAtPlace;
    return body.walk->hurried ? State::kHurrying : State::kWalking;
  }

  // Of a walk, under way or frozen.
  std::optional<Spot> to() const {
    if (follower) return follower->seen.to;
    return body.walk ? std::optional(body.walk->to) : std::nullopt;
  }

  bool just_set_off() const {
    return follower ? follower->seen.just_set_off
                    : moving() && body.walk && body.walk->elapsed == 0;
  }

  TalkPolicy talk_policy() const {
    if (act->talk == TalkPolicy::kNever || away()) return TalkPolicy::kNone;
    return at_goal() ? act->talk : TalkPolicy::kHold;
  }

  void Excuse(int64_t through) {
    excused_through = std::max(through, excused_through.value_or(through));
  }
};

}  // namespace belfry::reference
