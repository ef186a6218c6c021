#include "insight/wording.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <vector>

namespace belfry::insight {

std::string InWords(base::GameDuration duration) {
  const std::chrono::hh_mm_ss parts(std::chrono::ceil<std::chrono::seconds>(duration));
  std::vector<std::string> words;
  for (const auto& [count, unit] : {std::pair{parts.hours().count(), " h"},
                                    {parts.minutes().count(), " min"},
                                    {parts.seconds().count(), " s"}}) {
    if (count > 0) words.push_back(absl::StrCat(count, unit));
  }
  return words.empty() ? "no time" : absl::StrJoin(words, " ");
}

std::string InWords(const content::Entry& entry) {
  const int64_t minutes = entry.start / std::chrono::minutes(1);
  return absl::StrFormat("%02d:%02d", minutes / 60, minutes % 60);
}

std::string InWords(const content::Calendar& calendar, const content::Date& date) {
  return absl::StrFormat("%s, day %d of %s", calendar.weekdays[date.weekday], date.day,
                         calendar.seasons[date.season]);
}

std::string InWords(const sim::World& world, const content::Source& source) {
  return absl::StrCat(world.files[source.file], ":", source.line);
}

std::string ToTheSecond(base::GameTime time) {
  return base::FormatTime(std::chrono::floor<std::chrono::seconds>(time));
}

v1::Source Describe(const sim::World& world, const content::Source& source) {
  v1::Source out;
  out.set_file(world.files[source.file]);
  out.set_line(source.line);
  out.set_column(source.column);
  return out;
}

v1::Verdict MakeVerdict(const sim::World& world, const std::string& subject,
                        const content::Source& source, v1::Outcome outcome,
                        const std::string& reason) {
  v1::Verdict verdict;
  verdict.set_subject(subject);
  verdict.set_outcome(outcome);
  verdict.set_reason(reason);
  if (source.line > 0) *verdict.mutable_source() = Describe(world, source);
  return verdict;
}

}  // namespace belfry::insight
