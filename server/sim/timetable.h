#pragma once

#include <absl/functional/function_ref.h>

#include <optional>

#include "sim/types.h"

namespace belfry::sim {

// One entry on one day, as it is for one NPC.
struct Appointment {
  const Plan* plan = nullptr;
  Spot spot;
  GameTime start;
  GameTime next_set_off;  // When the entry after this one falls due.
};

// What the content asks of one NPC, at any time. It holds no state and costs nothing to make.
class Timetable {
 public:
  Timetable(const World& world, NpcIndex npc);

  // The last entry that has started, which before the day's first is last night's.
  Appointment InForceAt(GameTime time) const;

  // The last entry whose set-off time has come: the one in force, or the one after it.
  Appointment DueAt(GameTime time) const;

  // The first time, from `time` on, at which the entry due is a `wanted` one. Unset if none is.
  std::optional<GameTime> FirstDue(GameTime time,
                                   absl::FunctionRef<bool(const Appointment&)> wanted) const;

  // How long it takes at normal speed from `here` to `goal`, having last stood at `place`.
  GameDuration WalkingTime(const Spot& place, const Point& here, const Spot& goal) const;

 private:
  // An entry of the routine, on the day that starts at `midnight`.
  struct Turn {
    GameTime midnight;
    size_t entry;
  };

  Turn TurnInForceAt(GameTime time) const;
  Turn After(Turn turn) const;
  GameTime StartOf(Turn turn) const { return turn.midnight + entries_[turn.entry].start; }
  Appointment AppointmentOf(Turn turn) const;
  Spot SpotOf(const Plan& plan) const;

  const World& world_;
  const content::Character& character_;
  const std::vector<content::Entry>& entries_;
};

}  // namespace belfry::sim
