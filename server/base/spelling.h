#pragma once

#include <string>
#include <string_view>

namespace belfry::base {

// `text` in double quotes, safe for a terminal: control characters and broken UTF-8 are escaped,
// and very long text is cut.
std::string Quoted(std::string_view text);

// Finds the valid name that is nearest to a misspelt one.
class NearestName {
 public:
  explicit NearestName(std::string_view wrong);

  void Consider(std::string_view valid);

  // Empty if no name was near enough.
  const std::string& nearest() const { return nearest_; }

  // ` (did you mean "bakery"?)`, or nothing if no name was near enough.
  std::string Hint() const;

 private:
  std::string wrong_;
  std::string nearest_;
  size_t distance_;
};

}  // namespace belfry::base
