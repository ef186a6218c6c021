#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "content/model/calendar.h"

namespace belfry::content {

inline constexpr int32_t kTopOfScale = 100;

// The three scales of a relationship, each from 0 to 100, or what is added to them.
struct Feelings {
  int32_t trust = 0;
  int32_t fear = 0;
  int32_t intimacy = 0;

  auto operator<=>(const Feelings&) const = default;
};

struct Interaction {
  std::string id;
  Feelings adds;
  std::string data;
};

// An inclusive range on a scale.
struct Span {
  int32_t least = 0;
  int32_t most = kTopOfScale;

  bool operator==(const Span&) const = default;
};

// Gives an NPC the demeanour `words` if all the rule's conditions hold.
struct DemeanourRule {
  std::string words;

  // A rule with any of these four conditions is for the demeanour toward a player.
  std::optional<Span> trust;
  std::optional<Span> fear;
  std::optional<Span> intimacy;
  std::vector<std::string> last_interactions;  // Sorted. Empty means any.

  Choices modes = 0;
  Choices states = 0;
  Choices drivers = 0;
  std::vector<std::string> npcs;  // Sorted ids of NPCs and crowds. Empty means any.

  bool operator==(const DemeanourRule&) const = default;

  bool is_personal() const { return trust || fear || intimacy || !last_interactions.empty(); }
};

}  // namespace belfry::content
