#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "content/model/calendar.h"
#include "content/model/draw.h"

namespace belfry::content {

// Gives chances their keys. A key is made of what identifies its line, and never of a position, so
// that editing one line does not change the draws of another.
class ChanceKeys {
 public:
  explicit ChanceKeys(uint64_t seed) : seed_(seed) {}

  // What identifies a line: its kind, and then texts and numbers.
  template <typename... Parts>
  Draw Line(std::string_view kind, const Parts&... parts) const {
    Draw line = Draw(seed_).With(kind);
    ((line = line.With(parts)), ...);
    return line;
  }

  // Lines that are identified alike are told apart by a count.
  void Assign(Chance& chance, Draw line) {
    if (!chance.is_certain()) chance.key = line.With(uses_[line]++);
  }

  void Assign(Shared<Condition>& when, Draw line) {
    if (when->chance.is_certain()) return;
    Condition keyed = when;
    Assign(keyed.chance, line);
    when = keyed;
  }

  // Each NPC needs a ChanceKeys of its own for this, so that the count is of its own variants.
  void AssignToVariant(Chance& chance, std::string_view routine_id) {
    Assign(chance, Line("variant", routine_id));
  }

  // For the parts of one thing, which are drawn together.
  static void Share(Chance& chance, Draw line) {
    if (!chance.is_certain()) chance.key = line.With(int64_t{0});
  }

 private:
  uint64_t seed_;
  std::map<Draw, int64_t> uses_;
};

}  // namespace belfry::content
