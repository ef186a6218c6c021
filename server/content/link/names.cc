#include "content/link/names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/spelling.h"

namespace belfry::content {
namespace {

// A hint compares one wrong name with every id. Once a table has made this many comparisons it
// looks for no new hints, so that a huge world with many errors still fails quickly.
constexpr size_t kMaxHintComparisons = 2'000'000;

}  // namespace

std::vector<std::string> TextsOf(const std::vector<Name>& names) {
  std::vector<std::string> texts;
  texts.reserve(names.size());
  for (const Name& name : names) texts.push_back(name.text);
  return texts;
}

std::string DescribeSpace(std::string_view name) {
  return name.empty() ? "the unnamed space" : "space " + base::Quoted(name);
}

void UnparsedContent::AddText(std::string_view text) {
  std::string word;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || c == '_' || c == ':' || c == '-') {
      word += absl::ascii_tolower(c);
    } else if (c != '\0') {  // UTF-16 puts a zero byte between letters.
      words_.insert(word);
      word.clear();
    }
  }
  words_.insert(word);
}

void SymbolTable::Define(const Name& id) {
  const auto [first, added] = numbers_.try_emplace(id.text, ids_.size());
  ids_.push_back(&id);
  if (added || id.text.empty()) return;
  report_.Add(id.where, absl::StrCat(kind_, " ", base::Quoted(id.text), " is already defined at ",
                                     report_.Describe(ids_[first->second]->where)));
}

void SymbolTable::Reserve(size_t count) {
  ids_.reserve(count);
  numbers_.reserve(count);
}

std::optional<uint32_t> SymbolTable::Resolve(const Name& reference) {
  const auto& [id, where] = reference;
  if (const auto found = numbers_.find(id); found != numbers_.end()) return found->second;
  if (!unread_.MayDefine(id)) {
    report_.Add(where, absl::StrCat("no ", kind_, " ", base::Quoted(id), Hint(id)));
  }
  return std::nullopt;
}

void SymbolTable::WarnIfUndefined(const Name& reference, std::string_view consequence) {
  const auto& [id, where] = reference;
  if (numbers_.contains(id) || unread_.MayDefine(id)) return;
  report_.Warn(
      where, absl::StrFormat("no %s %s, so %s%s", kind_, base::Quoted(id), consequence, Hint(id)));
}

std::string SymbolTable::Hint(const std::string& wrong) {
  if (const auto known = hints_.find(wrong); known != hints_.end()) return known->second;
  if (hints_.size() * ids_.size() >= kMaxHintComparisons) return advice_;
  base::NearestName nearest(wrong);
  for (const Name* id : ids_) nearest.Consider(id->text);
  return hints_[wrong] = nearest.nearest().empty() ? advice_ : nearest.Hint();
}

}  // namespace belfry::content
