#include "content/json/read_plan.h"

#include "content/json/fields.h"
#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

constexpr auto kModes = std::span(kModeNames).first<static_cast<size_t>(Mode::kDefend)>();

// An exporter may write an empty list for a field that a plan does not use.
bool IsGiven(const Value& field) {
  return field.present() && !(field.is_list() && field.IsNothing());
}

Given<GameDuration> ReadMinutes(const Value& minutes, Location where) {
  return {minutes.AsDuration(0, kMaxWait).value_or(GameDuration(0)), where};
}

PlaceDraft ReadPlace(const Value& place, Mode mode) {
  if (place.is_text()) return {.marker = ReadReference(place)};
  if (!place.is_object()) {
    place.MustBe(R"(a marker's id, or an object with a "marker")");
    return {.unreadable = true};
  }
  const Fields fields(place, "place",
                      {"marker", "offset_mm", "radius_mm", "facing_deg", "wait_minutes", "data"});
  fields["data"].AsData();  // Only checked: it is for the studio's own tools.
  const int64_t radius = fields["radius_mm"].AsLength(0, base::kMaxCoordinate).value_or(0);
  fields["radius_mm"].AskIfMetres(Measure::kRadius);
  PlaceDraft draft{.marker = ReadReference(fields.Required("marker")),
                   .place = {.offset = ReadOffset(fields["offset_mm"]),
                             .radius = static_cast<int32_t>(radius),
                             .facing = fields["facing_deg"].AsFacing()}};
  draft.unreadable = !draft.marker || !fields.Understood({"offset_mm", "radius_mm", "facing_deg"});
  if (const Value wait = fields["wait_minutes"]; mode == Mode::kPatrol && wait.present()) {
    draft.wait = ReadMinutes(wait, wait.name_location());
  } else if (wait.present() && !wait.IsNothing()) {
    draft.wait = {.where = wait.name_location()};
  }
  return draft;
}

void ReadStops(const Fields& fields, PlanDraft& plan) {
  const Value one = fields["place"];
  const Value list = fields["places"];
  if (one.present()) one.ErrorAtName(R"(a patrol takes a list of "places", not a "place")");
  for (const Value& stop : list.AsList()) plan.places.push_back(ReadPlace(stop, Mode::kPatrol));
  if (list.present()) plan.places_where = list.location();
  plan.places_unreadable = !list.is_list() && (one.present() || !fields.LeftOut("places"));
}

void ReadAlternatives(const Fields& fields, PlanDraft& plan) {
  const Value list = fields["any_of"];
  if (fields["place"].present()) {
    list.ErrorAtName(R"(this plan has both "place" and "any_of"; keep one)");
  }
  for (const Value& place : list.AsList()) plan.places.push_back(ReadPlace(place, plan.act.mode));
  plan.places_unreadable = !list.is_list();
}

void ReadOnePlace(const Fields& fields, PlanDraft& plan) {
  const Value one = fields["place"];
  if (one.is_list() && !one.IsNothing()) {
    one.Error(R"("place" is one place; to have one of several drawn, write "any_of")");
  } else if (one.present()) {
    plan.places.push_back(ReadPlace(one, plan.act.mode));
    if (plan.act.mode == Mode::kFollow) plan.places_where = one.name_location();
  }
  plan.places_unreadable = plan.places.empty() && !fields.LeftOut("place");
}

// A patrol spells them as a list of "places", and any other plan as one "place" or as "any_of".
void ReadPlaces(const Fields& fields, PlanDraft& plan) {
  plan.places_where = plan.where;
  if (IsGiven(fields["any_of"])) plan.any_of = fields["any_of"].name_location();
  plan.room = ReadReference(fields["room"]);
  if (plan.act.mode == Mode::kPatrol) return ReadStops(fields, plan);
  if (plan.any_of) {
    ReadAlternatives(fields, plan);
  } else {
    ReadOnePlace(fields, plan);
  }
  if (const Value list = fields["places"]; list.present() && !list.IsNothing()) {
    list.ErrorAtName(
        R"(only the mode "patrol" takes "places"; to have one of them drawn, write "any_of")");
    plan.places_unreadable = true;
  }
  for (const char* name : {"any_of", "room"}) {
    const Value field = fields[name];
    if (field.present() ? field.HasErrors() : !fields.LeftOut(name)) plan.places_unreadable = true;
  }
}

// On a plan that takes no wait, the linker's error is the useful one, so the value is not read.
void ReadWait(const Value& minutes, PlanDraft& plan) {
  if (!minutes.present()) return;
  const Mode mode = plan.act.mode;
  if (mode == Mode::kWander && minutes.is_list()) {
    const std::vector<Value> ends = minutes.AsList();
    if (ends.size() != 2) {
      minutes.MustBe("a number, or [least, most]");
      return;
    }
    plan.wait = ReadMinutes(ends[0], minutes.location());
    plan.longest_wait = ReadMinutes(ends[1], minutes.location());
    if (minutes.HasErrors()) plan.longest_wait.reset();
  } else if (mode == Mode::kWander && minutes.is_text() &&
             minutes.source().find('-') != std::string_view::npos) {
    minutes.MustBe("a number, or [least, most]");
  } else if (mode == Mode::kWander || mode == Mode::kPatrol) {
    plan.wait = ReadMinutes(minutes, minutes.name_location());
  } else if (!minutes.IsNothing()) {
    plan.wait = {.where = minutes.name_location()};
  }
}

void ReadFollowing(const Fields& fields, PlanDraft& plan) {
  const Value leader = fields["leader"];
  if (leader.present()) {
    plan.leader = ReadId(leader, ContentIdProblem);
    plan.act.leader = plan.leader->text;
  }
  plan.leader_unreadable = leader.present() ? leader.HasErrors() : !fields.LeftOut("leader");
  if (const Value offset = fields["offset_mm"]; offset.present()) {
    plan.offset = {ReadOffset(offset), offset.name_location()};
  }
  const Value radius = fields["radius_mm"];
  const int64_t most = plan.act.mode == Mode::kFollow ? kMaxFollowOffsetMm : base::kMaxCoordinate;
  if (const int64_t mm = radius.AsLength(0, most).value_or(0); mm > 0) {
    plan.radius = {static_cast<int32_t>(mm), radius.name_location()};
  }
  radius.AskIfMetres(Measure::kRadius);
}

// Where the mode is unknown, the one that fits the other fields brings no second error.
Mode LikelyMode(const Fields& fields) {
  if (fields["places"].present()) return Mode::kPatrol;
  if (fields["leader"].present()) return Mode::kFollow;
  return fields["room"].present() || fields["wait_minutes"].is_list() ? Mode::kWander : Mode::kHome;
}

}  // namespace

Offset ReadOffset(const Value& offset) {
  const auto [x, y, z, space] = offset.AsPoint().value_or(Point());
  offset.AskIfMetres(Measure::kOffset);
  return {x, y, z};
}

PlanDraft ReadPlan(const Value& plan) {
  const Fields fields(
      plan, "plan",
      {"mode", "place", "places", "any_of", "room", "wait_minutes", "leader", "offset_mm",
       "radius_mm", "when", "talk", "animations", "topics", "animals", "with", "data"});
  const std::optional<Mode> mode = ReadChoice<Mode>(fields.Required("mode"), kModes);
  PlanDraft draft{.where = plan.location(),
                  .with = ReadIds(fields["with"].AsList(0, kMaxNames), ContentIdProblem),
                  .when = ReadCondition(fields["when"])};
  draft.act = {
      .mode = mode.value_or(LikelyMode(fields)),
      .talk = ReadChoice<TalkPolicy>(fields["talk"], kTalkPolicyNames).value_or(TalkPolicy::kHold),
      .animations = ReadNames(fields["animations"]),
      .topics = ReadNames(fields["topics"]),
      .animals = ReadAnimals(fields["animals"]),
      .with = TextsOf(draft.with),
      .data = fields["data"].AsData(),
  };
  ReadPlaces(fields, draft);
  ReadWait(fields["wait_minutes"], draft);
  ReadFollowing(fields, draft);
  return draft;
}

}  // namespace belfry::content
