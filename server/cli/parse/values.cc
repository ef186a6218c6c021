#include "cli/parse/values.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <algorithm>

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
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) NoSuch(what, word, names);
  return static_cast<int>(found - names.begin());
}

std::vector<std::string> SplitIntoWords(const std::string& line) {
  return absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
}

bool ReadSwitch(const std::string& word) {
  if (word == "on" || word == "off") return word == "on";
  throw UsageError(Quoted(word) + " is neither on nor off");
}

int32_t ReadInteger(const std::string& word) {
  if (int32_t number = 0; absl::SimpleAtoi(word, &number)) return number;
  throw UsageError(Quoted(word) + " is no whole number, or is too large");
}

std::vector<std::string> ReadList(const std::string& word) {
  return absl::StrSplit(word, ',', absl::SkipEmpty());
}

base::WrittenTime ReadTime(const std::string& text) {
  if (const std::optional<base::WrittenTime> time = base::ParseTime(text)) return *time;
  throw UsageError(Quoted(text) + " is no time: write " + std::string(base::kTimeSyntax));
}

GameDuration ReadDuration(const std::string& word) {
  // absl::ParseDuration has no unit for days.
  const size_t mark = word.find('d');
  uint32_t days = 0;
  const bool has_days = mark != std::string::npos && absl::SimpleAtoi(word.substr(0, mark), &days);
  const std::string rest = has_days ? word.substr(mark + 1) : word;
  absl::Duration duration;
  const bool is_read = (has_days && rest.empty()) || absl::ParseDuration(rest, &duration);
  if (is_read && duration >= absl::ZeroDuration())
    return absl::ToChronoMilliseconds(duration + absl::Hours(24) * days);
  throw UsageError(Quoted(word) + " is no duration: write one such as 45s, 1h30m or 2d");
}

std::vector<int32_t> ReadLengths(const std::string& what, const std::string& word,
                                 const std::string& form) {
  const std::vector<std::string> parts = absl::StrSplit(word, ',');
  std::vector<int32_t> mm(std::ranges::count(form, ',') + 1);
  const size_t fewest = mm.size() - std::ranges::count(form, '[');
  bool ok = parts.size() >= fewest && parts.size() <= mm.size();
  for (size_t i = 0; ok && i < parts.size(); ++i) ok = absl::SimpleAtoi(parts[i], &mm[i]);
  if (ok) return mm;
  throw UsageError(Quoted(word) + " is no " + what + ": write " + form + " in whole millimetres");
}

Point ReadPoint(Words words) {
  if (words.empty() || words.size() > 2) throw UsageError("write a point as X,Y[,Z] [SPACE]");
  const std::vector<int32_t> mm = ReadLengths("point", words[0], "X,Y[,Z]");
  return {mm[0], mm[1], mm[2], words.size() > 1 ? words[1] : ""};
}

}  // namespace belfry::cli
