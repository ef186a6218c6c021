#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/reading.h"

namespace belfry::cli {

// Some words, of which any may be KEY=VALUE. Take each key that there could be, and then the rest.
// It throws BadWords.
class Phrase {
 public:
  // A value that is a day takes the next word too, so `until=d2 06:00` needs no quotes.
  explicit Phrase(Words words);

  // The key's value, if it is given.
  std::optional<std::string> Take(const std::string& key);

  // Sets `field` to what `read` makes of the key's value, if it is given.
  template <typename Field, typename Read>
  void Take(const std::string& key, Field& field, Read read) {
    if (const std::optional<std::string> value = Take(key)) field = read(*value);
  }

  // What has not been taken, cut at each `separator`.
  std::vector<Phrase> SplitAt(const std::string& separator) const;

  // The plain words. A key that nobody has taken is unknown.
  std::vector<std::string> Rest() const;

  // The same, where there should be none.
  void Finish() const;

 private:
  std::vector<std::string> words_;
  std::vector<std::string> keys_;  // All that were asked for.
};

}  // namespace belfry::cli
