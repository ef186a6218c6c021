#include "unit/sim/support/reference_model.h"

#include <algorithm>
#include <utility>

namespace belfry::reference {

ReferenceTown::ReferenceTown(const content::World& world, const Oracle& oracle, int64_t now,
                             Coverage& coverage)
    : world_(world),
      oracle_(oracle),
      coverage_(coverage),
      settings_(world.flags.size()),
      flags_(world.flags.size()) {
  npcs_.reserve(world.npcs.size());
  for (size_t i = 0; i < world.npcs.size(); ++i) {
    npcs_.push_back({.index = i, .body = {&world.tuning}, .returns_at = now});
  }
  Jump(now);
}

void ReferenceTown::RunTo(int64_t time) {
  while (now_ < time) PassOneMillisecond();
}

void ReferenceTown::SetClock(int64_t time) {
  if (time < now_ || time > now_ + world_.tuning.skip.count()) {
    Count("a jump passes a return",
          std::ranges::any_of(npcs_, [&](const Npc& npc) { return npc.returns_at <= time; }));
    Jump(time);
  }
  RunTo(time);
}

void ReferenceTown::BeginTalk(size_t index) {
  Npc& npc = npcs_[index];
  const bool was_talking = npc.talking();
  npc.body.Freeze();
  npc.has_talker = true;
  npc.held = false;
  if (!was_talking) HoldLeadersOf(npc);
  Settle();
}

void ReferenceTown::EndTalk(size_t index) {
  Npc& npc = npcs_[index];
  if (!npc.has_talker) return;
  npc.has_talker = false;
  npc.held = true;  // Until no companion's talk holds it either.
  npc.landed_at = kNever;
  Settle();
}

void ReferenceTown::SetFlag(content::FlagIndex flag, std::optional<bool> on) {
  const bool is_scheduled = world_.ScheduleOf(flag) != nullptr;
  Count("the game overrides the clock's flag", is_scheduled && on);
  Count("the game resets the clock's flag", is_scheduled && !on && settings_[flag]);
  settings_[flag] = on;
  if (HaveFlagsChanged()) Reevaluate([&] { ReadFlags(); });
  Settle();
}

void ReferenceTown::Remove(size_t index, int64_t until) {
  Npc& npc = npcs_[index];
  Reevaluate([&] {
    npc = {
        .index = index, .timetable = npc.timetable, .body = {&world_.tuning}, .returns_at = until};
  });
  for (Npc& other : npcs_) {
    if (!other.follower || other.follower->leader != index) continue;
    Count("a follower's leader is removed");
    SeeFollower(other);
    other.follower.reset();
  }
  Settle();
}

// One that is walking to its due spot, and is not late, arrives when it would have.
void ReferenceTown::Restart() {
  for (Npc& npc : npcs_) {
    if (!npc.present()) continue;
    const bool was_walking = npc.state() == State::kWalking;
    const std::optional<Walk> walk = std::exchange(npc.body.walk, std::nullopt);
    npc.has_talker = false;
    npc.held = false;
    npc.landed_at = kNever;
    npc.follower.reset();
    npc.due_by = kLongAgo;
    if (!walk || !was_walking) continue;
    const int64_t time_left = walk->normal_time - walk->elapsed;
    const Choice due = Choose(npc, /*due=*/true);
    if (due.leader || due.stop.spot != walk->to || now_ + time_left > walk->deadline) continue;
    npc.Excuse(due.stop.start);
    // One whose leader cannot be followed may plan the rest of its walk afresh.
    SetOff(npc, due, due.entry->MayFollow() ? oracle_.See(npc.index).walk_left : time_left);
  }
  Settle();
}

void ReferenceTown::PassOneMillisecond() {
  ++now_;
  if (HaveFlagsChanged()) {
    Count("the clock sets a flag");
    Reevaluate([&] { ReadFlags(); });
  }
  for (Npc& npc : npcs_) {
    if (!npc.talking()) npc.body.Stride();
  }
  Settle();
}

void ReferenceTown::Jump(int64_t time) {
  now_ = time;
  ReadFlags();
  std::vector<Npc*> landing;
  for (Npc& npc : npcs_) {
    npc.body.walk.reset();
    npc.excused_through.reset();
    npc.refused_at.clear();
    npc.wander_point.reset();
    if (npc.talking()) {
      npc.landed_at = npc.has_talker ? now_ : kNever;
    } else if (npc.present() || npc.returns_at <= now_) {
      npc.seat.reset();
      npc.follower.reset();
      npc.returns_at = kNever;
      landing.push_back(&npc);
    }
  }
  Land(std::move(landing));
  Settle();
}

// Seats go in order of entry start and then id. Those who may follow land after their leaders.
void ReferenceTown::Land(std::vector<Npc*> landing) {
  std::ranges::stable_sort(landing, {}, [&](const Npc* npc) {
    const DatedEntry& entry = npc->timetable.InForceAt(now_);
    return entry.MayFollow() ? kNever : entry.start;
  });
  for (Npc* npc : landing) {
    const Choice choice = Choose(*npc, /*due=*/false);
    npc->body.StandOn(choice.stop.spot);
    TakeUp(*npc, choice);
    npc->landed_at = now_;
    npc->new_in_line = false;
    Count("a jump finds a wanderer's point", choice.hop.has_value());
  }
}

std::vector<Npc*> ReferenceTown::TakeReturning() {
  std::vector<Npc*> returning;
  for (Npc& npc : npcs_) {
    if (npc.returns_at > now_) continue;
    npc.returns_at = kNever;
    returning.push_back(&npc);
    Count("a removed NPC returns");
  }
  return returning;
}

bool ReferenceTown::HaveFlagsChanged() const {
  for (content::FlagIndex flag = 0; flag < flags_.size(); ++flag) {
    if (flags_[flag] != IsFlagOn(world_, settings_, flag, now_)) return true;
  }
  return false;
}

void ReferenceTown::ReadFlags() {
  for (content::FlagIndex flag = 0; flag < flags_.size(); ++flag) {
    flags_[flag] = IsFlagOn(world_, settings_, flag, now_);
  }
  for (Npc& npc : npcs_) npc.timetable = Timetable(world_, npc.index, flags_, oracle_);
}

// Rule 7.
void ReferenceTown::Reevaluate(absl::FunctionRef<void()> change) {
  std::vector<std::optional<Stop>> before;
  before.reserve(npcs_.size());
  for (Npc& npc : npcs_) {
    before.push_back(npc.present() ? std::optional(Choose(npc, /*due=*/true).stop) : std::nullopt);
  }
  change();
  for (Npc& npc : npcs_) {
    const std::optional<Stop>& was = before[npc.index];
    if (!was || !npc.present()) continue;
    const Stop is = Choose(npc, /*due=*/true).stop;
    const bool has_moved = is.spot.point != was->spot.point;
    const bool stands = npc.state() == State::kAtPlace;
    if (has_moved && (!stands || npc.due_by > now_)) npc.Excuse(std::max(was->start, is.start));
    // One that was to set off in this very millisecond anyway may be excused too.
    if (stands && (has_moved || oracle_.See(npc.index).on_time)) npc.Excuse(is.start);
  }
}

// What happens within one millisecond, once everyone has moved.
void ReferenceTown::Settle() {
  for (Npc& npc : npcs_) SeeFollower(npc);

  ReviewHolds();
  std::vector<Npc*> asking;
  for (Npc& npc : npcs_) {
    if (!IsFree(npc)) continue;
    const Choice choice = Choose(npc, /*due=*/true);
    if (choice.asks_for_seat) {
      LeaveUnwantedSeat(npc, *choice.entry);
      asking.push_back(&npc);
    } else {
      Act(npc, choice);
    }
  }
  const std::vector<Npc*> returning = TakeReturning();
  if (!returning.empty()) Reevaluate([&] { Land(returning); });
  MoveUpQueues();
  for (Npc* npc : asking) {
    if (IsFree(*npc)) Act(*npc, Choose(*npc, /*due=*/true));
  }
  MoveUpQueues();

  for (Npc& npc : npcs_) {
    if (asking.empty() && returning.empty()) break;
    // Its leader may be one of those.
    if (IsFree(npc)) Act(npc, Choose(npc, /*due=*/true));
  }
  for (const Npc& npc : npcs_) CheckFollower(npc);
}

}  // namespace belfry::reference
