#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "unit/sim/support/reference/flags.h"
#include "unit/sim/support/reference/npc.h"

namespace belfry::reference {

// How often each rule has applied.
using Coverage = std::map<std::string_view, int>;

// A reference model of a town, written as plainly as possible and sharing no code with the
// simulation. It has no events: it steps through every millisecond, and each NPC searches its
// timetable in each. Where it finds what the Oracle says to be out of bounds, it throws.
//
// It covers no scatter, roads, rooms, partners, animals or drivers, and no two entries at one time.
// An entry that follows has an `until`, and starts at the `until` of the one before. A leader's id
// comes before its followers', whose walks take time.
class ReferenceTown {
 public:
  ReferenceTown(const content::World& world, const Oracle& oracle, int64_t now, Coverage& coverage);

  void RunTo(int64_t time);
  void SetClock(int64_t time);
  void BeginTalk(size_t index);
  void EndTalk(size_t index);
  void SetFlag(content::FlagIndex flag, std::optional<bool> on);
  void Remove(size_t index, int64_t until);
  void Restart();

  const std::vector<Npc>& npcs() const { return npcs_; }
  const std::vector<bool>& flags() const { return flags_; }

 private:
  // reference_model.cc: time, and changes to the town.
  void PassOneMillisecond();
  void Jump(int64_t time);
  void Land(std::vector<Npc*> landing);
  std::vector<Npc*> TakeReturning();
  bool HaveFlagsChanged() const;
  void ReadFlags();
  void Reevaluate(absl::FunctionRef<void()> change);
  void Settle();

  // reference/decisions.cc: what one NPC does.
  Choice Choose(Npc& npc, bool due);
  void SetWanderPoint(Npc& npc, bool due, Choice& choice);
  bool IsFree(const Npc& npc) const;
  void Act(Npc& npc, const Choice& choice);
  void TakeUp(Npc& npc, const Choice& choice);
  void SetOff(Npc& npc, const Choice& choice, int64_t time);
  void Resume(Npc& npc);

  // reference/seats.cc
  bool FindSeat(const Npc& npc, const Option& option, Choice& choice) const;
  void TakeSeat(Npc& npc, const Choice& choice);
  void LeaveUnwantedSeat(Npc& npc, const DatedEntry& entry) const;
  std::vector<Npc*> LineAt(MarkerIndex marker);
  void MoveUpQueues();
  void StepToSeat(Npc& npc, const SeatHeld& seat);

  // reference/company.cc
  std::optional<size_t> LeaderFor(const Option& option) const;
  void SeeFollower(Npc& npc) const;
  bool IsHeldByFollowers(const Npc& leader,
                         const content::Act& act) const;  // From a walk for `act`.
  bool IsHeldByFollowers(const Npc& leader) const { return IsHeldByFollowers(leader, *leader.act); }
  void HoldLeadersOf(const Npc& talker);
  void Hold(Npc& leader);
  void ReviewHolds();
  void CheckFollower(const Npc& npc);
  void CheckWalkWithLeader(const Npc& npc, const Follower& follower);
  void CheckSpotBesideLeader(const Npc& npc, const Follower& follower);

  const content::Traits& TraitsOf(const Npc& npc) const { return *world_.npcs[npc.index].traits; }
  void Count(std::string_view rule, bool applies = true) {
    if (applies) ++coverage_[rule];
  }

  const content::World& world_;
  const Oracle& oracle_;
  Coverage& coverage_;
  int64_t now_ = 0;
  FlagSettings settings_;
  std::vector<bool> flags_;
  std::vector<Npc> npcs_;  // In order of id.
};

}  // namespace belfry::reference
