#include "cli/parse/value_words.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string_view>

#include "base/time.h"
#include "cli/parse/duration.h"
#include "cli/parse/lengths.h"
#include "cli/parse/values.h"

namespace belfry::cli {
namespace {

// A number and a unit for each of a duration's six units.
constexpr size_t kMostValueWords = 12;

// A wrong hour is kept together too, so that the error is about the time.
bool ContinuesTime(const std::string& value, const std::string& word) {
  if (word.empty()) return false;
  const bool needs_hour =
      value.empty() || base::ParseTime(value + " 0:00") || base::ParseTime(value + " 1 0:00");
  return needs_hour ? absl::ascii_isdigit(word.front()) : base::ParseTime("1 " + word).has_value();
}

bool ContinuesList(const std::string& value, const std::string& word) {
  return (value.ends_with(',') || word.starts_with(',')) && word.find('=') == std::string::npos;
}

bool AreDurations(std::string_view text) {
  return std::ranges::all_of(ReadList(std::string(text)), IsDuration);
}

// How many of `next` each continue what is before them.
size_t CountWhile(bool (*continues)(const std::string&, const std::string&), std::string value,
                  Words next) {
  size_t count = 0;
  for (; count < next.size() && continues(value, next[count]); ++count) value += " " + next[count];
  return count;
}

// The most of `next` with which `value` is valid.
size_t CountLongest(bool (*is_valid)(std::string_view), std::string value, Words next) {
  size_t count = 0;
  for (size_t i = 0; i < std::min(next.size(), kMostValueWords); ++i) {
    value += " " + next[i];
    if (!next[i].empty() && is_valid(value)) count = i + 1;
  }
  return count;
}

}  // namespace

size_t ContinueValue(ValueType type, std::string& value, Words next) {
  size_t count = 0;
  if (type == ValueType::kTime) count = CountWhile(ContinuesTime, value, next);
  if (type == ValueType::kList) count = CountWhile(ContinuesList, value, next);
  if (type == ValueType::kDuration) count = CountLongest(IsDuration, value, next);
  if (type == ValueType::kDurations) count = CountLongest(AreDurations, value, next);
  if (type == ValueType::kLengths) count = CountLongest(AreLengths, value, next);
  for (const std::string& word : next.first(count)) value += " " + word;
  return count;
}

std::vector<std::string> JoinOptionValues(
    Words arguments, const std::function<ValueType(const std::string& option)>& type_of) {
  std::vector<std::string> joined;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const size_t equals = word.find('=');
    const std::string option = word.substr(0, equals);
    const ValueType type = word.starts_with("--") ? type_of(option) : ValueType::kWord;
    if (type == ValueType::kWord || i + 1 == arguments.size()) {
      joined.push_back(word);
      continue;
    }
    std::string value = equals == std::string::npos ? arguments[++i] : word.substr(equals + 1);
    i += ContinueValue(type, value, arguments.subspan(i + 1));
    joined.insert(joined.end(), {option, value});
  }
  return joined;
}

}  // namespace belfry::cli
