#include "content/link/checks/coverage.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "base/spelling.h"

namespace belfry::content {
namespace {

constexpr Choices kEverySeason = ~Choices{0};

// An entry that names the season beats a plain one, so those two do not tie.
bool Tie(Choices a, Choices b) { return a == b || (a & b) != 0; }

}  // namespace

void Coverage::Add(const EntryDraft& entry, std::optional<Choices> seasons) {
  if (!entry.understood || !seasons) {
    covered_ = kEverySeason;  // Assume that it covers all, to avoid a follow-on error.
    return;
  }
  if (!entry.when.empty()) return;
  covered_ |= *seasons == 0 ? kEverySeason : *seasons;
  for (int repetition = 0; repetition < entry.times; ++repetition) {
    if (!ClaimStart(entry, entry.StartOf(repetition), *seasons)) return;
  }
}

bool Coverage::ClaimStart(const EntryDraft& entry, std::chrono::minutes start, Choices seasons) {
  const std::pair key(start, entry.repeats());
  for (auto [claim, end] = claims_.equal_range(key); claim != end; ++claim) {
    if (!Tie(seasons, claim->second.seasons)) continue;
    ReportTie(entry, start, seasons, claim->second);
    return false;
  }
  claims_.emplace(key, Claim{seasons, entry.where});
  return true;
}

void Coverage::ReportUncoveredSeasons(const RoutineDraft& routine) {
  if (routine.entries.empty() || !vocabulary_.understood) return;
  const std::string bare = DescribeSeasons(~covered_);
  if (bare.empty()) return;
  report_.Add(routine.where, absl::StrFormat(R"(this routine needs an entry with no "when" for %s)",
                                             covered_ == 0 ? "every season" : bare));
}

void Coverage::ReportTie(const EntryDraft& entry, std::chrono::minutes start, Choices seasons,
                         const Claim& other) {
  const std::string in = seasons == 0 ? "" : " in " + DescribeSeasons(seasons & other.seasons);
  report_.Add(entry.where, absl::StrFormat("two entries start at %02d:%02d%s; the other is at %s",
                                           start.count() / 60, start.count() % 60, in,
                                           report_.Describe(other.where)));
}

std::string Coverage::DescribeSeasons(Choices seasons) const {
  std::vector<std::string> names;
  for (size_t season = 0; season < vocabulary_.seasons.size(); ++season) {
    if ((seasons >> season & 1) != 0)
      names.push_back(base::Quoted(vocabulary_.seasons[season].text));
  }
  return absl::StrJoin(names, ", ");
}

}  // namespace belfry::content
