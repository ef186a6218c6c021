#include <algorithm>

#include "unit/sim/support/reference_model.h"

namespace belfry::reference {
namespace {

void CheckWanderPoint(const content::World& world, const Wandering& wandering, const Spot& own,
                      const WanderPoint& point) {
  const content::Place& place = *wandering.place;
  const Point& marker = world.markers[own.marker].at;
  const Point middle{marker.x + place.offset.x, marker.y + place.offset.y,
                     marker.z + place.offset.z};
  Require(Length(middle, point.point) <= place.radius + 1, "a wanderer keeps within its radius");
  if (!point.from) {
    Require(point.point == own.point && point.start == wandering.start,
            "a wanderer begins on its own spot");
  }
  if (point.set_off == kNever) {
    Require(point.point == own.point && point.start <= wandering.leave,
            "a wanderer is back on its own spot in time");
    return;
  }
  const int64_t wait = point.set_off - point.start;
  Require(wait >= wandering.plan->waits->shortest.count(), "a wanderer waits its least time");
  Require(wait <= wandering.plan->waits->longest.count(),
          "a wanderer waits at most its longest time");
}

}  // namespace

// The first option that can be carried out, for the entry due or else the one in force.
Choice ReferenceTown::Choose(Npc& npc, bool due) {
  Choice choice{.entry = due ? &npc.timetable.DueAt(now_) : &npc.timetable.InForceAt(now_)};
  for (const Option& option : choice.entry->options) {
    choice.option = &option;
    choice.stop = {option.spot, choice.entry->start};
    if (option.plan->act->mode == Mode::kFollow) {
      choice.leader = LeaderFor(option);
      if (!choice.leader) continue;
    }
    if (option.needs_seat && !FindSeat(npc, option, choice)) continue;
    if (option.patrol) choice.stop = option.patrol->At(now_, due);
    if (option.plan->act->mode == Mode::kWander) SetWanderPoint(npc, due, choice);
    break;
  }
  return choice;
}

void ReferenceTown::SetWanderPoint(Npc& npc, bool due, Choice& choice) {
  const Option& option = *choice.option;
  const Wandering wandering{npc.index, option.plan, option.place, choice.entry->start,
                            choice.entry->leave};
  const bool is_known = due && npc.wander_point && npc.wander_point->first == wandering &&
                        now_ < npc.wander_point->second.set_off;
  const WanderPoint point =
      is_known ? npc.wander_point->second : oracle_.PointAt(wandering, now_, due);
  if (!is_known) CheckWanderPoint(world_, wandering, option.spot, point);
  if (due) npc.wander_point = {wandering, point};
  choice.stop = {{option.spot.marker, point.point}, point.start};
  if (point.from) choice.hop = point;
}

// Whether it applies rule 1 now. A follower's walk can be dropped, and any other is finished.
bool ReferenceTown::IsFree(const Npc& npc) const {
  return npc.present() && npc.landed_at != now_ && !npc.held && !npc.kept_by_talk() &&
         !npc.body.walk;
}

void ReferenceTown::Act(Npc& npc, const Choice& choice) {
  const Spot& spot = choice.stop.spot;
  const TalkPolicy talk = choice.option->plan->act->talk;
  if (npc.has_talker && !choice.leader && spot == npc.body.place && talk == TalkPolicy::kServe) {
    return TakeUp(npc, choice);
  }
  if (npc.follower && !choice.leader && choice.entry->MayFollow()) {
    Count("a follower's leader goes away");
    npc.Excuse(choice.stop.start);
  }
  if (choice.entry->MayFollow() && IsHeldByFollowers(npc)) {
    // Whether one that may follow would walk is the simulation's to say.
    const Sighting seen = oracle_.See(npc.index);
    npc.held = seen.state == State::kTalking;
    if (npc.held || (seen.act == npc.act && seen.until == npc.until)) return;
  }
  if (!choice.leader && spot.point != npc.body.position &&
      IsHeldByFollowers(npc, *choice.option->plan->act)) {
    Count("a follower's talk keeps its leader from setting off");
    npc.held = true;
    return;
  }
  npc.has_talker = false;
  if (choice.leader) return TakeUp(npc, choice);

  int64_t time = WalkingTime(TraitsOf(npc), npc.body.place, npc.body.position, spot);
  if (choice.hop && choice.hop->from == npc.body.position && npc.body.position != spot.point) {
    const Spot here{spot.marker, npc.body.position};
    time = std::max(WalkingTime(TraitsOf(npc), here, here.point, spot), choice.stop.start - now_);
  }
  if (time > 0) return SetOff(npc, choice, time);
  npc.body.StandOn(spot);
  TakeUp(npc, choice);
}

void ReferenceTown::TakeUp(Npc& npc, const Choice& choice) {
  const content::Act* act = choice.option->plan->act.get();
  Count("an NPC heads out of the world", act->mode == Mode::kAway && act != npc.act);
  TakeSeat(npc, choice);
  npc.act = act;
  npc.goal = choice.stop.spot;
  npc.until = choice.entry->until;
  if (npc.excused_through <= choice.stop.start) npc.excused_through.reset();
  npc.follower.reset();
  if (!choice.leader) return;
  npc.follower = Follower{*choice.leader, choice.option->place->offset};
  SeeFollower(npc);
}

// `time` is that of the walk at normal speed.
void ReferenceTown::SetOff(Npc& npc, const Choice& choice, int64_t time) {
  const DatedEntry& entry = *choice.entry;
  const Spot& spot = choice.stop.spot;
  const Spot& place = npc.body.place;
  const bool is_hop = choice.hop && place.marker == spot.marker &&
                      Length(npc.body.position, spot.point) <= choice.hop->longest_hop_mm;
  int64_t deadline = choice.stop.start;
  if (now_ + time > deadline && (is_hop || npc.excused_through >= deadline)) {
    Count("an excuse spares an NPC from hurrying", !is_hop);
    deadline = now_ + time;
  } else if (now_ + time > deadline && entry.until_before != kNever) {
    const int64_t usual = WalkingTime(TraitsOf(npc), place, place.point, spot);
    deadline = std::max(deadline, entry.until_before + std::max(time, usual));
    Count("an `until` spares an NPC from hurrying", now_ + time <= deadline);
  }
  TakeUp(npc, choice);
  npc.due_by = deadline;
  npc.body.Start({.to = spot, .deadline = deadline, .normal_time = time, .hop = is_hop}, now_);

  const content::Plan& plan = *choice.option->plan;
  Count("a walk begins at an `until`", now_ == entry.until_before);
  Count("a walk is for a varied start", entry.varied);
  Count("a walk is for a plan with a chance", !plan.when->chance.is_certain());
  Count("a walk is to one of several places", plan.has_alternatives());
  Count("a walk is to a patrol's later stop", choice.option->patrol && deadline > entry.start);
  Count("a walk refuses talks", plan.act->talk == TalkPolicy::kNever);
  Count("a wanderer hops", is_hop);
}

// After the last talk that kept it.
void ReferenceTown::Resume(Npc& npc) {
  npc.held = false;
  if (!npc.body.walk) return;
  Walk rest = *npc.body.walk;
  Count("a hop is resumed", rest.hop);
  if (rest.hop) rest.deadline = std::max(rest.deadline, now_ + rest.normal_time);
  npc.body.Start(rest, now_);
}

}  // namespace belfry::reference
