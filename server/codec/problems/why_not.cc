#include "codec/problems/why_not.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <vector>

#include "base/spelling.h"

namespace belfry::codec {
namespace {

using base::Quoted;

std::string OnlyIn(content::Choices choices, const std::vector<std::string>& names, int actual) {
  std::vector<std::string> allowed;
  for (int i = 0; i < std::ssize(names); ++i) {
    if (content::Allows(choices, i)) allowed.push_back(names[i]);
  }
  return absl::StrCat("it is ", names[actual], ", not ", absl::StrJoin(allowed, " or "));
}

std::string WhyCutOff(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task) {
  const sim::World& world = planner.context().world();
  std::string none =
      absl::StrCat("no way to ",
                   plan.places.size() > 1
                       ? "any open stop"
                       : world.markers[planner.MarkerOf(plan.places.front(), task.routine)].id,
                   " is open");
  for (const content::Place& place : plan.places) {
    const auto [ways, time] = planner.ClosedWaysTo(place, task);
    if (ways.empty()) continue;
    return absl::StrCat(none, ": ",
                        WhyClosed(planner.context(), ways, world.calendar.DateOf(time)));
  }
  return none;
}

}  // namespace

std::string InWords(const sim::World& world, const sim::Plan& plan) {
  std::vector<std::string> markers;
  for (const content::Place& place : plan.places) {
    if (place.marker) markers.push_back(world.markers[*place.marker].id);
  }
  const sim::Mode mode = plan.act->mode;
  const std::string name(content::kModeNames[static_cast<size_t>(mode)]);
  if (markers.empty()) return mode == sim::Mode::kHome ? name : name + " at home";
  const bool is_direct = mode == sim::Mode::kPatrol || mode == sim::Mode::kVisit;
  return absl::StrCat(name, is_direct ? " " : " at ", absl::StrJoin(markers, ", "));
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
    if (!context.IsOn(flag)) return "flag " + Quoted(world.flags[flag]) + " is off";
  }
  for (const sim::FlagIndex flag : when.not_flags) {
    if (context.IsOn(flag)) return "flag " + Quoted(world.flags[flag]) + " is on";
  }
  return "";
}

std::string WhyNot(const sim::ScheduleContext& context, const content::Entry& entry,
                   const content::Date& date) {
  const std::string season = WhyNot(context, content::Condition{.seasons = entry.seasons}, date);
  return season.empty() ? WhyNot(context, entry.when, date) : season;
}

std::string WhyNot(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task) {
  const sim::ScheduleContext& context = planner.context();
  const content::Marker& marker =
      context.world().markers[planner.MarkerOf(plan.places.front(), task.routine)];
  const sim::Act& act = *plan.act;
  switch (planner.ObstacleTo(plan, task)) {
    case sim::Obstacle::kNone:
      break;
    case sim::Obstacle::kWhen:
      return WhyNot(context, plan.when, task.date);
    case sim::Obstacle::kClosed:
      return absl::StrCat(plan.places.size() > 1 ? "every stop is closed, and " : "", marker.id,
                          " is closed since ", WhyNot(context, marker.when, task.date));
    case sim::Obstacle::kNoWay:
      return "there is no way between its home and " + marker.id;
    case sim::Obstacle::kCutOff:
      return WhyCutOff(planner, plan, task);
    case sim::Obstacle::kNoAnimal:
      return absl::StrCat(marker.id, " has no ",
                          act.animals.empty() ? "animal" : absl::StrJoin(act.animals, " or "));
    case sim::Obstacle::kNoPartner:
      return absl::StrCat(act.with.size() > 1 ? "none of " : "", absl::StrJoin(act.with, ", "),
                          act.with.size() > 1 ? " is" : " is not", " timetabled at ", marker.id,
                          " during this entry");
  }
  return "";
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
