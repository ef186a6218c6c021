#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "content/link/names.h"

namespace re2 {
class RE2;
}

namespace belfry::content {

// What the placeholders of a pattern stood for, by their names.
using Captures = std::map<std::string, std::string>;

// A name or a value in which * stands for any text. It matches in any letter case.
class Wildcard {
 public:
  explicit Wildcard(Name written);

  // The same with placeholders, such as {map}. Those that end in x or y stand for numbers, and a
  // space stands for any white space.
  static Wildcard WithPlaceholders(Name written);

  const Name& written() const { return written_; }
  const std::vector<std::string>& placeholders() const { return placeholders_; }

  // Whether it matches all of `text`. If so, adds to `captures`.
  bool Matches(std::string_view text, Captures* captures = nullptr) const;

  // Matches the start of `text`, up to white space, and removes that.
  bool Consume(std::string_view& text, Captures& captures) const;

 private:
  bool Run(const re2::RE2& expression, std::string_view& text, Captures* captures) const;

  Name written_;
  std::vector<std::string> placeholders_;
  std::shared_ptr<const re2::RE2> whole_;  // Null for plain ASCII.
  std::shared_ptr<const re2::RE2> start_;  // Null unless it was made with placeholders.
};

// Any of several.
using Wildcards = std::vector<Wildcard>;

bool MatchesAny(const Wildcards& wildcards, std::string_view text, Captures* captures = nullptr);

// The same for all texts that differ only in letter case.
std::string FoldCase(std::string_view text);

}  // namespace belfry::content
