#include "content/json/read_condition.h"

#include <string>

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

ChanceDraft ReadChance(const Value& chance) {
  const std::string text = chance.is_text() ? chance.AsText().value_or("") : "";
  if (text.ends_with('%') || (!chance.is_list() && chance.AsWritten().mm[0] > 1)) {
    chance.MustBe("a number from 0 to 1, such as 0.3 for 30%");
    return {};
  }
  return ChanceDraft::Of(chance.AsNumber(0, 1).value_or(1));
}

ConditionDraft ReadCondition(const Value& when) {
  // Lua and PHP write an empty object as an empty list.
  if (!when.present() || (when.is_list() && when.IsNothing())) return {};
  const Fields fields(when, "condition",
                      {"seasons", "weekdays", "days", "flags", "not_flags", "chance"});
  return {
      .seasons = ReadReferences(fields["seasons"]),
      .weekdays = ReadReferences(fields["weekdays"]),
      .days = ReadDays(fields["days"]),
      .flags = ReadReferences(fields["flags"]),
      .not_flags = ReadReferences(fields["not_flags"]),
      .chance = ReadChance(fields["chance"]),
  };
}

}  // namespace belfry::content
