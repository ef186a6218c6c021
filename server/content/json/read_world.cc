#include "content/json/read_world.h"

#include <absl/strings/str_format.h>

#include <cmath>

#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/json/read_time.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;

// The last whole number up to which JSON readers agree.
constexpr int64_t kMaxSeed = int64_t{1} << 53;

std::optional<GameTime> ReadWorldStart(const Value& value) {
  if (!value.present()) return std::nullopt;
  const auto time = value.is_text() ? base::ParseTime(value.AsText().value_or("")) : std::nullopt;
  if (!time)
    return value.MustBe(
        absl::StrFormat(R"(a time like "d1 06:00" or "d1 6:40 PM" (%s))", base::kTimeSyntax));
  return time->On(GameTime());
}

Tuning ReadTuning(const Fields& fields) {
  Tuning tuning;
  if (const auto factor = fields["hurry_factor"].AsNumber(1, 100)) {
    tuning.hurry_permille = std::llround(*factor * 1000);
  }
  tuning.skip = fields["skip_hours"].AsDuration(0.001, 720h).value_or(tuning.skip);
  tuning.late_after = fields["late_minutes"].AsDuration(0, 1440min).value_or(tuning.late_after);
  tuning.earshot_mm = static_cast<int32_t>(
      fields["earshot_mm"].AsLength(0, kMaxEarshotMm).value_or(tuning.earshot_mm));
  fields["earshot_mm"].AskIfMetres(Measure::kEarshot);
  tuning.mood = fields["mood_hours"].AsDuration(0, 1'000'000h).value_or(tuning.mood);
  return tuning;
}

// The seasons or the weekdays.
std::vector<Name> ReadCycle(const Value& list, size_t max, Pattern pattern,
                            const std::vector<std::string>& usual) {
  if (list.present()) return ReadIds(list.AsList(1, max), pattern);
  std::vector<Name> names;
  names.reserve(usual.size());
  for (const std::string& name : usual) names.push_back({.text = name});
  return names;
}

VocabularyDraft ReadVocabulary(const Fields& fields) {
  const Calendar usual;
  const auto days = fields["days_per_season"].AsInteger(1, kMaxDaysPerSeason);
  VocabularyDraft vocabulary{
      .seasons = ReadCycle(fields["seasons"], kMaxSeasons, ContentIdProblem, usual.seasons),
      .weekdays = ReadCycle(fields["weekdays"], kMaxWeekdays, NameProblem, usual.weekdays),
      .flags = ReadIds(fields["flags"].AsList(0, kMaxFlags), NameProblem),
      .days_per_season = static_cast<int>(days.value_or(usual.days_per_season)),
  };
  vocabulary.understood = fields.Understood({"seasons", "days_per_season", "weekdays", "flags"});
  return vocabulary;
}

void ReadFlagHours(const Fields& fields, FlagDraft& flag) {
  if (!fields["from"].present() && !fields["until"].present()) return;
  flag.has_schedule = true;
  const auto from = ReadTimeOfDay(fields.Required("from"), /*last_hour=*/23);
  const auto length = ReadUntil(fields.Required("until"), from);
  if (!from || !length) return;
  flag.from = *from;
  flag.until = *from + *length;
}

}  // namespace

WorldDraft ReadWorld(const Value& document) {
  const Fields fields(
      document, "world",
      {"kind", "id", "start", "rate", "travel_hours", "hurry_factor", "skip_hours", "late_minutes",
       "walk_mm_per_minute", "max_talk_seconds", "earshot_mm", "mood_hours", "seasons",
       "days_per_season", "weekdays", "flags", "seed", "data"});
  VocabularyDraft vocabulary = ReadVocabulary(fields);
  World world;
  world.id = ReadId(fields.Required("id"), ContentIdProblem).text;
  world.start = ReadWorldStart(fields["start"]).value_or(world.start);
  world.rate = fields["rate"].AsNumber(base::kMinRate, base::kMaxRate).value_or(world.rate);
  world.tuning = ReadTuning(fields);
  world.default_traits = ReadTraits(fields).Over(Traits());
  world.calendar = {.seasons = TextsOf(vocabulary.seasons),
                    .days_per_season = vocabulary.days_per_season,
                    .weekdays = TextsOf(vocabulary.weekdays)};
  world.seed = fields["seed"].AsInteger(0, kMaxSeed).value_or(0);
  world.data = fields["data"].AsData();
  return {document.location(), std::move(world), std::move(vocabulary)};
}

FlagDraft ReadFlag(const Value& document) {
  const Fields fields(document, "flag",
                      {"kind", "id", "from", "until", "when", "chance", "public", "data"});
  fields["data"].AsData();  // Only checked: it is for the studio's own tools.
  FlagDraft flag{.id = ReadId(fields.Required("id"), NameProblem),
                 .when = ReadCondition(fields["when"]),
                 .is_public = fields["public"].AsBool().value_or(false)};
  ReadFlagHours(fields, flag);
  if (const Value chance = fields["chance"]; chance.present()) {
    if (fields["when"].Field("chance").present()) {
      chance.ErrorAtName(R"(this flag has "chance" both here and in its "when"; keep one)");
    }
    flag.when.chance = ReadChance(chance);
  }
  // With a chance of 1 it is on every day.
  const bool has_chance = fields["chance"].present() || fields["when"].Field("chance").present();
  if (has_chance || !flag.when.empty()) flag.has_schedule = true;
  return flag;
}

TraitsDraft ReadTraits(const Fields& fields) {
  const Value speed = fields["walk_mm_per_minute"];
  const auto mm_per_minute = speed.AsLength(kMinWalkMmPerMinute, kMaxWalkMmPerMinute);
  speed.AskIfMetres(Measure::kSpeed);
  return {
      .travel = fields["travel_hours"].AsDuration(0, kMaxTravel),
      .walk_mm_per_minute = mm_per_minute,
      .max_talk = fields["max_talk_seconds"].AsDuration(0.001, kMaxTalk),
  };
}

}  // namespace belfry::content
