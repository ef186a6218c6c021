#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "content/level/mesh/mesh_rules.h"
#include "content/level/tiles/frame.h"
#include "content/level/tiles/tile_rules.h"
#include "content/link/draft.h"
#include "ground/build.h"

// Levels and gates on their way from documents to a World. ImportLevels turns each LevelDraft into
// GroundDrafts, and LinkLevels builds a mesh from each of those.
namespace belfry::content {

// A "level" document.
struct LevelDraft {
  Location where;
  Name id;
  Name space;
  Name path;  // Of its file or folder, resolved against the document's.
  bool is_folder = false;
  std::string zone;
  Point origin;
  std::optional<int32_t> agent_radius_mm;
  ground::Cost default_cost = ground::kUsualCost;
  std::string data;
  // What its kind of file needs. Nothing, if the document has errors.
  std::variant<std::monostate, TileRules, MeshRules> rules;
};

// The ground of one space, as a level's files give it.
struct GroundDraft {
  const LevelDraft* document = nullptr;
  std::string space;
  std::string file;
  std::variant<ground::FlatMap, std::vector<ground::Face>> surface;
  ground::Markings markings;  // With no gates yet.
  int64_t snap_mm = 2000;     // How far a marker may be moved to put it on the ground.

  // For a baked mesh only. The level's origin is not added to them.
  std::vector<levels::Facet> baked_from;

  // These two are for tile maps only.
  std::optional<Frame> frame;
  std::vector<PlacedMap> maps;
};

// A "gate" document, or one piece of a gate that was drawn in the editor.
struct GateDraft {
  Location where;
  Name id;
  Name space;
  std::vector<Corner> outline;
  std::vector<TileDraft> tiles;  // Opposite corners, until ImportLevels makes them the outline.
  bool is_addition = false;      // It has neither, and adds to the editor's gate of this id.
  bool is_object = false;        // It was drawn in the editor.
  std::optional<Storey> height;
  ConditionDraft when;
  std::string data;
};

struct LevelsDraft {
  std::vector<LevelDraft> documents;
  std::vector<GateDraft> gates;
  std::vector<GroundDraft> grounds;    // They point into `documents`.
  bool complete = true;                // If not, a level had errors, and may have given anything.
  std::string world_folder = "WORLD";  // For the message that says to bake it.
};

}  // namespace belfry::content
