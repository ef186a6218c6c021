#include "content/read_routine.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <map>

#include "content/fields.h"
#include "content/ids.h"
#include "content/unsupported.h"

namespace belfry::content {
namespace {

using std::chrono::minutes;

constexpr std::string_view kModes[] = {"home", "sleep", "work", "visit", "chat", "sit"};
constexpr std::string_view kTalkPolicies[] = {"hold", "none", "serve"};

constexpr size_t kMaxEntries = 1440;
constexpr int kLastHour = 29;

// The items of a list that may not be empty.
std::vector<Value> ReadItems(const Value& list) {
  if (list.is_list() && list.IsNothing()) list.MustBe("a list of at least one");
  return list.AsList();
}

void ReadPlace(const Value& place, EntryDraft& entry) {
  if (!place.present()) return;
  if (place.is_text()) {
    entry.marker = ReadReference(place);
    return;
  }
  if (!place.is_object()) {
    place.MustBe(R"(a marker's id, or an object with a "marker")");
    return;
  }
  const Fields fields(place, "place", {"marker", "offset_mm", "radius_mm", "facing_deg"});
  const Point offset = fields["offset_mm"].AsPoint().value_or(Point());
  const int64_t radius = fields["radius_mm"].AsInteger(0, kMaxCoordinate).value_or(0);
  entry.marker = ReadReference(fields.Required("marker"));
  entry.plan.offset_x = offset.x;
  entry.plan.offset_y = offset.y;
  entry.plan.offset_z = offset.z;
  entry.plan.radius = static_cast<int32_t>(radius);
  entry.plan.facing = fields["facing_deg"].AsFacing();
}

EntryDraft ReadPlan(const Value& plan) {
  const Fields fields(plan, "plan", {"mode", "place", "talk", "data"});
  EntryDraft entry;
  entry.plan.mode = ReadChoice<Mode>(fields.Required("mode"), kModes).value_or(Mode::kHome);
  entry.plan.talk =
      ReadChoice<TalkPolicy>(fields["talk"], kTalkPolicies).value_or(TalkPolicy::kHold);
  entry.plan.data = fields["data"].AsData();
  const bool home_will_do = entry.plan.mode == Mode::kHome || entry.plan.mode == Mode::kSleep;
  ReadPlace(home_will_do ? fields["place"] : fields.Required("place"), entry);
  return entry;
}

std::optional<minutes> ReadAt(const Value& at) {
  const auto time = at.is_text() ? ParseTime(at.AsText().value_or(""), kLastHour) : std::nullopt;
  if (!time || time->midnight || time->time_of_day % minutes(1) != GameDuration(0)) {
    return at.MustBe(absl::StrCat(R"(hours and minutes from "00:00" to ")", kLastHour, R"(:59")"));
  }
  return std::chrono::floor<minutes>(time->time_of_day);
}

std::optional<minutes> ReadStart(const Value& entry, const Fields& fields) {
  const Value at = fields["at"];
  if (at.present() && fields["minute"].present()) {
    entry.Error(R"(this entry has both "at" and "minute"; keep one)");
    return std::nullopt;
  }
  if (at.present()) return ReadAt(at);
  if (fields.LeftOut("at") && fields.LeftOut("minute")) {
    entry.Error(R"(this entry needs "at" or "minute")");
  }
  const auto minute = fields["minute"].AsInteger(0, kLastHour * 60 + 59);
  if (!minute) return std::nullopt;
  return minutes(*minute);
}

// The entries of one routine that have been read so far, by their start.
using Starts = std::map<minutes, Value>;

void ClaimStart(const Value& entry, minutes start, Starts& starts) {
  const auto [first, added] = starts.try_emplace(start, entry);
  if (added) return;
  entry.Error(absl::StrFormat("two entries start at %02d:%02d; the other is at %s",
                              start.count() / 60, start.count() % 60, first->second.Where()));
}

EntryDraft ReadEntry(const Value& entry, Starts& starts) {
  const Fields fields(entry, "entry", {"at", "minute", "plans"});
  const std::optional<minutes> start = ReadStart(entry, fields);
  // A refused field, such as "seasons", may be what was meant to tell two entries apart.
  if (start && fields.understood()) ClaimStart(entry, *start, starts);

  const std::vector<Value> plans = ReadItems(fields.Required("plans"));
  if (plans.size() > 1) plans[1].Error(NotSupported("fallback plans; give each entry one plan"));
  EntryDraft draft = plans.empty() ? EntryDraft() : ReadPlan(plans.front());
  draft.start = start.value_or(minutes(0));
  return draft;
}

}  // namespace

RoutineDraft ReadRoutine(const Value& document) {
  const Fields fields(document, "routine", {"kind", "id", "home", "entries"});
  RoutineDraft routine{
      .id = ReadContentId(fields.Required("id")),
      .home = ReadReference(fields["home"]),
      .home_left_out = fields.LeftOut("home"),
  };
  const std::vector<Value> entries = ReadItems(fields.Required("entries"));
  if (entries.size() > kMaxEntries) {
    fields["entries"].MustBe(absl::StrCat("a list of at most ", kMaxEntries));
  }
  Starts starts;
  for (const Value& entry : entries) routine.entries.push_back(ReadEntry(entry, starts));
  return routine;
}

}  // namespace belfry::content
