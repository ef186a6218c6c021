#include "codec/problems/why_not.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/spelling.h"

namespace belfry::codec {
namespace {

using base::Quoted;

constexpr int kDaysSearchedForToggle = 7;
constexpr size_t kMostPlacesExplained = 4;

std::string OnlyIn(content::Choices choices, const std::vector<std::string>& names, int actual) {
  std::vector<std::string> allowed;
  for (int i = 0; i < std::ssize(names); ++i) {
    if (content::Allows(choices, i)) allowed.push_back(names[i]);
  }
  return absl::StrCat("it is ", names[actual], ", not ", absl::StrJoin(allowed, " or "));
}

// When the clock next toggles a flag, if that is within a week.
std::optional<base::GameTime> NextToggleOf(const sim::ScheduleContext& context,
                                           const content::FlagSchedule& schedule) {
  const bool is_on = context.IsOn(schedule.flag);
  base::GameTime midnight = base::MidnightBefore(context.flags().time() - schedule.from);
  if (is_on && schedule.until - schedule.from < base::kDay) return midnight + schedule.until;
  for (int days = 0; days < kDaysSearchedForToggle; ++days) {
    midnight += base::kDay;
    if (context.Holds(schedule.when, context.world().calendar.DateOf(midnight)) != is_on)
      return midnight + schedule.from;
  }
  return std::nullopt;
}

std::string FlagInWords(const sim::ScheduleContext& context, sim::FlagIndex flag) {
  std::string state = absl::StrCat("flag ", Quoted(context.world().flags[flag]),
                                   context.IsOn(flag) ? " is on" : " is off");
  const content::FlagSchedule* schedule = context.world().ScheduleOf(flag);
  if (schedule == nullptr) return state;
  if (context.IsOverridden(flag)) return state + " until the game resets it";
  const std::optional<base::GameTime> toggle = NextToggleOf(context, *schedule);
  return absl::StrCat(state, " by the clock", toggle ? " until " + base::FormatTime(*toggle) : "");
}

const content::Marker& MarkerAt(const sim::Planner& planner, const content::Place& place,
                                const sim::Task& task) {
  return planner.context().world().markers[planner.MarkerOf(place, task.routine)];
}

// `places` has one, or the stops of a patrol.
std::string WhyCutOff(const sim::Planner& planner, std::span<const content::Place> places,
                      const sim::Task& task) {
  const sim::World& world = planner.context().world();
  std::string none = absl::StrCat(
      "no way to ",
      places.size() > 1 ? "any open stop" : MarkerAt(planner, places.front(), task).id, " is open");
  for (const content::Place& place : places) {
    const auto [ways, time] = planner.ClosedWaysTo(place, task);
    if (ways.empty()) continue;
    return absl::StrCat(none, ": ",
                        WhyClosed(planner.context(), ways, world.calendar.DateOf(time)));
  }
  return none;
}

// The words for an obstacle at some of a plan's places: one, or the stops of a patrol.
std::string ObstacleInWords(const sim::Planner& planner, const sim::Plan& plan,
                            std::span<const content::Place> places, const sim::Task& task,
                            sim::Obstacle obstacle) {
  const sim::ScheduleContext& context = planner.context();
  const content::Marker& marker = MarkerAt(planner, places.front(), task);
  const sim::Act& act = *plan.act;
  const auto leader = [&] {
    return content::LeaderIdFor(context.world(), planner.person(), act.leader);
  };
  switch (obstacle) {
    case sim::Obstacle::kNone:
      break;
    case sim::Obstacle::kWhen:
    case sim::Obstacle::kChance:
      return WhyNot(context, plan.when, task.date);
    case sim::Obstacle::kClosed:
      return absl::StrCat(places.size() > 1 ? "every stop is closed, and " : "", marker.id,
                          " is closed since ", WhyNot(context, marker.when, task.date));
    case sim::Obstacle::kNoWay:
      return "there is no way between its home and " + marker.id;
    case sim::Obstacle::kCutOff:
      return WhyCutOff(planner, places, task);
    case sim::Obstacle::kNoAnimal:
      return absl::StrCat(
          marker.id, " has no ",
          act.animals.empty() ? "animal" : absl::StrJoin(act.animals.ToVector(), " or "));
    case sim::Obstacle::kNoPartner:
      return absl::StrCat(act.with.size() > 1 ? "none of " : "",
                          absl::StrJoin(act.with.ToVector(), ", "),
                          act.with.size() > 1 ? " is" : " is not", " timetabled at ", marker.id,
                          " during this entry");
    case sim::Obstacle::kNoLeader:
      return leader() == planner.person().id() ? "it cannot follow itself"
                                               : leader() + " is removed, or does not exist";
    case sim::Obstacle::kLeaderAway:
      return leader() + " is away, or follows it";
    case sim::Obstacle::kLeaderUnreachable:
      return "no way to " + leader() + " is open";
  }
  return "";
}

}  // namespace

std::string InWords(const sim::World& world, const sim::Plan& plan) {
  std::vector<std::string> markers;
  for (const content::Place& place : plan.places) {
    if (place.marker) markers.push_back(world.markers[*place.marker].id);
  }
  const sim::Mode mode = plan.act->mode;
  const std::string name(content::kModeNames[static_cast<size_t>(mode)]);
  if (mode == sim::Mode::kFollow) return name + " " + *plan.act->leader;
  const char* link = mode == sim::Mode::kAway ? " via " : " at ";
  if (markers.empty()) return mode == sim::Mode::kHome ? name : name + link + "home";
  const bool is_direct = mode == sim::Mode::kPatrol || mode == sim::Mode::kVisit;
  return absl::StrCat(name, is_direct ? " " : link,
                      absl::StrJoin(markers, plan.has_alternatives() ? " or " : ", "));
}

std::string WhyNot(const sim::ScheduleContext& context, const content::Condition& when,
                   const content::Date& date) {
  const sim::World& world = context.world();
  if (!content::Allows(when.seasons, date.season)) {
    return OnlyIn(when.seasons, world.calendar.seasons, date.season);
  }
  if (!content::Allows(when.weekdays, date.weekday)) {
    return OnlyIn(when.weekdays, world.calendar.weekdays, date.weekday);
  }
  if (!when.days.empty() && !std::ranges::binary_search(when.days, date.day)) {
    return absl::StrCat("it is day ", date.day, ", not ", absl::StrJoin(when.days, " or "));
  }
  for (const sim::FlagIndex flag : when.flags) {
    if (!context.IsOn(flag)) return FlagInWords(context, flag);
  }
  for (const sim::FlagIndex flag : when.not_flags) {
    if (context.IsOn(flag)) return FlagInWords(context, flag);
  }
  if (when.chance.is_certain()) return "";
  return absl::StrCat("its ", 100.0 * when.chance.millionths / content::Chance::kCertain,
                      "% chance failed for the day");
}

std::string WhyNot(const sim::ScheduleContext& context, const content::Entry& entry,
                   const content::Date& date) {
  const std::string season = WhyNot(context, content::Condition{.seasons = entry.seasons}, date);
  return season.empty() ? WhyNot(context, entry.when, date) : season;
}

std::string WhyNot(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task) {
  return WhyNot(planner, plan, task, planner.ObstacleTo(plan, task));
}

std::string WhyNot(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task,
                   sim::Obstacle obstacle) {
  const bool is_at_places = obstacle != sim::Obstacle::kNone && obstacle != sim::Obstacle::kWhen &&
                            obstacle != sim::Obstacle::kChance;
  if (is_at_places && plan.has_alternatives()) return WhyPassedOver(planner, plan, task);
  return ObstacleInWords(planner, plan, plan.places, task, obstacle);
}

std::string WhyPassedOver(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task,
                          const content::Place* chosen) {
  std::vector<const content::Place*> places = planner.PlacesInOrder(plan, task);
  places.erase(std::ranges::find(places, chosen), places.end());
  std::vector<std::string> reasons;
  for (const content::Place* place : places) {
    if (reasons.size() == kMostPlacesExplained) {
      reasons.push_back(absl::StrCat("it passes over ", places.size() - reasons.size(), " more"));
      break;
    }
    const sim::Obstacle obstacle = planner.ObstacleAt(*place, plan, task);
    reasons.push_back(obstacle == sim::Obstacle::kNone
                          ? MarkerAt(planner, *place, task).id + " has no seat free"
                          : ObstacleInWords(planner, plan, {place, 1}, task, obstacle));
  }
  return absl::StrJoin(reasons, ", and ");
}

std::string WhyClosed(const sim::ScheduleContext& context,
                      std::span<const content::ClosableIndex> ways, const content::Date& date) {
  const content::Closable& first = context.world().closables[ways.front()];
  return absl::StrCat(first.name, " is closed since ", WhyNot(context, first.when, date));
}

std::string WhyDormant(const absl::Status& error) {
  std::string message(error.message());
  const std::string path = message.substr(0, message.find(' '));
  const size_t dot = path.rfind('.');
  if (dot == std::string::npos || path == message) return message;
  std::string problem = message.substr(path.size() + 1);
  if (problem.starts_with('"')) return problem;
  const std::string field = path.substr(dot + 1);
  return absl::StrCat("its ", field.substr(0, field.find('[')), " ", problem);
}

}  // namespace belfry::codec
