#include "shard/read_plan.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "content/limits.h"
#include "watch/describe.h"

namespace belfry::shard {
namespace {

using content::Mode;
using content::TalkPolicy;

content::Choices ReadChoices(Arguments& read, const std::string& field, const char* what,
                             const Strings& names, const std::vector<std::string>& valid) {
  content::Choices choices = 0;
  for (const std::string& name : names) choices |= 1U << read.OneOf(field, name, what, valid);
  return choices;
}

std::vector<content::FlagIndex> ReadFlags(Arguments& read, const std::string& field,
                                          const Strings& names) {
  std::vector<content::FlagIndex> flags;
  for (const std::string& name : names) flags.push_back(read.Flag(field, name));
  return flags;
}

Mode ReadMode(Arguments& read, const std::string& field, v1::Mode mode) {
  for (const Mode known : {Mode::kHome, Mode::kSleep, Mode::kWork, Mode::kVisit, Mode::kChat,
                           Mode::kSit, Mode::kPet, Mode::kPatrol}) {
    if (watch::Describe(known) == mode) return known;
  }
  read.Require(false, field, "must be home, sleep, work, visit, chat, sit, pet or patrol");
  return Mode::kHome;
}

TalkPolicy ReadTalk(Arguments& read, const std::string& field, v1::TalkPolicy policy) {
  for (const TalkPolicy known : {TalkPolicy::kHold, TalkPolicy::kNone, TalkPolicy::kServe}) {
    if (watch::Describe(known) == policy) return known;
  }
  read.Require(policy == v1::TALK_POLICY_UNSPECIFIED, field, "must be hold, none or serve");
  return TalkPolicy::kHold;
}

void CheckPlaceCount(Arguments& read, const std::string& field, Mode mode, size_t count) {
  if (mode == Mode::kPatrol) {
    read.Require(count >= 2 && count <= content::kMaxStops, field,
                 absl::StrCat("must be from 2 to ", content::kMaxStops, " stops for a patrol"));
  } else {
    read.Require(count <= 1, field, "must be only one, except for a patrol");
    read.Require(count == 1 || mode == Mode::kHome || mode == Mode::kSleep, field,
                 "must name a place, except for home and sleep");
  }
}

}  // namespace

content::Condition ReadCondition(Arguments& read, const std::string& field,
                                 const v1::Condition& condition) {
  const content::Calendar& calendar = read.world().calendar;
  content::Condition when{
      .seasons =
          ReadChoices(read, field + ".seasons", "season", condition.seasons(), calendar.seasons),
      .weekdays = ReadChoices(read, field + ".weekdays", "weekday", condition.weekdays(),
                              calendar.weekdays),
      .days = {condition.days().begin(), condition.days().end()},
      .flags = ReadFlags(read, field + ".flags", condition.flags()),
      .not_flags = ReadFlags(read, field + ".not_flags", condition.not_flags()),
  };
  for (const int day : when.days) read.Between(field + ".days", day, 1, calendar.days_per_season);
  read.Require(std::ranges::find_first_of(when.flags, when.not_flags) == when.flags.end(), field,
               "can never hold, as a flag is in both flags and not_flags");
  std::ranges::sort(when.days);
  return when;
}

content::Place ReadPlace(Arguments& read, const std::string& field, const v1::Place& place) {
  const content::MarkerIndex marker = read.Marker(field + ".marker", place.marker());
  content::Place out{marker,
                     {place.offset().x_mm(), place.offset().y_mm(), place.offset().z_mm()},
                     place.radius_mm()};
  read.Between(field + ".radius_mm", place.radius_mm(), 0, content::kMaxCoordinate);
  if (place.has_facing_deg()) out.facing = read.Facing(field + ".facing_deg", place.facing_deg());
  if (read.ok()) {
    read.Require(Reach(read.world().markers[marker].at, out) <= content::kMaxCoordinate, field,
                 "must be within 500 km of the origin, with its offset and radius");
  }
  return out;
}

content::Plan ReadPlan(Arguments& read, const std::string& field, const v1::Plan& plan) {
  using content::ContentIdProblem;
  using content::kMaxNames;
  using content::NameProblem;
  const Mode mode = ReadMode(read, field + ".mode", plan.mode());
  content::Plan out{
      .act = std::make_shared<const content::Act>(content::Act{
          .mode = mode,
          .talk = ReadTalk(read, field + ".talk", plan.talk()),
          .animations =
              read.Names(field + ".animations", plan.animations(), kMaxNames, NameProblem),
          .topics = read.Names(field + ".topics", plan.topics(), kMaxNames, NameProblem),
          .animals = read.Names(field + ".animals", plan.animals(), content::kMaxAnimals,
                                ContentIdProblem),
          .with =
              read.Names(field + ".with_npc_ids", plan.with_npc_ids(), kMaxNames, ContentIdProblem),
          .data = read.Data(field + ".data_json", plan.data_json()),
      }),
      .wait = sim::GameDuration(plan.wait_ms()),
      .when = ReadCondition(read, field + ".when", plan.when()),
  };
  read.Between(field + ".wait_ms", plan.wait_ms(), 0, sim::GameDuration(content::kMaxWait).count());
  read.Require(mode == Mode::kPatrol || plan.wait_ms() == 0, field + ".wait_ms",
               "is only for a patrol");
  CheckPlaceCount(read, field + ".places", mode, plan.places_size());
  for (int i = 0; read.ok() && i < plan.places_size(); ++i) {
    out.places.push_back(ReadPlace(read, Item(field + ".places", i), plan.places(i)));
  }
  if (out.places.empty()) out.places.emplace_back();
  return out;
}

}  // namespace belfry::shard
