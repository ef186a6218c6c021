#include "cli/parse/word_list.h"

#include <algorithm>
#include <utility>

#include "base/keyword.h"
#include "base/spelling.h"

namespace belfry::cli {
namespace {

// Whether `words` start with what can follow a lone "=", and not with another key or a separator.
bool StartsWithValue(Words words) {
  if (words.empty() || IsSeparator(words[0])) return false;
  if (words[0].starts_with('{')) return true;
  return words[0].find('=') == std::string::npos &&
         (words.size() == 1 || !words[1].starts_with('='));
}

}  // namespace

WordList::WordList(Words words, WarningSink warn) : warn_(std::move(warn)) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (words_.empty() || !words[i].starts_with('=')) {
      words_.push_back(words[i]);
      continue;
    }
    words_.back() += words[i];
    if (words[i] == "=" && StartsWithValue(words.subspan(i + 1))) words_.back() += words[++i];
  }
}

std::optional<std::string> WordList::Take(const std::string& key, ValueType type) {
  if (std::ranges::find(keys_, key) == keys_.end()) keys_.push_back(key);
  const auto has_key = [&](std::string_view word) {
    return word.find('=') == key.size() && base::IsKeyword(word.substr(0, key.size()), key);
  };
  const auto found = std::ranges::find_if(words_, has_key);
  if (found == words_.end()) return std::nullopt;
  std::string value = found->substr(key.size() + 1);
  const auto next = std::next(found);
  const size_t more = ContinueValue(type, value, Words(next, words_.end()));
  words_.erase(next, next + static_cast<std::ptrdiff_t>(more));
  if (std::erase_if(words_, has_key) > 1) throw UsageError(key + " is given twice");
  return value;
}

std::vector<WordList> WordList::SplitAt(const std::string& separator) const {
  WordList empty = *this;
  empty.words_.clear();
  std::vector<WordList> parts = {empty};
  for (const std::string& word : words_) {
    if (base::IsKeyword(word, separator)) {
      parts.push_back(empty);
    } else {
      parts.back().words_.push_back(word);
    }
  }
  return parts;
}

std::vector<std::string> WordList::Rest() const {
  for (const std::string& word : words_) {
    const size_t equals = word.find('=');
    if (equals != std::string::npos) NoSuch("key", word.substr(0, equals), keys_);
  }
  return words_;
}

void WordList::Finish() const {
  const std::vector<std::string> rest = Rest();
  if (!rest.empty()) throw UsageError(base::Quoted(rest[0]) + " is not KEY=VALUE");
}

}  // namespace belfry::cli
