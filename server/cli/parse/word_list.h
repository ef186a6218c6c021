#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/parse/lengths.h"
#include "cli/parse/value_words.h"
#include "cli/parse/values.h"
#include "cli/parse/warning.h"

namespace belfry::cli {

// A list of arguments, positional or KEY=VALUE. Call Take for every valid key, and then Rest or
// Finish. Keys and separators may be in any letter case. The methods throw UsageError.
class WordList {
 public:
  // `KEY = VALUE` may be three of `words`, as a shell passes it.
  explicit WordList(Words words, WarningSink warn = PrintWarning);

  // Removes the key and returns its value, if it is given. A value of some types may be several
  // words, as in `until=d2 06:00`.
  std::optional<std::string> Take(const std::string& key, ValueType type = ValueType::kWord);

  // Sets `field` to `read(value)`, if the key is given.
  template <typename Field, typename Read>
  void Take(const std::string& key, Field& field, Read read, ValueType type = ValueType::kWord) {
    if (const std::optional<std::string> value = Take(key, type)) field = read(*value);
  }

  // The items of a list, or none if the key is not given.
  std::vector<std::string> TakeList(const std::string& key) {
    return ReadList(Take(key, ValueType::kList).value_or(""));
  }

  template <typename Field>
  void TakeLength(const std::string& key, Field& field, content::Measure measure) {
    const auto read = [&](const std::string& word) { return ReadLength(word, measure, warn_); };
    Take(key, field, read, ValueType::kLengths);
  }

  // For warnings about its values.
  const WarningSink& warn() const { return warn_; }

  // The remaining words, split at each `separator`.
  std::vector<WordList> SplitAt(const std::string& separator) const;

  // The positional words. Throws if a key has not been taken.
  std::vector<std::string> Rest() const;

  // Throws if any word remains.
  void Finish() const;

 private:
  std::vector<std::string> words_;
  std::vector<std::string> keys_;  // Every key passed to Take, for suggestions.
  WarningSink warn_;
};

}  // namespace belfry::cli
