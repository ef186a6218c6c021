#include "content/json/read_plan.h"

#include "content/json/fields.h"
#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

constexpr auto kModes = std::span(kModeNames).first<static_cast<size_t>(Mode::kDefend)>();

PlaceDraft ReadPlace(const Value& place) {
  if (place.is_text()) return {.marker = ReadReference(place)};
  if (!place.is_object()) {
    place.MustBe(R"(a marker's id, or an object with a "marker")");
    return {};
  }
  const Fields fields(place, "place", {"marker", "offset_mm", "radius_mm", "facing_deg", "data"});
  fields["data"].AsData();  // Only checked: it is for the studio's own tools.
  const int64_t radius = fields["radius_mm"].AsLength(0, base::kMaxCoordinate).value_or(0);
  fields["radius_mm"].AskIfMetres(Measure::kRadius);
  return {.marker = ReadReference(fields.Required("marker")),
          .place = {.offset = ReadOffset(fields["offset_mm"]),
                    .radius = static_cast<int32_t>(radius),
                    .facing = fields["facing_deg"].AsFacing()}};
}

// A patrol spells them as a list of "places", and any other plan as one "place".
void ReadPlaces(const Fields& fields, PlanDraft& plan) {
  const Value one = fields["place"];
  const Value list = fields["places"];
  plan.places_where = plan.where;
  if (plan.act.mode == Mode::kPatrol) {
    if (one.present()) one.ErrorAtName(R"(a patrol takes a list of "places", not a "place")");
    for (const Value& stop : list.AsList()) plan.places.push_back(ReadPlace(stop));
    if (list.present()) plan.places_where = list.location();
    plan.places_unreadable = !list.is_list() && (one.present() || !fields.LeftOut("places"));
    return;
  }
  const bool has_list = list.present() && !list.IsNothing();
  if (has_list) list.ErrorAtName(R"(only the mode "patrol" takes "places")");
  if (one.present()) plan.places.push_back(ReadPlace(one));
  plan.places_unreadable = has_list || (!one.present() && !fields.LeftOut("place"));
}

// On a plan that takes no wait, the linker's error is the useful one, so the value is not read.
void ReadWait(const Value& minutes, PlanDraft& plan) {
  if (minutes.present() && !minutes.IsNothing()) plan.wait_where = minutes.name_location();
  if (plan.act.mode == Mode::kPatrol)
    plan.wait = minutes.AsDuration(0, kMaxWait).value_or(GameDuration(0));
}

}  // namespace

Offset ReadOffset(const Value& offset) {
  const auto [x, y, z, space] = offset.AsPoint().value_or(Point());
  offset.AskIfMetres(Measure::kOffset);
  return {x, y, z};
}

PlanDraft ReadPlan(const Value& plan) {
  const Fields fields(plan, "plan",
                      {"mode", "place", "places", "wait_minutes", "when", "talk", "animations",
                       "topics", "animals", "with", "data"});
  const std::optional<Mode> mode = ReadChoice<Mode>(fields.Required("mode"), kModes);
  PlanDraft draft{.where = plan.location(),
                  .with = ReadIds(fields["with"].AsList(0, kMaxNames), ContentIdProblem),
                  .when = ReadCondition(fields["when"])};
  draft.act = {
      // Where the mode is unknown, the one that fits the other fields brings no second error.
      .mode = mode.value_or(fields["places"].present() ? Mode::kPatrol : Mode::kHome),
      .talk = ReadChoice<TalkPolicy>(fields["talk"], kTalkPolicyNames).value_or(TalkPolicy::kHold),
      .animations = ReadNames(fields["animations"]),
      .topics = ReadNames(fields["topics"]),
      .animals = ReadAnimals(fields["animals"]),
      .with = TextsOf(draft.with),
      .data = fields["data"].AsData(),
  };
  ReadPlaces(fields, draft);
  ReadWait(fields["wait_minutes"], draft);
  return draft;
}

}  // namespace belfry::content
