#include <algorithm>
#include <cmath>
#include <numbers>

#include "unit/sim/support/reference_model.h"

// The model says whom an NPC follows, and when talks hold it. A follower's route is the
// simulation's, and is checked against its leader's.
namespace belfry::reference {
namespace {

int64_t CompanyMm(const content::Offset& offset) {
  return 2 * Length({}, {offset.x, offset.y, offset.z}) + 2000;
}

bool IsNear(const Npc& npc, const Follower& follower, const Npc& leader) {
  return Length(npc.body.position, leader.body.position) <= CompanyMm(follower.offset);
}

bool WalksInFormation(const Follower& follower) {
  return follower.seen.in_formation && follower.seen.to;
}

}  // namespace

std::optional<size_t> ReferenceTown::LeaderFor(const Option& option) const {
  const auto found =
      std::ranges::find(world_.npcs, *option.plan->act->leader, &content::Character::id);
  const Npc& leader = npcs_.at(found - world_.npcs.begin());
  if (!leader.present() || leader.away()) return std::nullopt;
  return leader.index;
}

void ReferenceTown::SeeFollower(Npc& npc) const {
  if (!npc.follower) return;
  const Sighting seen = oracle_.See(npc.index);
  npc.follower->seen = seen;
  npc.body.place = seen.place;
  npc.body.position = seen.position;
  npc.goal = seen.to.value_or(seen.place);
}

bool ReferenceTown::IsHeldByFollowers(const Npc& leader, const content::Act& act) const {
  if (act.talk == TalkPolicy::kNever) return false;
  return std::ranges::any_of(npcs_, [&](const Npc& npc) {
    return npc.follower && npc.follower->leader == leader.index &&
           (npc.kept_by_talk() || IsHeldByFollowers(npc)) &&
           (WalksInFormation(*npc.follower) || IsNear(npc, *npc.follower, leader));
  });
}

void ReferenceTown::HoldLeadersOf(const Npc& talker) {
  if (!talker.follower) return;
  Npc& leader = npcs_[talker.follower->leader];
  if (leader.moving() && IsHeldByFollowers(leader)) Hold(leader);
  HoldLeadersOf(leader);
}

void ReferenceTown::Hold(Npc& leader) {
  Count("a follower's talk stops its leader");
  leader.body.Freeze();
  leader.held = true;
}

// Leaders come first, so a hold passes down a chain.
void ReferenceTown::ReviewHolds() {
  for (Npc& npc : npcs_) {
    if (!npc.present() || npc.kept_by_talk()) continue;
    // A leader that walks past a follower who is talking already may stop, or may go on.
    const bool may_stop = (npc.follower ? npc.to().has_value() : npc.moving()) && !npc.held;
    if (may_stop && IsHeldByFollowers(npc) && oracle_.See(npc.index).state == State::kTalking)
      Hold(npc);
    const auto stops_with_leader = [&](const Follower& follower) {
      const Npc& leader = npcs_[follower.leader];
      return WalksInFormation(follower) && leader.talking() && leader.to();
    };
    if (npc.follower && stops_with_leader(*npc.follower)) {
      Count("a follower stops with its leader", !npc.held);
      npc.held = true;
    } else if (npc.held && !IsHeldByFollowers(npc)) {
      // One that is kept from leaving a spot under `never` may wait, or may decide again.
      const bool waits =
          IsHeldByFollowers(npc, content::Act()) && oracle_.See(npc.index).state == State::kTalking;
      if (!waits) Resume(npc);
    }
  }
}

void ReferenceTown::CheckFollower(const Npc& npc) {
  if (!npc.follower || npc.talking()) return;
  const Npc& leader = npcs_[npc.follower->leader];
  Require(npc.state() != State::kTalking, "only a talk holds a follower");
  if (!npc.moving() && IsHeldByFollowers(npc)) return;
  if (leader.moving()) {
    if (npc.landed_at != now_) CheckWalkWithLeader(npc, *npc.follower);
  } else if (!npc.moving() && !leader.to()) {
    CheckSpotBesideLeader(npc, *npc.follower);
  }
}

void ReferenceTown::CheckWalkWithLeader(const Npc& npc, const Follower& follower) {
  const Npc& leader = npcs_[follower.leader];
  const Spot goal = leader.to().value_or(Spot());
  const int64_t company = CompanyMm(follower.offset);

  // Two markers may be on one point, with a travel time between them.
  const bool stays = !npc.moving() || npc.body.position == npc.goal.point;
  const bool is_there = stays && Length(npc.body.position, goal.point) <= company;
  if (leader.just_set_off() && IsNear(npc, follower, leader) && !is_there) {
    Require(WalksInFormation(follower), "a follower that is with its leader makes its walks");
    Count("a follower sets off with its leader");
    Count("a follower hurries with its leader", leader.state() == State::kHurrying);
    Count("a follower goes with a hop", leader.body.walk && leader.body.walk->hop);
    Count("a chain sets off", leader.follower.has_value());
  }
  if (WalksInFormation(follower)) {
    Require(npc.state() == leader.state(), "a follower walks in its leader's state");
    Require(npc.goal.marker == goal.marker, "a follower heads for its leader's marker");
    Require(Length(npc.body.position, leader.body.position) <= 2 * company,
            "a follower keeps near its leader");
  } else {
    Require(npc.moving() || Length(npc.body.position, goal.point) <= company,
            "a follower goes to meet a leader that is on its way");
    Count("a follower goes to meet a walker", npc.just_set_off());
  }
}

void ReferenceTown::CheckSpotBesideLeader(const Npc& npc, const Follower& follower) {
  const Point& at = npcs_[follower.leader].body.position;
  const double angle = oracle_.See(follower.leader).facing * std::numbers::pi / 180;
  const content::Offset& offset = follower.offset;
  const double x = at.x + offset.x * std::cos(angle) - offset.y * std::sin(angle);
  const double y = at.y + offset.x * std::sin(angle) + offset.y * std::cos(angle);
  // It stands elsewhere if a seat is in the way.
  const auto is_in_the_way = [&](const content::Seat& seat) {
    return seat.at != at && std::hypot(seat.at.x - x, seat.at.y - y) < 502;
  };
  if (std::ranges::any_of(world_.markers, [&](const content::Marker& marker) {
        return std::ranges::any_of(marker.seats, is_in_the_way);
      })) {
    return;
  }
  Require(std::hypot(npc.body.position.x - x, npc.body.position.y - y) <= 2,
          "a follower stands at its offset");
}

}  // namespace belfry::reference
