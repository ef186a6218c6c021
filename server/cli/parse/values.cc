#include "cli/parse/values.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/keyword.h"
#include "base/spelling.h"

namespace belfry::cli {

using base::Quoted;

void NoSuch(const std::string& what, const std::string& word,
            const std::vector<std::string>& valid) {
  base::NearestName nearest(word);
  for (const std::string& name : valid) nearest.Consider(name);
  const std::string hint = nearest.Hint();
  throw UsageError("no " + what + " " + Quoted(word) +
                   (hint.empty() ? "; there are " + absl::StrJoin(valid, ", ") : hint));
}

int ReadChoice(const std::string& what, const std::string& word,
               const std::vector<std::string>& names) {
  const auto found = std::ranges::find_if(
      names, [&](const std::string& name) { return base::IsKeyword(word, name); });
  if (found == names.end()) NoSuch(what, word, names);
  return static_cast<int>(found - names.begin());
}

bool IsSeparator(std::string_view word) {
  return base::IsKeyword(word, "else") || base::IsKeyword(word, "variant");
}

bool ReadSwitch(const std::string& word) {
  if (base::IsKeyword(word, "on") || base::IsKeyword(word, "true")) return true;
  if (base::IsKeyword(word, "off") || base::IsKeyword(word, "false")) return false;
  throw UsageError(Quoted(word) + " is neither on nor off");
}

int32_t ReadInteger(const std::string& word) {
  if (int32_t number = 0; absl::SimpleAtoi(word, &number)) return number;
  throw UsageError(Quoted(word) + " is no whole number, or is too large");
}

double ReadChance(const std::string& word) {
  if (double chance = 0; absl::SimpleAtod(word, &chance) && chance >= 0 && chance <= 1)
    return chance;
  throw UsageError(Quoted(word) + " is no chance: write a number from 0 to 1, such as 0.3");
}

std::vector<std::string> ReadList(const std::string& word) {
  std::vector<std::string> items = absl::StrSplit(word, ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

base::WrittenTime ReadTime(const std::string& text) {
  if (const std::optional<base::WrittenTime> time = base::ParseTime(text)) return *time;
  throw UsageError(Quoted(text) + " is no time: write " + std::string(base::kTimeSyntax) +
                   " from 00:00 to 23:59, or from 12:00 AM to 11:59 PM");
}

double ReadHour(const std::string& text) {
  if (double hour = 0; absl::SimpleAtod(text, &hour) && hour >= 0 && hour <= 24) return hour;
  if (const auto time = base::ParseTime(text); time && !time->midnight) {
    return std::chrono::duration<double, std::chrono::hours::period>(time->time_of_day).count();
  }
  throw UsageError(Quoted(text) +
                   " is no hour: write a number from 0 to 24, or a time with no day");
}

}  // namespace belfry::cli
