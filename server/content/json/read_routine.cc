#include "content/json/read_routine.h"

#include <absl/strings/str_format.h>

#include <algorithm>

#include "content/json/fields.h"
#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/json/read_plan.h"
#include "content/json/read_time.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

using std::chrono::minutes;

constexpr size_t kMaxEntries = 1440;
constexpr int kMaxShiftMinutes = 720;

std::optional<minutes> ReadStart(const Value& entry, const Fields& fields) {
  const Value at = fields["at"];
  if (at.present() && fields["minute"].present()) {
    entry.Error(R"(this entry has both "at" and "minute"; keep one)");
    return std::nullopt;
  }
  if (at.present()) return ReadTimeOfDay(at);
  if (fields.LeftOut("at") && fields.LeftOut("minute")) {
    entry.Error(R"(this entry needs "at" or "minute")");
  }
  const auto minute = fields["minute"].AsInteger(0, kLastHour * 60 + 59);
  if (!minute) return std::nullopt;
  return minutes(*minute);
}

void ReadRepeat(const Value& repeat, std::optional<minutes> start, EntryDraft& entry) {
  if (!repeat.present()) return;
  if (!repeat.is_object()) {
    repeat.MustBe(R"(an object like {"every_minutes": 60, "until": "18:00"})");
    return;
  }
  const Fields fields(repeat, "repeat", {"every_minutes", "until"});
  const std::optional<int64_t> every = fields.Required("every_minutes").AsInteger(1, 1439);
  const std::optional<minutes> length = ReadUntil(fields.Required("until"), start);
  if (!every || !length) return;
  // A whole day later is the next day's first time.
  const int64_t again = std::min<int64_t>(length->count(), 1439) / *every;
  const minutes last = entry.start + minutes(again * *every);
  if (again == 0) {
    return repeat.Error(absl::StrFormat(
        R"(this entry never repeats: "until" is %d minutes after its start, and "every_minutes" )"
        "is %d",
        length->count(), *every));
  }
  if (last >= std::chrono::hours(kLastHour + 1)) {
    return fields["until"].Error(absl::StrFormat(
        "this entry would last start at %02d:%02d on the next day, and a day's entries start by "
        "05:59 on the next; end it by then, and add an entry for the morning",
        last.count() / 60 - 24, last.count() % 60));
  }
  entry.every = minutes(*every);
  entry.times = static_cast<int>(again + 1);
}

EntryDraft ReadEntry(const Value& entry) {
  const Fields fields(
      entry, "entry",
      {"at", "minute", "until", "vary_minutes", "repeat", "seasons", "when", "plans", "data"});
  fields["data"].AsData();  // Only checked: it is for the studio's own tools.
  const std::optional<minutes> start = ReadStart(entry, fields);
  EntryDraft draft{
      .where = entry.location(),
      .start = start.value_or(minutes(0)),
      .seasons = ReadReferences(fields["seasons"]),
      .when = ReadCondition(fields["when"]),
      .stay = ReadUntil(fields["until"], start),
      .vary = fields["vary_minutes"].AsDuration(0, kMaxVary).value_or(GameDuration(0)),
  };
  ReadRepeat(fields["repeat"], start, draft);
  draft.understood = start && fields.Understood({"seasons", "when", "repeat"});
  for (const Value& plan : fields.Required("plans").AsList(1, kMaxPlans)) {
    draft.plans.push_back(ReadPlan(plan));
  }
  return draft;
}

std::vector<EntryDraft> ReadEntries(const Value& list) {
  std::vector<EntryDraft> entries;
  size_t starts = 0;
  for (const Value& entry : list.AsList(1, kMaxEntries)) {
    starts += entries.emplace_back(ReadEntry(entry)).times;
  }
  if (starts <= kMaxEntries) return entries;
  list.Error(
      absl::StrFormat("with its repetitions this routine has %d entries, and the limit is %d",
                      starts, kMaxEntries));
  for (EntryDraft& entry : entries) entry.times = 1;
  return entries;
}

ShiftDraft ReadShift(const Value& shift) {
  const Fields fields(shift, "shift", {"season", "minutes"});
  const auto by = fields["minutes"].AsInteger(-kMaxShiftMinutes, kMaxShiftMinutes);
  return {.season = ReadReference(fields.Required("season")), .by = minutes(by.value_or(0))};
}

}  // namespace

RoutineDraft ReadRoutine(const Value& document) {
  const Fields fields(
      document, "routine",
      {"kind", "id", "home", "entries", "shifts", "defends", "idle", "topics", "data"});
  RoutineDraft routine{
      .where = document.location(),
      .id = ReadId(fields.Required("id"), ContentIdProblem),
      .home = ReadReference(fields["home"]),
      .home_left_out = fields.LeftOut("home"),
      .habits = {.defends = fields["defends"].AsBool().value_or(false),
                 .idle = ReadNames(fields["idle"]),
                 .topics = ReadNames(fields["topics"]),
                 .data = fields["data"].AsData()},
  };
  routine.entries = ReadEntries(fields.Required("entries"));
  for (const Value& shift : fields["shifts"].AsList(0, kMaxSeasons)) {
    routine.shifts.push_back(ReadShift(shift));
  }
  return routine;
}

}  // namespace belfry::content
