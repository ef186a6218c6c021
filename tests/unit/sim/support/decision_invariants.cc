// The checks of InvariantChecker on what NPCs have chosen: drivers, plans, holds and seats.

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "sim/behaviour/decision.h"
#include "sim/behaviour/movement.h"
#include "sim/lookahead.h"
#include "unit/sim/support/invariant_checker.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum State;

// Rounding may put a walker over an edge a moment before it crosses.
bool IsSurelyIn(const Area& area, const NpcView& view) {
  const Person& who = view.person();
  const Point position = view.position();
  return nav::Includes(area, who, position) &&
         (!view.npc.moving() || nav::Includes(area, who, position, /*margin_mm=*/-2));
}

}  // namespace

// Nothing stronger than its driver applies to it, and it stands nowhere but where it is due. One
// that has just been placed has a millisecond in which to set off.
void InvariantChecker::CheckDriver(const TrackedNpc& tracked, const Directions& directions) const {
  const Npc& npc = tracked.record;
  const std::string& id = simulation_.roster().IdOf(tracked.index);
  const Assignment assignment = simulation_.drivers().AssignmentOf(tracked.index);
  Require(assignment.driver == npc.driver, tracked, "has two drivers");
  if (npc.driver == Driver::kGame) return;
  Require(npc.driver == Driver::kTimetable || simulation_.drivers().Drives(assignment, id), tracked,
          "follows what is over");
  Require(npc.driver != Driver::kRaid || npc.state == kAtPlace || npc.state == kHurrying, tracked,
          "takes its time in a raid");

  const auto present = std::ranges::find(directions.orders, assignment.serial, &Order::serial);
  for (const Order& order : directions.orders) {
    if (order.start > town_.now() || std::ranges::count(order.npc_ids, id) == 0) continue;
    const bool is_outranked =
        present != directions.orders.end() &&
        std::tie(present->priority, present->serial) >= std::tie(order.priority, order.serial);
    Require(npc.driver == Driver::kRaid || is_outranked, tracked, "ignores an order");
  }
  for (const Raid& raid : directions.raids) {
    if (npc.away() || !IsSurelyIn(raid.area, simulation_.ViewOf(tracked.index))) continue;
    Require(npc.driver == Driver::kRaid && assignment.serial >= raid.serial, tracked,
            "ignores a raid");
  }
  if (npc.state == kAtPlace && tracked.placed != town_.now()) CheckStanding(tracked);
}

void InvariantChecker::CheckStanding(const TrackedNpc& tracked) const {
  const Npc& npc = tracked.record;
  if (IsAboutToChooseAgain(simulation_, tracked.index)) return;
  const Appointment due = DueAt(simulation_, tracked.index, town_.now());
  if (npc.hop && npc.driver == Driver::kTimetable) {
    const Slot cached = SlotAt(simulation_.state(), tracked.index, town_.now(), EntryLookup::kDue);
    const Slot fresh =
        TimetableOf(simulation_.ViewOf(tracked.index)).SlotAt(town_.now(), EntryLookup::kDue);
    Require(cached.task.start == fresh.task.start && cached.next_set_off == fresh.next_set_off &&
                cached.next_spot == fresh.next_spot,
            tracked, "has a stale slot");
  }
  // A leader that only passes by is not joined before the entry starts.
  const auto moves = [&](NpcIndex leader) { return town_.npc(leader).moving(); };
  const auto leaders = simulation_.state().follows.LeadersOf(tracked.index);
  if (due.start > town_.now() && std::ranges::any_of(leaders, moves)) return;
  if (npc.stranded) {
    return Require(due.stop.spot == npc.goal && npc.act->mode == Mode::kVisit &&
                       TripTo(simulation_.state(), tracked.index, npc.goal).cut_off,
                   tracked, "waits for the wrong way");
  }
  Require(*due.plan->act == *npc.act && due.leader == simulation_.LeaderOf(tracked.index), tracked,
          Numbered("should be in mode", due.plan->act->mode));
  const Following* following = simulation_.state().follows.Find(tracked.index);
  if (following == nullptr) {
    return Require(due.stop.spot == npc.place && npc.at_goal(), tracked, "stands about");
  }
  // It may stay behind for the sake of its next entry.
  if (simulation_.PositionOf(tracked.index) == due.stop.spot.point) return;
  Require(following->next_start < town_.now() + 3h, tracked, "has lost its leader");
  ++tally_["stay behind a leader"];
}

// Nobody is `talking` but for a talk, and a leader that can be stopped does not walk away from one.
void InvariantChecker::CheckTalkHolds(const TrackedNpc& tracked) const {
  const Npc& npc = tracked.record;
  if (npc.state != kTalking) return;
  if (!npc.has_talker) {
    NpcIndex first = tracked.index;
    while (const std::optional<NpcIndex> leader = simulation_.LeaderOf(first)) first = *leader;
    std::vector<NpcIndex> company = simulation_.FollowersOf(first);
    company.push_back(first);
    return Require(
        std::ranges::any_of(company, [&](NpcIndex i) { return town_.npc(i).has_talker; }), tracked,
        "talks on with nobody");
  }
  const Following* following = simulation_.state().follows.Find(tracked.index);
  if (following == nullptr || !following->in_formation || !npc.has_walk()) return;
  const Npc& leader = town_.npc(following->leader);
  Require(!leader.moving() || TalkPolicyOf(leader) == TalkPolicy::kNone, tracked,
          "is left behind in a talk");
}

void InvariantChecker::CheckSeats() const {
  std::set<std::pair<MarkerIndex, SeatIndex>> taken;
  for (const auto& [id, tracked] : tracked_) {
    const Npc& npc = tracked.record;
    const std::vector<content::Seat>& seats = town_.world().markers[npc.goal.marker].seats;
    const std::optional<HeldSeat> held = simulation_.seats().SeatOf(tracked.index);
    if (!held) {
      const bool has_been_stranded =
          npc.act->mode == Mode::kVisit && npc.state == kTalking && !npc.at_goal();
      const auto is_for_it = [&](const content::Seat& seat) { return seat.IsFor(npc.act->mode); };
      Require(std::ranges::none_of(seats, is_for_it) || tracked.off_road || npc.stranded ||
                  has_been_stranded,
              tracked, "sits on nothing");
      continue;
    }
    Require(taken.emplace(held->marker, held->seat).second, tracked, "shares a seat");
    Require(npc.driver != Driver::kGame && held->marker == npc.goal.marker &&
                seats.at(held->seat).at == npc.goal.point,
            tracked, "holds a seat that it is not bound for");
  }
}

// There is no gap in a line, but ahead of one who talks.
void InvariantChecker::CheckQueues() const {
  for (MarkerIndex marker = 0; marker < town_.world().markers.size(); ++marker) {
    if (!town_.world().markers[marker].queue) continue;
    SeatIndex next = 0;
    for (const NpcIndex index : simulation_.seats().HoldersAt(marker)) {
      const SeatIndex seat = simulation_.seats().NumberOf(index).value_or(next);
      Require(seat == next || town_.npc(index).state == kTalking,
              tracked_.at(simulation_.roster().IdOf(index)), "does not move up");
      next = seat + 1;
    }
  }
}

}  // namespace belfry::sim
