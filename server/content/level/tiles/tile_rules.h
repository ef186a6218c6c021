#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/level/select/selector.h"
#include "content/link/draft.h"
#include "ground/mesh.h"

namespace belfry::content {

// What an object in the editor can be.
enum class ObjectKind : uint8_t { kMarker, kSeat, kRoom, kDoor, kGate };
inline constexpr std::string_view kObjectKindNames[] = {"marker", "seat", "room", "door", "gate"};

inline std::string NameOfKind(ObjectKind kind) {
  return std::string(kObjectKindNames[static_cast<size_t>(kind)]);
}

struct CostRule {
  Selector selector;
  ground::Cost cost = ground::kUsualCost;
};

struct WarpRule {
  Selector selector;  // Its properties have the placeholders, unless it has a `map_property`.
  std::optional<Name> map_property;
  std::optional<Wildcard> pattern;  // Set with `map_property`.
  ConditionDraft when;
};

// An item of a level's "doors".
struct DoorRule {
  std::optional<Name> map;
  TileDraft tile;
  std::optional<Name> to_map;
  TileDraft to_tile;
  RoadDraft road;  // With no ends.
};

// The part of a "level" document that only tile maps have.
struct TileRules {
  Wildcards maps;
  std::optional<Name> main_map;
  int32_t tile_mm = 1000;

  Selectors blocked;
  bool needs_no_walls = false;  // It has a floor, or an empty list of walls.
  Selectors floor;
  std::vector<CostRule> costs;
  Selectors tile_data;

  // By ObjectKind. Unset: those of the class that the kind is named.
  std::array<std::optional<Selectors>, std::size(kObjectKindNames)> objects;
  bool qualifies_ids = false;
  std::vector<WarpRule> warps;
  std::vector<DoorRule> doors;
};

}  // namespace belfry::content
