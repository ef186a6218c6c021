#pragma once

#include <optional>
#include <vector>

#include "content/draft.h"
#include "content/names.h"
#include "content/report.h"

namespace belfry::content {

// A world's seasons, weekdays, days and flags, by which conditions are linked. It reports the names
// that it does not have, and those that the world lists twice.
class Vocabulary {
 public:
  // `draft` must outlive it.
  Vocabulary(const VocabularyDraft& draft, Report& report);
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;

  Condition Resolve(const ConditionDraft& when);
  std::optional<uint32_t> ResolveSeason(const std::optional<Name>& season);
  // Unset if any of them is unknown.
  std::optional<Choices> ResolveSeasons(const std::vector<Name>& seasons);

  const VocabularyDraft& draft() const { return draft_; }

 private:
  std::vector<int> ResolveDays(const std::vector<DayDraft>& days);
  void RefuseContradictions(const ConditionDraft& when);

  const VocabularyDraft& draft_;
  Report& report_;
  Unread unread_;
  NameTable seasons_;
  NameTable weekdays_;
  NameTable flags_;
};

}  // namespace belfry::content
