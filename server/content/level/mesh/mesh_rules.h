#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "content/level/select/wildcard.h"
#include "content/report.h"
#include "ground/build.h"
#include "levels/mesh/bake/bake.h"
#include "levels/mesh/geometry.h"

namespace belfry::content {

// Picks the triangles that meet both lists. An empty list is met by all.
struct MeshSelector {
  Wildcards objects;  // An object includes what is inside it.
  Wildcards materials;
};

struct MeshCostRule {
  MeshSelector selector;
  ground::Cost cost = ground::kUsualCost;
};

// What a level document says of a mesh.
struct MeshRules {
  bool is_navmesh = false;
  double unit_mm = 1000;
  levels::UpAxis up = levels::UpAxis::kY;
  std::vector<MeshSelector> only;  // Empty: everything.
  std::vector<MeshSelector> ignored;
  std::vector<MeshSelector> blocked;
  std::vector<MeshCostRule> costs;
  std::vector<ground::CostRegion> cost_regions;
  std::vector<Location> cost_region_locations;  // One for each of `cost_regions`.
  Wildcards markers;

  levels::BakeSettings baking;  // Before the level's origin is added.
  std::filesystem::path bake_file;
  std::optional<Name> baking_field;  // One that was given and that only a bake uses.
};

}  // namespace belfry::content
