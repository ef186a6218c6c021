#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "content/link/draft.h"
#include "content/report.h"

namespace belfry::content {

// Checks a routine's entries that have no `when`: no two may tie for the same start and season, and
// every season must have one. An entry that repeats ties only with another that does.
class Coverage {
 public:
  Coverage(const VocabularyDraft& vocabulary, Report& report)
      : vocabulary_(vocabulary), report_(report) {}

  // `seasons` are the entry's, or unset if they could not be resolved.
  void Add(const EntryDraft& entry, std::optional<Choices> seasons);

  void ReportUncoveredSeasons(const RoutineDraft& routine);

 private:
  struct Claim {
    Choices seasons = 0;
    Location where;
  };

  // Returns false, after reporting it, if another entry has the minute.
  bool ClaimStart(const EntryDraft& entry, std::chrono::minutes start, Choices seasons);
  void ReportTie(const EntryDraft& entry, std::chrono::minutes start, Choices seasons,
                 const Claim& other);
  std::string DescribeSeasons(Choices seasons) const;

  const VocabularyDraft& vocabulary_;
  Report& report_;
  std::multimap<std::pair<std::chrono::minutes, bool>, Claim> claims_;  // By start and repeats().
  Choices covered_ = 0;
};

}  // namespace belfry::content
