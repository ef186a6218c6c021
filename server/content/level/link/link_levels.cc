#include "content/level/link/link_levels.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/spelling.h"
#include "base/utf8.h"
#include "content/link/chance_keys.h"
#include "ground/build.h"

namespace belfry::content {
namespace {

void RefuseSharedSpaces(const LevelsDraft& levels, Report& report) {
  for (size_t i = 1; i < levels.grounds.size(); ++i) {
    const GroundDraft& first = levels.grounds[i - 1];
    const GroundDraft& second = levels.grounds[i];
    if (first.space != second.space) continue;
    report.Add(second.document->where,
               absl::StrFormat("%s and %s are both the ground of %s; %s", base::Quoted(first.file),
                               base::Quoted(second.file), DescribeSpace(first.space),
                               first.document == second.document
                                   ? "rename one"
                                   : R"(give one of their levels another "space")"));
  }
}

// The pieces of a gate in the editor share their id, and no others may.
void RefuseSharedIds(const LevelsDraft& levels, const UnparsedContent& unread, Report& report) {
  SymbolTable level_ids("level", unread, report);
  for (const LevelDraft& level : levels.documents) level_ids.Define(level.id);
  SymbolTable gate_ids("gate", unread, report);
  std::set<std::string> drawn;
  for (const GateDraft& gate : levels.gates) {
    if (!gate.is_object || drawn.insert(gate.id.text).second) gate_ids.Define(gate.id);
  }
}

void RefuseGatesWithNoLevel(const LevelsDraft& levels, Report& report) {
  std::set<std::string> spaces;
  for (const GroundDraft& ground : levels.grounds) spaces.insert(ground.space);
  for (const GateDraft& gate : levels.gates) {
    if (gate.outline.empty() || spaces.contains(gate.space.text)) continue;
    base::NearestName nearest(gate.space.text);
    for (const std::string& space : spaces) nearest.Consider(space);
    report.Add(gate.space.where,
               absl::StrFormat(R"(a gate is an area of a level, and %s has none%s; without a )"
                               R"(level, give the road a "when")",
                               DescribeSpace(gate.space.text), nearest.Hint()));
  }
}

ground::GateRegion RegionOfGate(const Gate& gate, ground::GateIndex index) {
  ground::GateRegion region{.region = {.outlines = {gate.outline}}, .gate = index};
  if (gate.height) {
    region.region.low_z = gate.height->low;
    region.region.high_z = gate.height->high;
  }
  return region;
}

// So that a gate which starts at the height of its floor leaves no way under it where the bake is a
// little lower than the mesh.
void LowerByBakeError(const LevelDraft& level, std::vector<ground::GateRegion>& gates) {
  const int32_t error = 2 * std::get<MeshRules>(level.rules).baking.cell;
  for (ground::GateRegion& gate : gates) {
    gate.region.low_z = std::max(gate.region.low_z, -base::kMaxCoordinate) - error;
  }
}

}  // namespace

void LinkGates(LevelsDraft& levels, Scope& scope, Spaces& spaces, World& world) {
  for (const GroundDraft& ground : levels.grounds) spaces.IndexOf(ground.space);
  std::ranges::stable_sort(levels.grounds, {},
                           [&](const GroundDraft& ground) { return spaces.IndexOf(ground.space); });
  std::ranges::stable_sort(levels.gates, {},
                           [](const GateDraft& gate) { return std::string_view(gate.id.text); });
  RefuseSharedSpaces(levels, scope.report);
  RefuseSharedIds(levels, UnparsedContent(), scope.report);
  if (levels.complete) RefuseGatesWithNoLevel(levels, scope.report);
  for (const GateDraft& gate : levels.gates) {
    world.gates.push_back({.id = gate.id.text,
                           .space = spaces.IndexOf(gate.space.text),
                           .outline = gate.outline,
                           .height = gate.height,
                           .data = gate.data});
    Condition when = LinkCondition(gate.when, scope);
    ChanceKeys::Share(when.chance, ChanceKeys(world.seed).Line("gate", gate.id.text));
    world.closables.push_back({.when = std::move(when),
                               .name = "the gate " + base::Quoted(gate.id.text),
                               .source = scope.report.SourceOf(gate.where)});
  }
}

void BuildLevels(const LevelsDraft& levels, Report& report, World& world) {
  std::map<SpaceIndex, std::vector<ground::GateRegion>> gates;
  for (ground::GateIndex i = 0; i < world.gates.size(); ++i) {
    gates[world.gates[i].space].push_back(RegionOfGate(world.gates[i], i));
  }
  Spaces spaces(world.spaces);
  for (const GroundDraft& ground : levels.grounds) {
    const LevelDraft& document = *ground.document;
    const SpaceIndex space = spaces.IndexOf(ground.space);
    ground::Markings markings = ground.markings;
    markings.gates = std::move(gates[space]);
    if (!ground.baked_from.empty()) LowerByBakeError(document, markings.gates);
    absl::StatusOr<ground::Mesh> mesh = std::visit(
        [&](const auto& surface) { return ground::BuildMesh(surface, markings); }, ground.surface);
    if (!mesh.ok()) {
      report.Add(document.where,
                 base::Quoted(ground.file) + ": " + std::string(mesh.status().message()));
      continue;
    }
    if (mesh->triangles().empty()) {
      report.Warn(document.where, "nothing in " + base::Quoted(ground.file) + " is walkable",
                  kLevel);
    }
    Level level{.id = document.id.text,
                .space = space,
                .file = base::Printable(ground.file),
                .mesh = std::make_shared<const ground::Mesh>(*std::move(mesh)),
                .maps = ground.maps,
                .data = document.data,
                .source = report.SourceOf(document.id.where)};
    for (PlacedMap& map : level.maps) map.origin.space = space;
    world.levels.push_back(std::move(level));
  }
}

}  // namespace belfry::content
