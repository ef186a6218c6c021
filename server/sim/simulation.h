#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/npc.h"
#include "sim/timetable.h"
#include "sim/timing_wheel.h"
#include "sim/types.h"

namespace belfry::sim {

// Something that happened to an NPC, told once its record shows it.
struct Transition {
  GameTime time;
  NpcIndex npc;
  State from;
  State to;
};

// What is kept of an NPC over a restart. Its walk is rebuilt from this.
struct SavedPlace {
  GameTime as_of;
  Spot place;
  Point at;
  std::optional<GameTime> on_time_arrival;  // Only for one that walks and will not be late.
  bool timetable_changed = false;           // Then it is not late for the walk that it has to make.
};

// Every NPC of a world, moved by the timetable, the clock and talks. The cost of passing time is
// that of the events in it. There is no I/O, thread or real time here: the same calls always give
// the same world, however the passing time is cut into steps.
class Simulation {
 public:
  using Listener = std::function<void(const Transition&)>;

  // A new world, which starts as if the clock had jumped to `now`. `world` must outlive this.
  Simulation(const World& world, GameTime now);

  // A loaded world. `places` has an item for each NPC, brought forward from its `as_of` to `now` by
  // the rules. An NPC without one is brought forward from the clock's last jump.
  Simulation(const World& world, GameTime now, GameTime last_jump,
             std::span<const std::optional<SavedPlace>> places);

  // The listener may read the simulation but not change it.
  void set_listener(Listener listener) { listener_ = std::move(listener); }

  const World& world() const { return world_; }
  GameTime now() const { return now_; }
  size_t npc_count() const { return npcs_.size(); }
  const Npc& npc(NpcIndex index) const { return npcs_[index]; }
  size_t CountIn(State state) const { return census_[static_cast<size_t>(state)]; }

  // Whether setting the clock to `time` in one step is a jump.
  bool IsJump(GameTime time) const;

  // Lets time pass until `time`, which is not before now, with all that falls due by then.
  void RunTo(GameTime time);

  // Puts everyone who is not talking at the spot of the entry in force at `time`.
  void JumpTo(GameTime time);

  // Stops the NPC where it is, if it is not talking already, and turns it to the talker.
  void BeginTalk(NpcIndex index, const Point& talker);

  // Lets a talking NPC go on. One that serves also stops talking by itself at closing time.
  void EndTalk(NpcIndex index);

  // Whether a talking NPC has somewhere else to be.
  bool IsKept(NpcIndex index) const;

  // When the NPC should next be on its way: now if it is walking or kept from it, and never if its
  // day has a single spot.
  std::optional<GameTime> SetOffTime(NpcIndex index) const;

  // When an NPC whose plan says `talk: none` can next be talked to, if ever.
  std::optional<GameTime> EndOfSilence(NpcIndex index) const;

  SavedPlace Save(NpcIndex index) const;

 private:
  void HandleEvent(NpcIndex index);
  void Land(NpcIndex index);
  void Restore(NpcIndex index, const SavedPlace& saved);
  void TurnToDueEntry(NpcIndex index, bool excused = false);
  void SetOff(NpcIndex index);
  void Stand(NpcIndex index, const Spot& spot, const Plan& plan, State state);
  void ScheduleEvent(NpcIndex index, GameTime time);
  void Announce(NpcIndex index, State state);

  const World& world_;
  GameTime now_;
  std::vector<Npc> npcs_;
  std::array<size_t, 4> census_;
  TimingWheel wheel_;
  Listener listener_;
};

}  // namespace belfry::sim
