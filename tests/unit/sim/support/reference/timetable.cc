#include "unit/sim/support/reference/timetable.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "content/model/person.h"
#include "unit/sim/support/reference/walker.h"

namespace belfry::reference {
namespace {

// An entry as it is written, on a day on which all of its `when` but the chance holds.
struct Line {
  const content::Entry* entry = nullptr;
  content::Date date;
  int64_t start = 0;
  int64_t until = kNever;
};

// What one NPC's timetable is made of.
struct Inputs {
  const content::World& world;
  size_t npc;
  const std::vector<bool>& flags;
  const Oracle& oracle;

  const content::Character& character() const { return world.npcs[npc]; }
  const content::Routine& routine() const { return world.routines[character().routine]; }
  uint32_t seed() const { return content::Person(character()).seed(); }
  MarkerIndex home() const { return character().home.value_or(0); }

  int64_t TimeBetween(const Spot& from, const Spot& to) const {
    return WalkingTime(*character().traits, from, from.point, to);
  }
};

std::vector<Line> LinesOf(const Inputs& in) {
  std::vector<Line> lines;
  for (int64_t day = -Timetable::kDays - 3; day <= Timetable::kDays + 2; ++day) {
    const content::Date date = in.world.calendar.DateOf(base::FromMillis(day * kDay));
    for (const content::Entry& entry : in.routine().entries) {
      if (!entry.when->HoldsButForChance(date, in.flags)) continue;
      lines.push_back({&entry, date, day * kDay + entry.start.count(),
                       entry.until ? day * kDay + entry.until->count() : kNever});
    }
  }
  return lines;
}

int64_t VariedStart(const Inputs& in, const Line& before, const Line& line, const Line& after) {
  const int64_t most = line.entry->vary.count() / 1000;
  const content::Draw draw = content::Draw(in.world.seed)
                                 .With(in.routine().id)
                                 .With(line.entry->start.count())
                                 .With(in.seed())
                                 .With(line.date.number);
  int64_t start = line.start + 1000 * draw.Between(-most, most);
  if (start == line.start) return start;
  start = std::max(start, line.start - (line.start - before.start) / 2 + 1);
  if (before.until <= line.start) start = std::max(start, before.until);
  return std::min(start, line.start + (std::min(after.start, line.until) - line.start) / 2);
}

std::vector<const content::Place*> PlacesAsDrawn(const Inputs& in, const content::Plan& plan,
                                                 const content::Date& date) {
  std::vector<const content::Place*> places;
  places.reserve(plan.places.size());
  for (const content::Place& place : plan.places) places.push_back(&place);
  if (!plan.has_alternatives()) return places;
  const content::Draw draw = content::Draw(in.world.seed).With(date.number).With(in.seed());
  std::ranges::sort(places, {}, [&](const content::Place* place) {
    return draw.With(in.world.markers[place->marker.value_or(in.home())].id)
        .With(place->offset.x)
        .With(place->offset.y)
        .With(place->radius);
  });
  return places;
}

// Unset if the place is closed.
std::optional<Option> OptionAt(const Inputs& in, const content::Plan& plan,
                               const content::Place& place, const content::Date& date) {
  const Mode mode = plan.act->mode;
  const MarkerIndex index = place.marker.value_or(in.home());
  const content::Marker& marker = in.world.markers[index];
  const bool is_own_home =
      index == in.home() && (mode == Mode::kHome || mode == Mode::kSleep || mode == Mode::kAway);
  if (!is_own_home && !marker.when.Holds(date, in.flags)) return std::nullopt;
  for (const content::Seat& seat : marker.seats) {
    if (seat.IsFor(mode)) return Option{&plan, &place, {index, seat.at}, /*needs_seat=*/true};
  }
  const Point at{marker.at.x + place.offset.x, marker.at.y + place.offset.y,
                 marker.at.z + place.offset.z};
  return Option{
      &plan, &place, {index, mode == Mode::kWander ? in.oracle.OwnSpot(in.npc, index, place) : at}};
}

// `stops` are the plan's open places.
Option PatrolOption(const Inputs& in, const std::vector<Option>& stops, int64_t start) {
  Patrol patrol;
  for (size_t i = 0; i < stops.size(); ++i) {
    const content::Plan& plan = *stops[i].plan;
    patrol.stops.push_back({stops[i].spot, start + patrol.round});
    patrol.waits.push_back(plan.waits->at_stops[stops[i].place - plan.places.data()].count());
    patrol.round +=
        patrol.waits.back() + in.TimeBetween(stops[i].spot, stops[(i + 1) % stops.size()].spot);
  }
  Option option = stops.front();
  option.patrol = patrol;
  return option;
}

std::vector<Option> OptionsOf(const Inputs& in, const Line& line, int64_t start) {
  static const content::Plan going_home{.act = {}};
  std::vector<Option> options;
  for (const content::Plan& plan : line.entry->plans) {
    if (!plan.when->Holds(line.date, in.flags, in.seed())) continue;
    if (plan.act->mode == Mode::kFollow) {
      options.push_back({&plan, &plan.places.front()});
      continue;
    }
    std::vector<Option> open;
    for (const content::Place* place : PlacesAsDrawn(in, plan, line.date)) {
      if (const auto option = OptionAt(in, plan, *place, line.date)) open.push_back(*option);
    }
    if (plan.act->mode == Mode::kPatrol && !open.empty()) open = {PatrolOption(in, open, start)};
    options.insert(options.end(), open.begin(), open.end());
  }
  options.push_back({&going_home, nullptr, {in.home(), in.world.markers[in.home()].at}});
  return options;
}

void SetLastStop(const Inputs& in, const DatedEntry& entry, const DatedEntry& next,
                 Patrol& patrol) {
  const int64_t count = std::ssize(patrol.stops);
  if (count == 1 || patrol.round < count * 1000) return;
  for (int64_t i = 0; i < count; ++i) {
    const Stop& stop = patrol.stops[i];
    const int64_t latest = entry.until != kNever
                               ? entry.until
                               : next.start - in.TimeBetween(stop.spot, next.options[0].spot);
    if (latest < stop.start) continue;
    patrol.last = std::max(patrol.last, i + (latest - stop.start) / patrol.round * count);
  }
}

void Connect(const Inputs& in, DatedEntry& entry, DatedEntry& next) {
  if (entry.until > next.start) entry.until = kNever;
  for (Option& option : entry.options) {
    if (option.patrol) SetLastStop(in, entry, next, *option.patrol);
  }
  const Option& first = entry.options.front();
  const Stop last =
      first.patrol ? first.patrol->Numbered(first.patrol->last) : Stop{first.spot, entry.start};
  const int64_t in_time = next.start - in.TimeBetween(last.spot, next.options[0].spot);
  entry.leave = entry.until != kNever ? entry.until : std::max(in_time, last.start);
  next.set_off = entry.leave;
  next.until_before = entry.until;
}

}  // namespace

Stop Patrol::Numbered(int64_t number) const {
  const Stop& stop = stops[number % std::ssize(stops)];
  return {stop.spot, stop.start + number / std::ssize(stops) * round};
}

Stop Patrol::At(int64_t time, bool due) const {
  if (last == 0) return stops.front();
  const int64_t count = std::ssize(stops);
  int64_t number = std::min(last, std::max<int64_t>(0, (time - stops[0].start) / round) * count);
  while (number < last && Numbered(number + 1).start <= time) ++number;
  if (due && number < last && Numbered(number).start + waits[number % count] <= time) ++number;
  return Numbered(number);
}

Timetable::Timetable(const content::World& world, size_t npc, const std::vector<bool>& flags,
                     const Oracle& oracle) {
  const Inputs in{world, npc, flags, oracle};
  const std::vector<Line> lines = LinesOf(in);
  for (size_t i = 1; i + 1 < lines.size(); ++i) {
    const Line& line = lines[i];
    if (!line.entry->when->chance.Holds(line.date, in.seed())) continue;
    const int64_t start = VariedStart(in, lines[i - 1], line, lines[i + 1]);
    entries_.push_back({.options = OptionsOf(in, line, start),
                        .start = start,
                        .until = line.until,
                        .set_off = start,
                        .varied = start != line.start});
  }
  for (size_t i = 1; i < entries_.size(); ++i) Connect(in, entries_[i - 1], entries_[i]);
}

const DatedEntry& Timetable::Last(int64_t DatedEntry::* field, int64_t time) const {
  const auto after = std::ranges::upper_bound(entries_, time, {}, field);
  if (after == entries_.begin() || after == entries_.end()) {
    throw std::out_of_range("the clock has left the model's days");
  }
  return *(after - 1);
}

}  // namespace belfry::reference
