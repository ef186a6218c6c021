#include "base/spelling.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "base/utf8.h"

namespace belfry::base {
namespace {

// In bytes. No id is longer, so an id is always shown and compared whole.
constexpr size_t kLongestName = 129;

// The fewest characters to add, drop, change or swap to turn `a` into `b`, whatever their case.
// Gives up with `limit` once it cannot be less.
size_t EditDistance(std::string_view a, std::string_view b, size_t limit) {
  if (a.size() >= b.size() + limit || b.size() >= a.size() + limit) return limit;
  const auto same = [&](size_t i, size_t j) {
    return absl::ascii_tolower(a[i - 1]) == absl::ascii_tolower(b[j - 1]);
  };
  std::array<std::array<uint8_t, kLongestName + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    const auto& two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      int edits = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j);
      if (swapped) edits = std::min(edits, two_above[j - 2] + 1);
      row[j] = edits;
    }
    if (*std::min_element(row.begin(), row.begin() + b.size() + 1) >= limit) return limit;
  }
  return rows[a.size() % 3][b.size()];
}

// Whether `part` is `whole` without its package or its last words: "marta" of "bellwick:marta",
// or "radius" of "radius_mm".
bool IsShortFor(std::string_view part, std::string_view whole) {
  if (part.empty() || part.size() >= whole.size()) return false;
  return (whole.ends_with(part) && whole[whole.size() - part.size() - 1] == ':') ||
         (whole.starts_with(part) && whole[part.size()] == '_');
}

// The most edits that still look like a typo: one in three characters, after any package prefix.
size_t Tolerance(std::string_view wrong) {
  const std::string_view own_part = wrong.substr(wrong.rfind(':') + 1);
  return std::clamp<size_t>((own_part.size() + 1) / 3, 1, 5);
}

}  // namespace

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  size_t shown = 0;
  while (shown < std::min(text.size(), kLongestName)) {
    const size_t length = std::max<size_t>(FirstCharacter(text.substr(shown)).size(), 1);
    if (text[shown] == '"' || text[shown] == '\\') quoted += '\\';
    quoted += Printable(text.substr(shown, length));
    shown += length;
  }
  return quoted + (shown < text.size() ? "...\"" : "\"");
}

NearestName::NearestName(std::string_view wrong)
    : wrong_(wrong.substr(0, kLongestName + 1)), distance_(Tolerance(wrong_) + 1) {}

void NearestName::Consider(std::string_view valid) {
  if (wrong_.empty() || std::max(wrong_.size(), valid.size()) > kLongestName) return;
  const size_t distance = IsShortFor(wrong_, valid) ? 1 : EditDistance(wrong_, valid, distance_);
  if (distance >= distance_) return;
  nearest_ = valid;
  distance_ = distance;
}

std::string NearestName::Hint() const {
  return nearest_.empty() ? "" : " (did you mean " + Quoted(nearest_) + "?)";
}

}  // namespace belfry::base
