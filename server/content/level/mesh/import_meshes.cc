#include "content/level/mesh/import_meshes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/spelling.h"
#include "base/utf8.h"
#include "content/level/editor_ids.h"
#include "content/level/mesh/open_mesh.h"
#include "levels/mesh/bake/bake_file.h"

namespace belfry::content {
namespace {

const char* Describe(levels::BakeFault fault) {
  switch (fault) {
    case levels::BakeFault::kStale:
      return "is stale, as the mesh or the level's settings have changed";
    case levels::BakeFault::kOtherVersion:
      return "was written by another version of Belfry";
    case levels::BakeFault::kDamaged:
      break;
  }
  return "is damaged";
}

// `text` as one word of a POSIX shell.
std::string ShellWord(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("/._-+:,@").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

levels::Result<std::vector<ground::Face>> ReadBakedFaces(const MeshRules& rules,
                                                         const levels::Geometry& geometry,
                                                         const std::string& world_folder,
                                                         levels::Files& files) {
  const auto needs_baking = [&](const char* fault, const char* more = "") {
    return levels::Error{.message =
                             absl::StrCat("the bake ", base::Quoted(rules.bake_file.string()), " ",
                                          fault, "; run `belfry bake ",
                                          ShellWord(base::Printable(world_folder)), "`", more)};
  };
  const levels::Result<std::string> text = files.Read(rules.bake_file);
  if (!text.ok() && !text.error().not_found) return text.error();
  if (!text.ok()) {
    return needs_baking("is missing", R"(, or if this is a navigation mesh, add "navmesh": true)");
  }
  auto parsed = levels::ParseBake(*text, levels::SourceHash(geometry.facets, rules.baking));
  if (const auto* fault = std::get_if<levels::BakeFault>(&parsed)) {
    return needs_baking(Describe(*fault));
  }
  std::vector<ground::Face> faces;
  for (auto& [surface, corners] : std::get<std::vector<levels::BakedFace>>(parsed)) {
    if (surface >= geometry.costs.size()) return needs_baking("is damaged");
    faces.push_back({std::move(corners), geometry.costs[surface]});
  }
  return faces;
}

// Returns whether it is still within the limit.
bool MoveBy(const Point& origin, auto& point) {
  point.x += origin.x;
  point.y += origin.y;
  point.z += origin.z;
  return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <=
         base::kMaxCoordinate;
}

bool MoveToOrigin(const Point& origin, std::vector<ground::Face>& faces, OpenMesh& mesh) {
  bool fits = true;
  for (ground::Face& face : faces) {
    for (ground::Vertex& corner : face.corners) fits = MoveBy(origin, corner) && fits;
  }
  for (OpenMesh::Marker& marker : mesh.markers) fits = MoveBy(origin, marker.at) && fits;
  return fits;
}

bool ImportMesh(const LevelDraft& level, const MeshRules& rules, LevelsDraft& all, Draft& draft,
                levels::Files& files, Report& report) {
  std::optional<OpenMesh> mesh = OpenMeshOf(level, rules, files, report);
  if (!mesh) return false;
  auto faces = mesh->is_navmesh ? levels::FacesOf(mesh->geometry)
                                : ReadBakedFaces(rules, mesh->geometry, all.world_folder, files);
  if (faces.ok() && !MoveToOrigin(level.origin, *faces, *mesh)) {
    faces =
        levels::Error{.message = R"(with its "origin_mm", this mesh is not within 500 km of 0)"};
  }
  if (!faces.ok()) {
    ReportMeshError(level, faces.error(), report);
    return false;
  }
  all.grounds.push_back(
      {.document = &level,
       .space = level.space.text,
       .file = level.path.text,
       .surface = std::move(*faces),
       .markings = {.costs = rules.cost_regions, .agent_radius_mm = rules.baking.radius}});
  if (!mesh->is_navmesh) all.grounds.back().baked_from = std::move(mesh->geometry.facets);
  const Location file = report.Pin({level.path.text});
  for (const OpenMesh::Marker& marker : mesh->markers) {
    draft.markers.push_back({.id = {IdFrom(marker.name, "marker"), file},
                             .origin = MarkerOrigin::kObject,
                             .at = marker.at,
                             .space = level.space.text,
                             .facing = marker.facing});
  }
  return true;
}

}  // namespace

void ImportMeshes(LevelsDraft& levels, Draft& draft, levels::Files& files, Report& report) {
  for (const LevelDraft& level : levels.documents) {
    const auto* rules = std::get_if<MeshRules>(&level.rules);
    if (rules != nullptr && !ImportMesh(level, *rules, levels, draft, files, report)) {
      levels.complete = false;
    }
  }
}

}  // namespace belfry::content
