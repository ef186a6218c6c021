#include "content/level/tiles/door_conditions.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "content/link/weekdays.h"

namespace belfry::content {
namespace {

void AddFlags(std::vector<Name>& flags, const std::vector<Name>& more) {
  for (const Name& flag : more) {
    if (std::ranges::count(flags, flag.text, &Name::text) == 0) flags.push_back(flag);
  }
}

// Returns false if both are given and they differ.
template <typename Item, typename Key>
bool AddChoices(std::vector<Item>& choices, const std::vector<Item>& other, Key key) {
  if (choices.empty()) choices = other;
  return other.empty() || std::ranges::is_permutation(choices, other, {}, key, key);
}

// Returns false if both are given and they differ. Two ends with the same chance are drawn as one.
bool AddChance(ChanceDraft& chance, const ChanceDraft& other) {
  if (other.is_certain()) return true;
  if (!chance.is_certain() && chance.millionths != other.millionths) return false;
  if (chance.is_certain() || chance.doorway.empty() || other.doorway < chance.doorway) {
    chance = other;
  }
  return true;
}

// The doors of `draft`, by the id of each end.
std::multimap<std::string, RoadDraft*> DoorsByEnd(Draft& draft) {
  std::multimap<std::string, RoadDraft*> doors;
  for (RoadDraft& road : draft.roads) {
    if (!road.road.door || !road.from || !road.to) continue;
    doors.emplace(road.from->text, &road);
    doors.emplace(road.to->text, &road);
  }
  return doors;
}

std::string WeekdayKey(const Name& weekday) {
  return SpellWeekday(weekday.text, {"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
}

// Narrows `when` to the times at which `other` holds too. `where` is the end that has `other`.
void AddCondition(ConditionDraft& when, const ConditionDraft& other, Location where,
                  Report& report) {
  AddFlags(when.flags, other.flags);
  AddFlags(when.not_flags, other.not_flags);
  const auto require = [&](bool agrees, const char* part) {
    if (agrees) return;
    report.Add(where, absl::StrFormat(R"(the two ends of this door have different "%s"; keep one )"
                                      R"(list, or make each end "one_way")",
                                      part));
  };
  require(AddChoices(when.seasons, other.seasons, &Name::text), "seasons");
  require(AddChoices(when.weekdays, other.weekdays, WeekdayKey), "weekdays");
  require(AddChoices(when.days, other.days, &DayDraft::day), "days");
  if (!AddChance(when.chance, other.chance)) {
    report.Add(where, R"(the two ends of this door have a different "chance"; keep one, or make )"
                      R"(each end "one_way")");
  }
}

using MarkersByPoint = std::map<std::tuple<std::string, int32_t, int32_t>, std::string>;

// The ids of its own marker, and of the generated ones within half a tile.
std::vector<std::string> MarkersAt(const ConditionalEnd& end, const MarkersByPoint& generated) {
  const int32_t half = end.tile_mm / 2;
  std::vector<std::string> ids = {end.id};
  const auto last = generated.upper_bound({end.space, end.at.x + half, end.at.y + half});
  for (auto each = generated.lower_bound({end.space, end.at.x - half, end.at.y - half});
       each != last; ++each) {
    if (std::abs(std::get<2>(each->first) - end.at.y) <= half) ids.push_back(each->second);
  }
  return ids;
}

}  // namespace

void ApplyDoorConditions(const std::vector<ConditionalEnd>& ends, bool has_all_doors, Draft& draft,
                         Report& report) {
  if (ends.empty()) return;
  const std::multimap<std::string, RoadDraft*> by_end = DoorsByEnd(draft);
  MarkersByPoint generated;
  for (const MarkerDraft& marker : draft.markers) {
    if (!marker.is_generated()) continue;
    generated[{marker.space.value_or(""), marker.at.x, marker.at.y}] = marker.id.text;
  }
  for (const ConditionalEnd& door : ends) {
    bool is_used = false;
    for (const std::string& id : MarkersAt(door, generated)) {
      for (auto [found, last] = by_end.equal_range(id); found != last; ++found) {
        AddCondition(found->second->when, door.when, door.where, report);
        is_used = true;
      }
    }
    if (is_used || !has_all_doors) continue;
    report.Add(door.where,
               R"(this door has a condition but no "to", and no door leads to it, so it stops )"
               R"(nobody; to close the ground under it, give it the class "gate")");
  }
}

}  // namespace belfry::content
