#include "content/link/link_plan.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <utility>

#include "base/sorted_set.h"
#include "base/spelling.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

using NameKind = LinkContext::Kind;

std::vector<FlagIndex> LinkFlags(const std::vector<Name>& names, LinkContext& context) {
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

void CheckStopCount(const PlanDraft& patrol, LinkContext& context) {
  const size_t count = patrol.places.size();
  if (count >= 2 && count <= kMaxStops) return;
  const std::string given = count == 0 ? "an empty list" : absl::StrCat("a list of ", count);
  const bool left_out = patrol.places_where == patrol.where;
  context.Refuse(patrol.places_where,
                 {left_out ? R"(this plan needs "places")"
                           : absl::StrFormat(R"("places" must be a list of 2 to %d, not %s)",
                                             kMaxStops, given),
                  absl::StrCat("must be from 2 to ", kMaxStops, " stops for a patrol")});
}

// A patrol has stops. Any other plan has one place, which `home` and `sleep` may leave out.
void CheckPlaceCount(const PlanDraft& plan, LinkContext& context) {
  const Mode mode = plan.act.mode;
  if (mode == Mode::kPatrol) return CheckStopCount(plan, context);
  if (plan.places.size() > 1) {
    context.Refuse(plan.places_where, {R"(only the mode "patrol" takes "places")",
                                       "must be only one, except for a patrol"});
  } else if (plan.places.empty() && mode != Mode::kHome && mode != Mode::kSleep) {
    context.Refuse(plan.places_where,
                   {R"(this plan needs "place")", "must name a place, except for home and sleep"});
  }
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
      .flags = LinkFlags(when.flags, context),
      .not_flags = LinkFlags(when.not_flags, context),
  };
  CheckForContradictions(when, context);
  return condition;
}

Place LinkPlace(const PlaceDraft& draft, const World& world, LinkContext& context) {
  Place place = draft.place;
  if (!draft.marker) return place;
  place.marker = context.Resolve(NameKind::kMarker, *draft.marker);
  if (!place.marker) return place;
  const int64_t furthest = MaxCoordinateOf(world.markers[*place.marker].at, place);
  if (furthest <= base::kMaxCoordinate) return place;
  context.Refuse(
      draft.marker->where,
      {.in_content = absl::StrFormat("with its offset and radius this place reaches %d mm from "
                                     "the origin, and the limit is %d",
                                     furthest, base::kMaxCoordinate),
       .in_request = "must be within 500 km of the origin, with its offset and radius",
       .of_parent = true});
  return place;
}

Plan LinkPlan(const PlanDraft& draft, std::shared_ptr<const Act> act, const World& world,
              LinkContext& context) {
  Plan plan{.act = std::move(act), .when = LinkCondition(draft.when, context)};
  if (draft.wait_where && draft.act.mode != Mode::kPatrol) {
    context.Refuse(*draft.wait_where,
                   {R"(only the mode "patrol" takes "wait_minutes")", "is only for a patrol"});
  }
  if (!draft.places_unreadable) CheckPlaceCount(draft, context);
  for (const PlaceDraft& place : draft.places)
    plan.places.push_back(LinkPlace(place, world, context));
  if (draft.act.mode == Mode::kPatrol) plan.stop_waits.assign(plan.places.size(), draft.wait);
  if (plan.places.empty()) plan.places.emplace_back();  // The NPC's home.
  return plan;
}

}  // namespace belfry::content
