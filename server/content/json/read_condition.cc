#include "content/json/read_condition.h"

#include "content/json/fields.h"
#include "content/json/ids.h"

namespace belfry::content {
namespace {

std::vector<DayDraft> ReadDays(const Value& list) {
  std::vector<DayDraft> days;
  for (const Value& item : list.AsList()) {
    if (const auto day = item.AsInteger(1, kMaxDaysPerSeason)) {
      days.push_back({static_cast<int>(*day), item.location()});
    }
  }
  return days;
}

}  // namespace

ConditionDraft ReadCondition(const Value& when) {
  // Lua and PHP write an empty object as an empty list.
  if (!when.present() || (when.is_list() && when.IsNothing())) return {};
  const Fields fields(when, "condition", {"seasons", "weekdays", "days", "flags", "not_flags"});
  return {
      .seasons = ReadReferences(fields["seasons"]),
      .weekdays = ReadReferences(fields["weekdays"]),
      .days = ReadDays(fields["days"]),
      .flags = ReadReferences(fields["flags"]),
      .not_flags = ReadReferences(fields["not_flags"]),
  };
}

}  // namespace belfry::content
