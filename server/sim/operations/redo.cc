#include "sim/operations/redo.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/company/leader_lookup.h"
#include "sim/behaviour/decision.h"
#include "sim/behaviour/driver_changes.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/jump.h"
#include "sim/behaviour/movement.h"
#include "sim/behaviour/replan.h"
#include "sim/behaviour/state_machine.h"
#include "sim/reload/reload.h"

namespace belfry::sim {
namespace {

void CopyRecord(const SimState& from, NpcIndex index, SimState& to) {
  const Npc& original = from.npcs[index];
  Npc& npc = to.npcs[index];
  --to.CountIn(npc.state);
  ++to.CountIn(original.state);
  const bool has_dependents = npc.has_dependents;
  npc = original;
  npc.has_dependents = has_dependents;
  npc.depends_on_leader = false;
  npc.undirected = false;
  npc.next_event = kNever;
  to.Schedule(index, std::max(to.now, original.next_event));

  to.retained_acts.KeepIfKeptBy(from.retained_acts, npc.act);
  to.overrides.Copy(from.overrides, index, index);
  to.slots.Forget(index);
  to.excused_through.erase(index);
  if (const auto through = ExcusedThrough(from, index)) to.excused_through[index] = *through;
  to.untils.erase(index);
  if (npc.has_until) to.untils[index] = from.UntilOf(index);

  to.drivers.Forget(index);
  to.drivers.Assign(index, from.drivers.AssignmentOf(index));
  for (const Serial raid : from.drivers.RaidsOf(index)) to.drivers.MarkCaught(index, raid);
}

// Returns the NPC that had the seat.
std::optional<NpcIndex> CopySeat(const SimState& from, NpcIndex index, SimState& to) {
  to.seats.ForgetRefusals(index);
  const Refusals refusals = from.seats.RefusalsOf(index);
  for (const MarkerIndex at : refusals.markers) to.seats.Refuse(index, at, refusals.task_start);
  const std::optional<HeldSeat> seat = from.seats.SeatOf(index);
  const std::optional<NpcIndex> holder = seat ? to.seats.HolderOf(*seat) : std::nullopt;
  if (holder) to.seats.Hold(*holder, std::nullopt);
  to.seats.Hold(index, seat);
  return holder;
}

// It does not follow a leader that is gone, or that has come to follow it.
void CopyLeaders(const Redo& redo, NpcIndex index) {
  const auto& [from, to, npcs, removed] = redo;
  Leaders leaders;
  std::ranges::remove_copy_if(from.follows.LeadersOf(index), std::back_inserter(leaders),
                              [&](NpcIndex leader) { return redo.removed.contains(leader); });
  std::optional<Following> following;
  const Following* original = from.follows.Find(index);
  if (original != nullptr && !removed.contains(original->leader) &&
      !WhoGivesWayInLoop(to, index, original->leader)) {
    following = *original;
  }
  to.follows.Set(to.npcs, index, leaders, following);
}

// CopyNpcs, with what the listeners and their companions need to hear of it.
std::vector<NpcIndex> CopyAndAnnounce(const Redo& redo) {
  SimState& state = redo.after;
  for (const NpcIndex index : redo.npcs) state.ReviewLeadersOf(index);
  std::vector<NpcIndex> unseated = CopyNpcs(redo);
  for (const NpcIndex index : redo.npcs) {
    const Npc& npc = state.npcs[index];
    state.Notify(index, Notice::kAppearance);
    state.Notify(index, Notice::kDiverted);
    state.ReviewLeadersOf(index);
    state.ReviewDependentsOf(index);
    if (npc.depends_on_leader || npc.state == State::kTalking) {
      state.companions_to_review.push_back(index);
    }
  }
  return unseated;
}

void ResumeWalkAfter(GameDuration passed, Npc& npc) {
  if (!npc.moving()) return;
  npc.departed += passed;
  npc.arrival += passed;
}

void FindAnotherSeat(SimState& state, NpcIndex index) {
  state.Notify(index, Notice::kAppearance);
  state.Notify(index, Notice::kDiverted);
  if (state.npcs[index].has_walk()) StopWalking(state, index);
  ExcuseForDueEntry(state, index);
  Reconsider(state, index);
}

// `translate` is called when `before` has been read for the last time, but for the copying.
void React(const Redo& redo, std::optional<WayChange> ways, absl::FunctionRef<void()> translate) {
  SimState& state = redo.after;
  std::vector<DueBefore> due_before;
  for (const NpcIndex index : redo.npcs) {
    const Appointment due = Decide(redo.before, index, state.now, EntryLookup::kDue).appointment;
    due_before.push_back({index, due.stop.spot.point, due.start});
  }
  if (!ways && redo.before.closure() != state.closure()) ways = WayChange::kClosure;
  translate();
  const std::vector<NpcIndex> unseated = CopyAndAnnounce(redo);
  for (const NpcIndex index : redo.npcs) {
    ResumeWalkAfter(state.now - redo.before.now, state.npcs[index]);
    state.npcs[index].stay = {};
    state.follows.Outdate(index);
  }
  for (const NpcIndex index : redo.npcs) {
    const bool has_lost_leader = redo.before.follows.Find(index) && !state.follows.Find(index);
    if (has_lost_leader && state.npcs[index].has_walk()) StopWalking(state, index);
  }
  for (const DueBefore& before : due_before) {
    if (!ReviewDriver(state, before.npc)) ExcuseIfMoved(state, before);
  }
  if (ways) std::ranges::for_each(redo.npcs, [&](NpcIndex npc) { ReviewWalk(state, npc, *ways); });
  for (const NpcIndex index : redo.npcs) Reconsider(state, index);
  for (const NpcIndex index : unseated) FindAnotherSeat(state, index);
  FinishInstant(state);
}

}  // namespace

void RedoChange(const Redo& redo) {
  React(redo, std::nullopt, [] {});
}

void RedoReload(const Redo& redo, const ContentEdit& edit) {
  React(redo, WayChangeOf(edit), [&] {
    for (const auto& act : edit.diff.dropped_acts()) redo.before.retained_acts.Keep(act);
    TranslateForCopying(redo.before, edit, redo.after.roster(), redo.npcs);
  });
}

// Those who have landed beside one of the NPCs, or on its seat, land again.
void RedoJump(const Redo& redo) {
  SimState& state = redo.after;
  for (const NpcIndex index : redo.npcs) {
    redo.before.seats.ForgetRefusals(index);
    if (redo.before.npcs[index].state != State::kTalking) redo.before.seats.Hold(index, {});
  }
  NpcSet jumping;
  for (const NpcIndex index : redo.npcs) jumping.Add(index);
  for (const NpcIndex index : CopyAndAnnounce(redo)) jumping.Add(index);
  for (size_t next = 0; next < jumping.size(); ++next) {
    for (const NpcIndex follower : state.follows.DependentsOf(jumping.list()[next])) {
      jumping.Add(follower);
    }
  }
  // One that has only landed stands where it is for a millisecond.
  std::erase_if(state.companions_to_review,
                [&](NpcIndex index) { return state.npcs[index].state != State::kTalking; });
  JumpNpcs(state, state.roster().InOrderOfId(jumping));
  FinishInstant(state);
}

std::vector<NpcIndex> CopyNpcs(const Redo& redo) {
  SimState& to = redo.after;
  for (const NpcIndex index : redo.npcs) {
    to.seats.Hold(index, std::nullopt);
    to.follows.Set(to.npcs, index, {}, {});
  }
  std::vector<NpcIndex> unseated;
  for (const NpcIndex index : redo.npcs) {
    CopyRecord(redo.before, index, to);
    if (const auto holder = CopySeat(redo.before, index, to)) unseated.push_back(*holder);
    CopyLeaders(redo, index);
  }
  for (const NpcIndex index : redo.npcs) to.UpdatePartners(index);
  return unseated;
}

}  // namespace belfry::sim
