#include "unit/sim/inspector.h"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "unit/sim/survey.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum State;

// An arrival, a door, a closing, and a change of driver and a walk for each order and raid.
constexpr size_t kMostTransitionsAtOnce = 12;

// What rounding to millimetres and milliseconds may add up to over a few talks.
constexpr double kSlackMm = 20;
constexpr double kSlackMs = 5;

// No route of a Blueprint is longer.
constexpr double kLongestRouteMm = 1'200'000;

bool IsInTheDiagram(State from, State to) {
  return std::pair(from, to) != std::pair(kWalking, kHurrying) &&
         std::pair(from, to) != std::pair(kHurrying, kWalking);
}

bool Explains(Cause cause, State from, State to) {
  switch (cause) {
    case Cause::kSetOff:
      return !IsMoving(from) && IsMoving(to);
    case Cause::kCrossed:
      return IsMoving(from) && from == to;
    case Cause::kStopped:
      return from != kTalking && to == kTalking;
    case Cause::kStayed:
      return !IsMoving(from) && (to == kAtPlace || to == from);
    case Cause::kDriver:
      return to == kAtPlace || (from == kTalking && to == kTalking);
    case Cause::kJump:
      return to == (from == kTalking ? kTalking : kAtPlace);
    case Cause::kArrived:
    case Cause::kSpawned:
    case Cause::kRemoved:
      return to == kAtPlace;
  }
  return false;
}

// Whether it walks to the entry that is due, and will be there by its start.
bool IsOnTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.state != kWalking) return false;
  const Appointment due = simulation.Foresee(index, simulation.now());
  return due.stop.spot == npc.goal && npc.arrival <= std::min(due.start, npc.deadline);
}

// Rounding may put a walker over an edge a moment before it crosses.
bool IsSurelyIn(const Area& area, const Subject& subject) {
  const Person& who = subject.person();
  const Point position = subject.position();
  return Includes(area, who, position) &&
         (!subject.npc.moving() || Includes(area, who, position, /*margin_mm=*/-2));
}

template <typename Enum>
std::string Numbered(std::string_view name, Enum value) {
  return std::string(name) + " " + std::to_string(static_cast<int>(value));
}

}  // namespace

GameTime NextEventOf(const Simulation& simulation) {
  const auto expiry = simulation.drivers().FirstExpiry();
  GameTime next = expiry ? expiry->first : kNever;
  for (const NpcIndex index : simulation.roster().by_id()) {
    next = std::min(next, simulation.npc(index).next_event);
  }
  return next;
}

Inspector::Inspector(Town& town, uint64_t seed, Tally& tally)
    : town_(town), simulation_(town.simulation()), dice_(seed), tally_(tally) {
  for (const auto& [id, portrait] : PortraitsOf(simulation_)) {
    const NpcIndex index = town_.Find(id);
    files_[id] = {index, town_.npc(index), portrait};
    Record(files_[id]);
    files_[id].placed = town_.now();
  }
  town_.listeners.transition = [this](const Transition& each) { OnTransition(each); };
  town_.listeners.notice = [this](NpcIndex index, Notice notice) {
    ++tally_[Numbered("notice", notice)];
    File& file = files_[simulation_.roster().IdOf(index)];
    file.looks += notice == Notice::kLook ? 1 : 0;
    file.profiles += notice == Notice::kProfile ? 1 : 0;
  };
  town_.listeners.expiry = [this](Serial) { ++tally_["expiry"]; };
}

void Inspector::RunTo(GameTime time) {
  while (town_.now() < time) {
    GameTime next = std::min(time, NextEventOf(simulation_));
    if (next <= town_.now()) throw std::logic_error("something that is due has not happened");
    if (dice_.OneIn(4)) next -= dice_.Roll(0, (next - town_.now()).count() - 1) * 1ms;
    town_.simulation().RunTo(next);
    Review(Deed::kWait);
  }
}

void Inspector::Review(Deed deed) {
  ++tally_["deed " + std::string(NameOf(deed))];
  const Roster& roster = simulation_.roster();
  const auto is_in_roster = [&](const auto& file) { return roster.Find(file.first).has_value(); };
  if (files_.size() != roster.by_id().size() || !std::ranges::all_of(files_, is_in_roster)) {
    throw std::logic_error("an NPC came or went unannounced");
  }
  const Directions directions = town_.directions();
  for (auto& [id, file] : files_) {
    file.index = town_.Find(id);
    ReviewNpc(file, deed);
    CheckDriver(file, directions);
  }
  CheckSeats();
  CheckCensus();
}

void Inspector::OnTransition(const Transition& transition) {
  const std::string& id = simulation_.roster().IdOf(transition.npc);
  const Npc& npc = town_.npc(transition.npc);
  File& file = files_[id];
  file.index = transition.npc;
  file.causes.push_back(transition.cause);
  ++tally_[Numbered("cause", transition.cause)];
  ++tally_[Numbered("driver", npc.driver)];
  ++tally_[Numbered("mode", npc.act->mode)];

  CheckStep(file, transition);
  if (transition.cause == Cause::kRemoved) {
    files_.erase(id);
    return;
  }
  if (transition.cause == Cause::kSpawned) file.placed = town_.now();
  const bool is_put = transition.cause == Cause::kSpawned || transition.cause == Cause::kJump;
  if (!is_put || npc.state == kTalking) CheckNoLeap(file);

  if (transition.cause == Cause::kStopped && file.record.moving()) {
    file.frozen_length = LengthAfter(file.portrait.look.walk, town_.now());
  }
  if (transition.cause == Cause::kSetOff) {
    file.goes_on = file.record.has_walk();
    Require(!file.goes_on || npc.goal.point == file.record.goal.point, file,
            "gave up its walk after a talk");
  }
  file.walk_is_old = file.walk_is_old && npc.has_walk();
  Record(file);
}

void Inspector::CheckStep(const File& file, const Transition& transition) const {
  const auto& [time, index, from, to, cause] = transition;
  const Npc& npc = town_.npc(index);
  Require(time == town_.now() && to == npc.state, file, "is not as its transition says");
  Require(from == file.record.state, file, "left a state that it was not in");
  Require(cause == Cause::kDriver || IsInTheDiagram(from, to), file, "left the diagram");
  const bool walked_in_vain = cause == Cause::kStayed && to == kAtPlace && npc.goal_strayed;
  Require(Explains(cause, from, to) || walked_in_vain, file,
          "took a step that its cause does not explain");
  const bool may_change_driver =
      cause == Cause::kDriver || cause == Cause::kJump || cause == Cause::kSpawned;
  Require(may_change_driver || npc.driver == file.record.driver, file,
          "changed driver unannounced");
  Require(file.causes.size() <= kMostTransitionsAtOnce, file, "goes round in no time");
}

void Inspector::Record(File& file) const {
  const Subject subject = simulation_.SubjectOf(file.index);
  file.record = subject.npc;
  file.footing = subject.footing();
  file.route = subject.route();
}

// The NPC is where its last record has it, or has a right to be elsewhere.
void Inspector::CheckNoLeap(const File& file) const {
  const Point from = file.record.moving()
                         ? Walk(file.record, file.footing, file.route).PositionAt(town_.now())
                         : file.footing.point;
  const Point to = simulation_.PositionOf(file.index);
  if (from == to) return;
  const World& world = town_.world();
  const content::Traits& traits = simulation_.roster().TraitsOf(file.index);
  const auto leads_home = [&](const content::Marker& marker) {
    return marker.at.space == from.space &&
           marker.region == world.markers[town_.MarkerNamed("home")].region;
  };
  if (!traits.walk_mm_per_minute && traits.travel == 0ms) {
    ++tally_["leap with no walking time"];
  } else if (AreJoinedByDoors(world, from, to)) {
    ++tally_["leap through a door"];
  } else {
    Require(std::ranges::none_of(world.markers, leads_home), file, "moved in no time");
    ++tally_["leap with no way out"];
  }
}

void Inspector::ReviewNpc(File& file, Deed deed) {
  const Npc& npc = town_.npc(file.index);
  const Portrait portrait = PortraitOf(simulation_, file.index);
  if (deed == Deed::kJump) file.placed = town_.now();
  if (deed == Deed::kReload) {
    file.astray = true;
    const bool is_new = std::ranges::count(file.causes, Cause::kSetOff) > 0;
    file.walk_is_old = npc.has_walk() && !is_new;
  }
  if (npc.driver == Driver::kGame) file.astray = true;

  if (deed == Deed::kRestart) {
    CheckRestart(file, portrait);
  } else {
    CheckAnnouncements(file, portrait);
  }
  if (deed != Deed::kMove || npc.driver != Driver::kGame) CheckNoLeap(file);
  if (npc.moving() && (portrait.look.walk != file.portrait.look.walk || deed == Deed::kRestart)) {
    CheckSpeed(file, portrait);
    CheckRoads(file, portrait);
  }

  if (npc.state == kAtPlace && npc.at_goal()) file.astray = false;
  file.on_time = IsOnTime(simulation_, file.index);
  Record(file);
  file.portrait = portrait;
  file.causes.clear();
  file.looks = file.profiles = 0;
}

void Inspector::CheckAnnouncements(const File& file, const Portrait& portrait) const {
  const auto had = [&](Cause cause) { return std::ranges::count(file.causes, cause) > 0; };
  if (had(Cause::kSpawned)) return;
  const Portrait& before = file.portrait;
  const bool announced = !file.causes.empty() || file.looks > 0;
  Require(announced || portrait.look == before.look, file, "changed unannounced");
  Require(portrait.look.state == file.record.state, file, "changed state with no transition");
  Require(file.profiles > 0 || portrait.profile == before.profile, file,
          "changed its profile unannounced");
  Require(file.profiles != 1 || portrait.profile != before.profile, file,
          "announced the profile that it had");

  // A partner may go and come back at once, and a driver too.
  const bool there_and_back = file.looks > 1 || std::ranges::count(file.causes, Cause::kDriver) > 1;
  const bool changed = portrait.look != before.look || portrait.aim != before.aim;
  Require(!announced || changed || had(Cause::kCrossed) || there_and_back, file,
          "announced that nothing changed");
}

// That nobody has moved is checked as after any command.
void Inspector::CheckRestart(File& file, const Portrait& portrait) const {
  const Npc& before = file.record;
  const Npc& npc = town_.npc(file.index);
  const bool is_walk_old = std::exchange(file.walk_is_old, false);
  file.goes_on = false;
  Require(npc.state != kTalking && npc.driver != Driver::kGame, file, "is held over a restart");
  if (before.state == kTalking || before.driver == Driver::kGame || file.placed == town_.now()) {
    return;
  }
  if (before.state == kAtPlace) {
    const Portrait::Look& look = file.portrait.look;
    Require(npc.state == kAtPlace && npc.place == before.place && portrait.look.act == look.act &&
                portrait.look.seat == look.seat && portrait.look.serial == look.serial,
            file, "was disturbed by a restart");
  } else if (file.on_time && !is_walk_old) {
    Require(npc.state == kWalking && npc.arrival == before.arrival, file,
            "was on time, and arrives at another time after a restart");
    ++tally_["walk kept over a restart"];
  }
  // A walk that is kept has the speed that it had.
  file.frozen_length = LengthAfter(file.portrait.look.walk, town_.now());
  file.goes_on = before.state == kWalking && npc.arrival == before.arrival &&
                 LengthAfter(portrait.look.walk, kLongAgo) <= file.frozen_length + kSlackMm;
}

void Inspector::CheckSpeed(File& file, const Portrait& portrait) const {
  const std::vector<Waypoint>& walk = portrait.look.walk;
  const double length = LengthAfter(walk, kLongAgo);
  if (file.goes_on) {
    Require(length <= file.frozen_length + kSlackMm, file, "has further to go after a talk");
    ++tally_["walk taken up again"];
  } else {
    file.normal_speed = NormalSpeedOf(file, length);
  }
  const int64_t permille =
      portrait.look.state == kHurrying ? town_.world().tuning.hurry_permille : 1000;
  const double speed = file.normal_speed * static_cast<double>(permille) / 1000;
  for (size_t i = 1; i < walk.size(); ++i) {
    const auto time = static_cast<double>((walk[i].time - walk[i - 1].time).count());
    const double leg = LengthAfter(std::span(walk).subspan(i - 1, 2), kLongAgo);
    Require(time >= 0 && leg <= speed * (time + kSlackMs) + kSlackMm, file, "walks too fast");
  }
}

// Of a new walk, at most.
double Inspector::NormalSpeedOf(const File& file, double length) const {
  const Npc& npc = town_.npc(file.index);
  const content::Traits& traits = simulation_.roster().TraitsOf(file.index);
  if (traits.walk_mm_per_minute) return static_cast<double>(*traits.walk_mm_per_minute) / 60'000;
  const auto travel = static_cast<double>(traits.travel.count());
  if (npc.off_spot) return (length + kLongestRouteMm) / travel;
  return length / (npc.place.marker == npc.goal.marker ? std::min(travel, 60'000.0) : travel);
}

// Whoever is astray may take one leg to get back.
void Inspector::CheckRoads(const File& file, const Portrait& portrait) const {
  if (file.walk_is_old) return;
  const World& world = town_.world();
  const std::vector<Waypoint>& walk = portrait.look.walk;
  if (world.roads.empty()) {
    Require(walk.size() == 2 && walk[0].point.space == walk[1].point.space, file,
            "does not walk straight");
    ++tally_["straight walk"];
    return;
  }
  for (size_t i = 1; i < walk.size(); ++i) {
    const auto& [begun, from] = walk[i - 1];
    const auto& [ended, to] = walk[i];
    if (from.space != to.space) {
      Require(begun == ended && AreJoinedByDoors(world, from, to), file, "walks between spaces");
    } else if (!IsOnTheRoads(world, from, to, Blueprint::kYardMm)) {
      Require(i == 1 && file.astray, file, "leaves the roads");
      ++tally_["walk back to the roads"];
    }
  }
}

// Nothing stronger than its driver applies to it, and it stands nowhere but where it is due. One
// that has just been placed has a millisecond in which to set off.
void Inspector::CheckDriver(const File& file, const Directions& directions) const {
  const Npc& npc = file.record;
  const std::string& id = simulation_.roster().IdOf(file.index);
  const Duty duty = simulation_.drivers().DutyOf(file.index);
  Require(duty.driver == npc.driver, file, "has two drivers");
  if (npc.driver == Driver::kGame) return;
  Require(npc.driver == Driver::kTimetable || simulation_.drivers().Drives(duty, id), file,
          "follows what is over");
  Require(npc.driver != Driver::kRaid || npc.state == kAtPlace || npc.state == kHurrying, file,
          "takes its time in a raid");

  const auto present = std::ranges::find(directions.orders, duty.serial, &Order::serial);
  for (const Order& order : directions.orders) {
    if (order.start > town_.now() || std::ranges::count(order.npc_ids, id) == 0) continue;
    const bool is_outranked =
        present != directions.orders.end() &&
        std::tie(present->priority, present->serial) >= std::tie(order.priority, order.serial);
    Require(npc.driver == Driver::kRaid || is_outranked, file, "ignores an order");
  }
  for (const Raid& raid : directions.raids) {
    if (!IsSurelyIn(raid.area, simulation_.SubjectOf(file.index))) continue;
    Require(npc.driver == Driver::kRaid && duty.serial >= raid.serial, file, "ignores a raid");
  }
  if (npc.state != kAtPlace || file.placed == town_.now()) return;
  const Appointment due = simulation_.Foresee(file.index, town_.now());
  Require(due.stop.spot == npc.place && npc.at_goal() && *due.plan->act == *npc.act, file,
          "stands about");
}

void Inspector::CheckSeats() const {
  std::set<std::pair<MarkerIndex, SeatIndex>> taken;
  for (const auto& [id, file] : files_) {
    const Npc& npc = file.record;
    const std::vector<content::Seat>& seats = town_.world().markers[npc.goal.marker].seats;
    const std::optional<HeldSeat> held = simulation_.seats().SeatOf(file.index);
    if (!held) {
      Require(npc.act->mode != Mode::kSit || seats.empty() || file.astray, file, "sits on nothing");
      continue;
    }
    Require(taken.emplace(held->marker, held->seat).second, file, "shares a seat");
    Require(npc.driver != Driver::kGame && held->marker == npc.goal.marker &&
                seats.at(held->seat).at == npc.goal.point,
            file, "holds a seat that it is not bound for");
  }
}

void Inspector::CheckCensus() const {
  for (const State state : {kAtPlace, kWalking, kHurrying, kTalking}) {
    const size_t count = std::ranges::count_if(
        files_, [&](const auto& file) { return file.second.record.state == state; });
    if (simulation_.CountIn(state) != count) throw std::logic_error("the census is wrong");
  }
}

void Inspector::Require(bool holds, const File& file, std::string_view what) const {
  if (holds) return;
  std::string story = simulation_.roster().IdOf(file.index) + " " + std::string(what) + " at " +
                      content::FormatTime(town_.now()) + ", after:";
  const std::vector<std::string> diary = town_.TakeDiary(file.index);
  for (const std::string& line : std::span(diary).last(std::min<size_t>(diary.size(), 6))) {
    story += "\n  " + line;
  }
  story += "\nwas: " + Describe(file.portrait);
  story += "\nis:  " + Describe(PortraitOf(simulation_, file.index));
  throw std::logic_error(story);
}

}  // namespace belfry::sim
