#pragma once

#include "content/link/link_plan.h"
#include "content/link/names.h"
#include "content/report.h"

namespace belfry::content {

// All that a document may refer to, and where to report a reference that fails.
class Scope : public LinkContext {
 public:
  // Defines the calendar's names and the flags, and reports those that the world lists twice. All
  // three arguments must outlive it.
  Scope(const VocabularyDraft& declared, const UnparsedContent& unread, Report& errors);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  std::optional<uint32_t> Resolve(Kind kind, const Name& name) override;
  std::optional<int> DaysPerSeason() const override;
  void Refuse(Location where, const Problem& problem) override {
    report.Add(where, problem.in_content);
  }

  const VocabularyDraft& vocabulary;
  Report& report;
  SymbolTable markers;
  SymbolTable routines;
  SymbolTable npcs;
  SymbolTable crowds;
  SymbolTable interactions;
  SymbolTable rooms;

 private:
  UnparsedContent unread_vocabulary_;
  UnparsedContent unread_flags_;
  std::vector<std::string> weekday_names_;
  SymbolTable seasons_;
  SymbolTable weekdays_;
  SymbolTable flags_;
};

}  // namespace belfry::content
