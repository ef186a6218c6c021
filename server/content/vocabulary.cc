#include "content/vocabulary.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "content/spelling.h"

namespace belfry::content {
namespace {

std::string ExpectedOneOf(const std::vector<Name>& names) {
  return " (expected one of: " + absl::StrJoin(TextsOf(names), ", ") + ")";
}

template <typename Number>
std::vector<Number> SortedSet(std::vector<Number> numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return numbers;
}

std::optional<Choices> ResolveChoices(const std::vector<Name>& names, NameTable& table) {
  Choices choices = 0;
  bool all_known = true;
  for (const Name& name : names) {
    const std::optional<uint32_t> choice = table.Resolve(name);
    if (choice) choices |= Choices{1} << *choice;
    all_known = all_known && choice;
  }
  if (!all_known) return std::nullopt;
  return choices;
}

std::vector<FlagIndex> ResolveFlags(const std::vector<Name>& names, NameTable& table) {
  std::vector<FlagIndex> flags;
  for (const Name& name : names) {
    if (const auto flag = table.Resolve(name)) flags.push_back(*flag);
  }
  return SortedSet(std::move(flags));
}

}  // namespace

Vocabulary::Vocabulary(const VocabularyDraft& draft, Report& report)
    : draft_(draft),
      report_(report),
      seasons_("season", unread_, report, ExpectedOneOf(draft.seasons)),
      weekdays_("weekday", unread_, report, ExpectedOneOf(draft.weekdays)),
      flags_("flag", unread_, report, R"(; add it to the world's "flags")") {
  if (!draft.understood) unread_.AddUnknown();
  for (const Name& season : draft.seasons) seasons_.Define(season);
  for (const Name& weekday : draft.weekdays) weekdays_.Define(weekday);
  for (const Name& flag : draft.flags) flags_.Define(flag);
}

Condition Vocabulary::Resolve(const ConditionDraft& when) {
  RefuseContradictions(when);
  return {
      .seasons = ResolveSeasons(when.seasons).value_or(0),
      .weekdays = ResolveChoices(when.weekdays, weekdays_).value_or(0),
      .days = ResolveDays(when.days),
      .flags = ResolveFlags(when.flags, flags_),
      .not_flags = ResolveFlags(when.not_flags, flags_),
  };
}

std::optional<uint32_t> Vocabulary::ResolveSeason(const std::optional<Name>& season) {
  return seasons_.Resolve(season);
}

std::optional<Choices> Vocabulary::ResolveSeasons(const std::vector<Name>& seasons) {
  return ResolveChoices(seasons, seasons_);
}

std::vector<int> Vocabulary::ResolveDays(const std::vector<DayDraft>& days) {
  std::vector<int> numbers;
  for (const auto& [day, where] : days) {
    numbers.push_back(day);
    if (day <= draft_.days_per_season || !draft_.understood) continue;
    report_.Add(where, absl::StrFormat(R"(there is no day %d, as "days_per_season" is %d)", day,
                                       draft_.days_per_season));
  }
  return SortedSet(std::move(numbers));
}

void Vocabulary::RefuseContradictions(const ConditionDraft& when) {
  if (when.not_flags.empty()) return;
  const std::vector<std::string> wanted = SortedSet(TextsOf(when.flags));
  for (const auto& [flag, where] : when.not_flags) {
    if (!std::ranges::binary_search(wanted, flag)) continue;
    report_.Add(where, absl::StrFormat(R"(flag %s is in both "flags" and "not_flags", )"
                                       "so this condition can never hold",
                                       Quoted(flag)));
  }
}

}  // namespace belfry::content
