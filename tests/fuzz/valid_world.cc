#include "fuzz/valid_world.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <set>

#include "content/model/limits.h"
#include "content/model/person.h"
#include "fuzz/properties.h"

namespace belfry::fuzz {
namespace {

using content::World;

// The loader never lists a crowd's members, and a few bytes can ask for millions.
constexpr size_t kMostPeopleListed = 200;

template <typename Record>
void CheckIds(const std::vector<Record>& records) {
  Require(std::ranges::adjacent_find(records, std::greater_equal(), &Record::id) == records.end(),
          "ids differ and are in order");
  for (const Record& record : records) {
    Require(!record.id.empty() && IsPrintable(record.id), "an id is printable", record.id);
  }
}

void CheckData(const std::string& data) {
  if (data.empty()) return;
  const auto again = content::ToData(data);
  const auto* text = std::get_if<std::string>(&again);
  Require(text != nullptr && *text == data, "data is compact JSON", data);
}

void CheckPoint(const base::Point& point, const World& world) {
  Require(
      std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <= base::kMaxCoordinate &&
          point.space < world.spaces.size(),
      "a point is on the map");
}

void CheckCondition(const content::Condition& when, const World& world) {
  const content::Calendar& calendar = world.calendar;
  Require(when.chance.millionths <= content::Chance::kCertain, "a chance is at most 1");
  Require(uint64_t{when.seasons} >> calendar.seasons.size() == 0 &&
              uint64_t{when.weekdays} >> calendar.weekdays.size() == 0,
          "a condition's seasons and weekdays exist");
  for (const int day : when.days) {
    Require(day >= 1 && day <= calendar.days_per_season, "a condition's days exist");
  }
  for (const auto* flags : {&when.flags, &when.not_flags}) {
    for (const content::FlagIndex flag : *flags) {
      Require(flag < world.flags.size(), "a condition's flags exist");
    }
  }
}

const content::Marker& MarkerAt(content::MarkerIndex index, const World& world) {
  Require(index < world.markers.size(), "a marker that is referred to exists");
  return world.markers[index];
}

const content::Routine& RoutineAt(content::RoutineIndex index, const World& world) {
  Require(index < world.routines.size(), "a routine that is referred to exists");
  return world.routines[index];
}

void CheckMap(const World& world) {
  for (const content::Marker& marker : world.markers) {
    CheckPoint(marker.at, world);
    for (const content::Seat& seat : marker.seats) CheckPoint(seat.at, world);
    Require(marker.facing >= 0 && marker.facing < 360, "a facing is from 0 to 359", marker.id);
    CheckCondition(marker.when, world);
    CheckData(marker.data);
  }
  for (const content::Road& road : world.roads) {
    const bool in_one_space =
        MarkerAt(road.from, world).at.space == MarkerAt(road.to, world).at.space;
    Require(road.from != road.to, "a road joins two markers");
    Require(road.door ? road.via.empty() : in_one_space, "only a door, with no bend, joins spaces");
    for (const base::Point& bend : road.via) CheckPoint(bend, world);
  }
  for (const content::Room& room : world.rooms.all()) {
    const auto floor = room.height.value_or(content::Storey()).low;
    for (const auto [x, y] : room.outline) {
      const base::Point corner{x, y, floor, room.space};
      CheckPoint(corner, world);
      Require(world.rooms.At(corner) != nullptr, "a room's corner is indoors", room.id);
    }
  }
}

void CheckFlags(const World& world) {
  Require(std::ranges::adjacent_find(world.flags, std::greater_equal()) == world.flags.end() &&
              world.flag_sources.size() == world.flags.size(),
          "flags differ, are in order and have sources");
  for (const content::FlagSchedule& schedule : world.flag_schedules) {
    Require(world.ScheduleOf(schedule.flag) == &schedule, "a schedule is found by its flag");
    Require(schedule.from < base::kDay && schedule.until > schedule.from &&
                schedule.until <= schedule.from + base::kDay,
            "a flag is on for at most a day");
    CheckCondition(schedule.when, world);
    for (const auto* flags : {&schedule.when.flags, &schedule.when.not_flags}) {
      for (const content::FlagIndex flag : *flags) {
        Require(world.ScheduleOf(flag) == nullptr, "a schedule names no flag that has one");
      }
    }
  }
}

void CheckFieldsOfPlan(const content::Plan& plan) {
  using content::Mode;
  const Mode mode = plan.act->mode;
  const size_t count = plan.places.size();
  Require(count >= (mode == Mode::kPatrol ? 2U : 1U) && count <= content::kMaxStops,
          "a plan has a place, and a patrol several");
  Require(plan.waits->at_stops.size() == (mode == Mode::kPatrol ? count : 0),
          "each stop has a wait");
  Require(plan.act->leader.empty() == (mode != Mode::kFollow), "only a follower has a leader");
  Require(mode != Mode::kFollow || (count == 1 && !plan.places.front().marker),
          "a follower has no marker");
  Require(plan.waits->shortest <= plan.waits->longest, "a wanderer's waits are in order");
  const auto is_area = [](const content::Place& place) { return place.marker && place.radius > 0; };
  Require(mode != Mode::kWander || std::ranges::all_of(plan.places, is_area),
          "a wanderer has an area");
}

void CheckPlan(const content::Plan& plan, const World& world) {
  CheckFieldsOfPlan(plan);
  for (const content::Place& place : plan.places) {
    if (!place.marker) continue;
    Require(MaxCoordinateOf(MarkerAt(*place.marker, world).at, place) <= base::kMaxCoordinate,
            "every spot is on the map");
  }
  CheckCondition(plan.when, world);
  CheckData(plan.act->data);
}

void CheckRoutine(const content::Routine& routine, const World& world) {
  Require(std::ranges::is_sorted(routine.entries, std::less(), &content::Entry::start),
          "entries are in order of start", routine.id);
  for (int season = 0; season < std::ssize(world.calendar.seasons); ++season) {
    const auto always_holds = [&](const content::Entry& entry) {
      return entry.when.empty() && content::Allows(entry.seasons, season);
    };
    Require(std::ranges::any_of(routine.entries, always_holds),
            "each season has an entry with no condition", routine.id);
  }
  for (const content::Entry& entry : routine.entries) {
    Require(!entry.plans.empty(), "an entry has a plan", routine.id);
    const base::GameDuration stay = entry.until.value_or(entry.start + base::kDay) - entry.start;
    Require(entry.start < std::chrono::hours(30) && stay.count() > 0 && stay <= base::kDay,
            "an entry starts by 29:59, and its until is within a day", routine.id);
    CheckCondition(entry.when, world);
    for (const content::Plan& plan : entry.plans) CheckPlan(plan, world);
  }
}

void AddRegions(const content::Routine& routine, const World& world, std::set<uint32_t>& regions) {
  for (const content::Entry& entry : routine.entries) {
    for (const content::Plan& plan : entry.plans) {
      for (const content::Place& place : plan.places) {
        if (place.marker) regions.insert(MarkerAt(*place.marker, world).region);
      }
    }
  }
}

void CheckPerson(const content::Person& person, const World& world) {
  const std::string id = person.id();
  Require(FindPerson(world, id).has_value(), "an NPC is found by its id", id);
  const content::Routine& usual = RoutineAt(person.routine(), world);
  Require(person.home() || usual.home, "an NPC has a home", id);

  std::set<uint32_t> regions;
  const auto follow = [&](const content::Routine& routine) {
    const auto home = person.home() ? person.home() : routine.home;
    if (home) regions.insert(MarkerAt(*home, world).region);
    AddRegions(routine, world, regions);
  };
  follow(usual);
  for (const content::Variant& variant : person.traits().variants) {
    CheckCondition(variant.when, world);
    follow(RoutineAt(variant.routine, world));
  }
  Require(regions.size() == 1, "an NPC has a way to everywhere that it goes", id);
}

void CheckPeople(const World& world) {
  const size_t population = PopulationOf(world);
  Require(population - world.npcs.size() <= content::kMaxPopulation, "crowds keep to their limit");
  if (population > kMostPeopleListed) return;
  const std::vector<content::Person> people = PeopleOf(world);
  Require(people.size() == population, "everyone is listed");
  Require(std::ranges::adjacent_find(people, std::greater_equal(), &content::Person::id) ==
              people.end(),
          "NPCs' ids differ and are in order");
  for (const content::Person& person : people) CheckPerson(person, world);
}

}  // namespace

void CheckWorld(const World& world) {
  Require(!world.calendar.seasons.empty() && !world.calendar.weekdays.empty() &&
              world.calendar.days_per_season > 0,
          "the calendar has days");
  Require(world.rate >= base::kMinRate && world.rate <= base::kMaxRate &&
              std::chrono::abs(world.start.time_since_epoch()) <= base::kTimeLimit,
          "the clock is within its limits");
  CheckData(world.data);
  CheckIds(world.markers);
  CheckIds(world.routines);
  CheckIds(world.npcs);
  CheckIds(world.crowds);
  CheckIds(world.interactions);
  CheckFlags(world);
  CheckMap(world);
  for (const content::Routine& routine : world.routines) CheckRoutine(routine, world);
  CheckPeople(world);
}

}  // namespace belfry::fuzz
