#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "content/report.h"

namespace belfry::content {

// An id, where it is defined or referred to.
struct Name {
  std::string text;
  Location where;
};

std::vector<std::string> TextsOf(const std::vector<Name>& names);

// `space "cave"`, or `the unnamed space`.
std::string DescribeSpace(std::string_view name);

// Suppresses cascading errors. Tracks the content that could not be parsed: an id that it may
// define is not reported as missing, so one stray comma does not fail every use of a file's
// markers.
class UnparsedContent {
 public:
  // A file or a document that was not understood. It may define any word in it.
  void AddText(std::string_view text);
  // A file or a folder that could not be opened. It may define anything.
  void AddUnknown() { unknown_ = true; }

  bool empty() const { return !unknown_ && words_.empty(); }
  bool MayDefine(const std::string& id) const { return unknown_ || words_.contains(id); }

 private:
  std::unordered_set<std::string> words_;
  bool unknown_ = false;
};

// A symbol table: the ids of one kind of thing, numbered from 0 in order of definition.
class SymbolTable {
 public:
  // `advice` ends the message about an unknown id when there is no "did you mean" hint.
  SymbolTable(std::string_view kind, const UnparsedContent& unread, Report& report,
              std::string advice = "")
      : kind_(kind), advice_(std::move(advice)), unread_(unread), report_(report) {}

  // Reports an id that is already defined. `id` must outlive the table.
  void Define(const Name& id);
  void Reserve(size_t count);

  // Reports a reference to an id that is not defined.
  std::optional<uint32_t> Resolve(const Name& reference);
  std::optional<uint32_t> Resolve(const std::optional<Name>& reference) {
    return reference ? Resolve(*reference) : std::nullopt;
  }

  // Warns of a reference to an undefined id, and states the consequence.
  void WarnIfUndefined(const Name& reference, std::string_view consequence);

  bool IsDefined(std::string_view id) const { return numbers_.contains(id); }

  // Whether an error about this undefined id would suggest another.
  bool HasNameNear(const std::string& wrong) { return Hint(wrong) != advice_; }

 private:
  std::string Hint(const std::string& wrong);

  std::string kind_;
  std::string advice_;
  const UnparsedContent& unread_;
  Report& report_;
  std::vector<const Name*> ids_;
  absl::flat_hash_map<std::string_view, uint32_t> numbers_;
  std::unordered_map<std::string, std::string> hints_;
};

}  // namespace belfry::content
