#include "content/link/link_plan.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "base/sorted_set.h"
#include "base/spelling.h"
#include "content/link/plan_fields.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

using NameKind = LinkContext::Kind;

constexpr Offset kBehindLeader{.x = -1000};
constexpr GameDuration kUsualShortestWait = std::chrono::minutes(1);
constexpr GameDuration kUsualLongestWait = std::chrono::minutes(3);

std::vector<FlagIndex> ResolveFlags(const std::vector<Name>& names, LinkContext& context) {
  std::vector<FlagIndex> flags;
  for (const Name& name : names) {
    if (const auto flag = context.Resolve(NameKind::kFlag, name)) flags.push_back(*flag);
  }
  return base::SortedSet(std::move(flags));
}

std::vector<int> LinkDays(const std::vector<DayDraft>& days, LinkContext& context) {
  const std::optional<int> last = context.DaysPerSeason();
  std::vector<int> numbers;
  for (const auto& [day, where] : days) {
    numbers.push_back(day);
    if (!last || (day >= 1 && day <= *last)) continue;
    context.Refuse(
        where, {absl::StrFormat(R"(there is no day %d, as "days_per_season" is %d)", day, *last),
                absl::StrCat("must be from 1 to ", *last)});
  }
  return base::SortedSet(std::move(numbers));
}

void CheckForContradictions(const ConditionDraft& when, LinkContext& context) {
  if (when.not_flags.empty()) return;
  const std::vector<std::string> wanted = base::SortedSet(TextsOf(when.flags));
  for (const auto& [flag, where] : when.not_flags) {
    if (!std::ranges::binary_search(wanted, flag)) continue;
    context.Refuse(where,
                   {.in_content = absl::StrFormat(R"(flag %s is in both "flags" and "not_flags", )"
                                                  "so this condition can never hold",
                                                  base::Quoted(flag)),
                    .in_request = "can never hold, as a flag is in both flags and not_flags",
                    .of_parent = true});
  }
}

void CheckReach(const Place& place, const Name& name, const World& world, LinkContext& context) {
  if (!place.marker) return;
  const int64_t furthest = MaxCoordinateOf(world.markers[*place.marker].at, place);
  if (furthest <= base::kMaxCoordinate) return;
  context.Refuse(
      name.where,
      {.in_content = absl::StrFormat("with its offset and radius this place reaches %d mm from "
                                     "the origin, and the limit is %d",
                                     furthest, base::kMaxCoordinate),
       .in_request = "must be within 500 km of the origin, with its offset and radius",
       .of_parent = true});
}

// Each is drawn as often as any other, so one that is there twice is a slip.
void RefuseRepeatedPlaces(const PlanDraft& draft, LinkContext& context) {
  if (draft.places.size() > kMaxStops) return;
  const auto parts = [](const PlaceDraft& each) {
    const auto& [marker, offset, radius, facing] = each.place;
    return std::tuple(each.marker.value_or(Name()).text, offset.x, offset.y, offset.z, radius,
                      facing);
  };
  for (auto place = draft.places.begin(); place != draft.places.end(); ++place) {
    const std::optional<Name>& marker = place->marker;
    if (!marker || place->unreadable) continue;
    if (std::ranges::find(draft.places.begin(), place, parts(*place), parts) == place) continue;
    context.Refuse(marker->where, {.in_content = absl::StrFormat(
                                       R"(%s is already in "any_of"; to favour a place, )"
                                       R"(give it a plan of its own with a "chance")",
                                       base::Quoted(marker->text)),
                                   .in_request = "is already in any_of",
                                   .of_parent = true});
  }
}

Place LinkOffsetFromLeader(const PlanDraft& draft, LinkContext& context) {
  Place place{.offset = kBehindLeader, .radius = draft.radius ? draft.radius->value : 0};
  if (!draft.offset) return place;
  place.offset = draft.offset->value;
  const auto is_far = [](int64_t mm) { return std::abs(mm) > kMaxFollowOffsetMm; };
  if (is_far(place.offset.x) || is_far(place.offset.y) || is_far(place.offset.z)) {
    const std::string limit =
        absl::StrFormat("at most %d m from its leader along each axis", kMaxFollowOffsetMm / 1000);
    context.Refuse(draft.offset->where, {"a follower may keep " + limit, "must be " + limit});
  }
  return place;
}

Waits LinkWanderersWaits(const PlanDraft& draft, LinkContext& context) {
  Waits waits{.shortest = draft.wait ? draft.wait->value : kUsualShortestWait,
              .longest = draft.wait ? draft.wait->value : kUsualLongestWait};
  if (!draft.longest_wait) return waits;
  waits.longest = draft.longest_wait->value;
  if (waits.longest >= waits.shortest) return waits;
  context.Refuse(
      draft.longest_wait->where,
      {R"("wait_minutes" must be [least, most]; swap the two)", "must be at least wait_ms"});
  return waits;
}

// A plan that names only a room.
void AddPlaceOfRoom(const Room& room, const Name& name, const World& world,
                    std::vector<Place>& places, LinkContext& context) {
  const std::optional<Place> place = context.room_places.Of(room, world);
  if (!place || !place->marker) {
    return context.Refuse(
        name.where,
        {absl::StrFormat(R"(no marker leads into room %s; put one in it)", base::Quoted(room.id)),
         "has no marker that leads into it"});
  }
  // A shard refuses a marker of another zone.
  context.Resolve(NameKind::kMarker, {world.markers[*place->marker].id, name.where});
  CheckReach(*place, name, world, context);
  places.push_back(*place);
}

void KeepToRoom(const Room& room, const Name& marker, const World& world, Place& place,
                LinkContext& context) {
  if (!place.marker) return;
  const Point& at = world.markers[*place.marker].at;
  if (MaxCoordinateOf(at, place) > base::kMaxCoordinate) return;  // LinkPlace has reported it.
  const Point middle{at.x + place.offset.x, at.y + place.offset.y, at.z + place.offset.z, at.space};
  if (world.rooms.At(middle) != &room) {
    return context.Refuse(
        marker.where,
        {.in_content = absl::StrFormat(R"(this place is not in room %s; name one that is, or )"
                                       R"(leave out either "place" or "room")",
                                       base::Quoted(room.id)),
         .in_request = "is not in room " + base::Quoted(room.id),
         .of_parent = true});
  }
  if (place.radius == 0) place.radius = RadiusToCover(room, middle);
  CheckReach(place, marker, world, context);
}

void LinkRoom(const PlanDraft& draft, const Name& name, const World& world,
              std::vector<Place>& places, LinkContext& context) {
  const std::optional<uint32_t> index = context.Resolve(NameKind::kRoom, name);
  if (!index || !context.is_map_sound || draft.places_unreadable) return;
  const Room& room = world.rooms.all()[*index];
  if (draft.places.empty()) return AddPlaceOfRoom(room, name, world, places, context);
  for (size_t i = 0; i < draft.places.size(); ++i) {
    const std::optional<Name>& marker = draft.places[i].marker;
    if (marker) KeepToRoom(room, *marker, world, places[i], context);
  }
}

void RequireRadius(const PlanDraft& draft, LinkContext& context) {
  if (draft.radius) return;  // It is in the wrong place, which has been reported.
  for (const PlaceDraft& place : draft.places) {
    if (!place.marker || place.unreadable || place.place.radius > 0) continue;
    context.Refuse(
        place.marker->where,
        {.in_content = absl::StrFormat(R"(a wanderer needs an area: give this place a radius, as )"
                                       R"(in {"marker": %s, "radius_m": 5}, or the plan a "room")",
                                       base::Quoted(place.marker->text)),
         .in_request = "needs a radius_mm above 0 for a wanderer, unless the plan has a room",
         .of_parent = true});
  }
}

void LinkWanderersArea(const PlanDraft& draft, const World& world, std::vector<Place>& places,
                       LinkContext& context) {
  if (draft.room) {
    LinkRoom(draft, *draft.room, world, places, context);
  } else if (!draft.places_unreadable) {
    RequireRadius(draft, context);
  }
}

std::vector<GameDuration> StopWaitsOf(const PlanDraft& patrol) {
  const GameDuration usual = patrol.wait ? patrol.wait->value : GameDuration(0);
  std::vector<GameDuration> waits;
  waits.reserve(patrol.places.size());
  for (const PlaceDraft& stop : patrol.places)
    waits.push_back(stop.wait ? stop.wait->value : usual);
  return waits;
}

}  // namespace

std::optional<Choices> LinkChoices(NameKind kind, const std::vector<Name>& names,
                                   LinkContext& context) {
  Choices choices = 0;
  bool all_known = true;
  for (const Name& name : names) {
    const std::optional<uint32_t> choice = context.Resolve(kind, name);
    if (choice) choices |= Choices{1} << *choice;
    all_known = all_known && choice;
  }
  if (!all_known) return std::nullopt;
  return choices;
}

Condition LinkCondition(const ConditionDraft& when, LinkContext& context) {
  Condition condition{
      .seasons = LinkChoices(NameKind::kSeason, when.seasons, context).value_or(0),
      .weekdays = LinkChoices(NameKind::kWeekday, when.weekdays, context).value_or(0),
      .days = LinkDays(when.days, context),
      .flags = ResolveFlags(when.flags, context),
      .not_flags = ResolveFlags(when.not_flags, context),
      .chance = {.millionths = when.chance.millionths},
  };
  CheckForContradictions(when, context);
  return condition;
}

Place LinkPlace(const PlaceDraft& draft, const World& world, LinkContext& context) {
  Place place = draft.place;
  if (!draft.marker) return place;
  place.marker = context.Resolve(NameKind::kMarker, *draft.marker);
  CheckReach(place, *draft.marker, world, context);
  return place;
}

Plan LinkPlan(const PlanDraft& draft, const World& world, LinkContext& context) {
  const Mode mode = draft.act.mode;
  Plan plan{.act = draft.act, .when = LinkCondition(draft.when, context)};
  CheckFieldsOfMode(draft, context);
  if (mode == Mode::kFollow) {
    plan.places = {LinkOffsetFromLeader(draft, context)};
    return plan;
  }
  std::vector<Place> places;
  places.reserve(draft.places.size());
  for (const PlaceDraft& place : draft.places) places.push_back(LinkPlace(place, world, context));
  if (draft.any_of && mode != Mode::kPatrol) RefuseRepeatedPlaces(draft, context);
  if (mode == Mode::kPatrol) plan.waits = Waits{.at_stops = StopWaitsOf(draft)};
  if (mode == Mode::kWander) {
    plan.waits = LinkWanderersWaits(draft, context);
    LinkWanderersArea(draft, world, places, context);
  }
  if (places.empty()) places.emplace_back();  // The NPC's home.
  plan.places = places;
  return plan;
}

Draw LineOfPlan(Draw owner, const PlanDraft& plan) {
  const std::optional<Name>& place = plan.places.empty() ? plan.room : plan.places.front().marker;
  return owner.With(kModeNames[static_cast<size_t>(plan.act.mode)])
      .With(place ? place->text : *plan.act.leader);
}

}  // namespace belfry::content
