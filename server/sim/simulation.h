#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/state/sim_state.h"

namespace belfry::sim {

struct ReloadPlan;
struct ReloadReport;

// Every NPC of a world, as a discrete-event simulation: the cost of passing time is that of the
// events in it. It is deterministic, with no I/O, threads or real time: the same calls always give
// the same world, however the passing time is cut into steps.
//
// This is the interface that the rest of the server uses, with lookahead.h, snapshot.h,
// operations/ and reload/. The rules are in behaviour/.
class Simulation {
 public:
  // A new world, which starts as if the clock had jumped to `now`.
  Simulation(std::shared_ptr<const World> world, GameTime now);
  explicit Simulation(SimState state) : state_(std::move(state)) {}

  // Only some NPCs of `whole`, numbered in this order, at a cost that follows their number. An NPC
  // does in it what it would in the whole if its partners and leaders are there, and so is everyone
  // who competes for its seats. See Seats::Subset for `never_full`. Of the NPCs that are removed
  // for a time, those in `returning` come back in it.
  Simulation(const Simulation& whole, std::span<const NpcIndex> npcs, MarkerSet never_full,
             std::span<const std::string> returning = {});

  // A copy without the listeners, for a dry run.
  Simulation Copy() const;

  void set_listeners(Listeners listeners) { state_.listeners = std::move(listeners); }

  const SimState& state() const { return state_; }
  const ScheduleContext& context() const { return state_.context; }
  const World& world() const { return state_.world(); }
  const Roster& roster() const { return state_.roster(); }
  const Drivers& drivers() const { return state_.drivers; }
  const Seats& seats() const { return state_.seats; }
  const Returns& returns() const { return state_.returns; }
  GameTime now() const { return state_.now; }
  const Npc& npc(NpcIndex index) const { return state_.npcs[index]; }

  NpcView ViewOf(NpcIndex index) const { return state_.ViewOf(index); }
  Point PositionOf(NpcIndex index) const { return ViewOf(index).position(); }
  Facing FacingOf(NpcIndex index) const { return state_.FacingOf(index); }
  std::vector<Partner> PartnersOf(NpcIndex index) const;
  size_t CountIn(State state) const { return state_.CountIn(state); }

  // When it will leave, if the entry that it last took up says.
  std::optional<GameTime> UntilOf(NpcIndex index) const;

  std::optional<NpcIndex> LeaderOf(NpcIndex index) const;

  // Those whose present choice depends on the NPC, at any remove. Their places must be saved
  // whenever its own is.
  std::vector<NpcIndex> FollowersOf(NpcIndex index) const;

  // When an NPC that is removed for a time comes back.
  std::optional<GameTime> ReturnOf(const std::string& npc_id) const;

  // Whether setting the clock to `time` in one step is a jump.
  bool IsJump(GameTime time) const;

  // Lets time pass until `time`, which is not before now, with all that falls due by then.
  void RunTo(GameTime time);

  // Puts everyone who is not talking or controlled at the spot of the entry in force at `time`.
  void JumpTo(GameTime time);

  // Freezes the NPC where it is, if it is not talking already, and makes it face the talker. Its
  // companions stop with it.
  void BeginTalk(NpcIndex index, const Point& talker);

  // Lets a talking NPC take up the rest of its walk, or whatever is due, once no talk with a
  // companion holds it. Closing time, a raid and the game also end a talk.
  void EndTalk(NpcIndex index);

  void SetFlags(std::span<const FlagChange> changes);
  void SetAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals);

  // These must not have expired. An order's serial is new, and `replaced` is one that it ends.
  void GiveOrder(Order order, std::optional<Serial> replaced = {});
  void Cancel(Serial order_or_raid);

  // `npcs` are in order of id. They include all whom it may catch before their next transition, and
  // all that an earlier raid with its serial has caught.
  void StartRaid(const Raid& raid, std::span<const NpcIndex> npcs);

  void TakeControl(NpcIndex index, bool allow_talks);
  void MoveControlled(NpcIndex index, const Point& position, std::optional<Facing> facing);
  void ReleaseControl(NpcIndex index);

  void Spawn(std::span<const RosterEntry> entries);
  void Remove(std::span<const NpcIndex> npcs, GameTime until = kNever);

  // Changes when a removed NPC comes back. With kNever it does not.
  void SetReturn(const std::string& npc_id, GameTime until);

  ReloadReport Reload(ReloadPlan& plan);  // See reload/reload.h.

 private:
  friend class StagedOperation;

  SimState state_;
};

}  // namespace belfry::sim
