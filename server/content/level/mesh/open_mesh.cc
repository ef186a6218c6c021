#include "content/level/mesh/open_mesh.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "base/spelling.h"
#include "content/level/select/inventory.h"
#include "levels/mesh/read_scene.h"

namespace belfry::content {
namespace {

using levels::Scene;

// Applies selectors to a scene, and reports each name that nothing in it has.
class SceneQuery {
 public:
  SceneQuery(const Scene& scene, Report& report) : scene_(scene), report_(report) {
    for (const Scene::Node& node : scene.nodes) objects_.insert(node.name);
    for (const Scene::Part& part : scene.parts) materials_.insert(part.material);
  }

  bool ok() const { return ok_; }

  // By node: whether it or an ancestor has one of the names.
  std::vector<bool> Nodes(const Wildcards& names) {
    const std::vector<bool> named = Matching(names, objects_, "object");
    std::vector<bool> picked;
    picked.reserve(scene_.nodes.size());
    for (const auto [name, parent] : scene_.nodes) {
      picked.push_back(named[name] || (parent != Scene::kNoNode && picked[parent]));
    }
    return picked;
  }

  std::vector<size_t> Parts(const std::vector<MeshSelector>& selectors) {
    std::vector<size_t> picked;
    for (const auto& [objects, materials] : selectors) {
      const std::vector<bool> nodes = Nodes(objects);
      const std::vector<bool> named = Matching(materials, materials_, "material");
      for (size_t i = 0; i < scene_.parts.size(); ++i) {
        const auto [node, material] = scene_.parts[i];
        const bool in_object = objects.empty() || (node != Scene::kNoNode && nodes[node]);
        if (in_object && (materials.empty() || named[material])) picked.push_back(i);
      }
    }
    return picked;
  }

 private:
  // By name.
  std::vector<bool> Matching(const Wildcards& wildcards, const std::set<Scene::NameIndex>& among,
                             const char* noun) {
    std::vector<bool> matching(scene_.names.size());
    for (const Wildcard& wildcard : wildcards) {
      bool found = false;
      for (const Scene::NameIndex name : among) {
        if (wildcard.Matches(scene_.names[name])) matching[name] = found = true;
      }
      if (!found) ReportUnknown(wildcard.written(), among, noun);
    }
    return matching;
  }

  void ReportUnknown(const Name& wrong, const std::set<Scene::NameIndex>& among, const char* noun) {
    std::set<std::string> names;
    for (const Scene::NameIndex name : among) names.insert(scene_.names[name]);
    names.erase("");
    report_.Add(wrong.where, absl::StrCat("this mesh has no ", noun, " ", base::Quoted(wrong.text),
                                          HintAmong(wrong.text, names)));
    ok_ = false;
  }

  const Scene& scene_;
  Report& report_;
  std::set<Scene::NameIndex> objects_;
  std::set<Scene::NameIndex> materials_;
  bool ok_ = true;
};

std::vector<levels::PartUse> UsesOfParts(const Scene& scene, const MeshRules& rules,
                                         SceneQuery& query) {
  std::vector<levels::PartUse> uses(scene.parts.size(), {.ignored = !rules.only.empty()});
  for (const size_t part : query.Parts(rules.only)) uses[part].ignored = false;
  for (const size_t part : query.Parts(rules.ignored)) uses[part].ignored = true;
  for (const size_t part : query.Parts(rules.blocked)) uses[part].blocked = true;
  for (const auto& [selector, cost] : rules.costs) {
    for (const size_t part : query.Parts({selector})) uses[part].cost = cost;
  }
  return uses;
}

levels::Result<std::vector<OpenMesh::Marker>> MarkersOfScene(const Scene& scene,
                                                             const std::vector<bool>& picked,
                                                             const levels::Transform3& to_mm) {
  std::vector<OpenMesh::Marker> markers;
  for (const Scene::Anchor& anchor : scene.anchors) {
    const std::string& name = scene.names[scene.nodes[anchor.node].name];
    if (!picked[anchor.node] || name.empty()) continue;
    const std::optional<ground::Vertex> at = levels::RoundToVertex(to_mm(anchor.at));
    if (!at) {
      return levels::Error{.message =
                               "the node " + base::Quoted(name) + " is too far from the origin"};
    }
    const levels::Vec3 forward = to_mm.Direction(anchor.forward);
    const int64_t degrees = std::lround(std::atan2(forward.y, forward.x) * 180 / std::numbers::pi);
    markers.push_back(
        {name, {at->x, at->y, at->z}, static_cast<Facing>((degrees % 360 + 360) % 360)});
  }
  return markers;
}

}  // namespace

std::optional<OpenMesh> OpenMeshOf(const LevelDraft& level, const MeshRules& rules,
                                   levels::Files& files, Report& report) {
  const auto fail = [&](const levels::Error& error) {
    ReportMeshError(level, error, report);
    return std::nullopt;
  };
  const levels::Result<Scene> scene = levels::ReadScene(level.path.text, files);
  if (!scene.ok()) return fail(scene.error());
  const bool is_navmesh = rules.is_navmesh || scene->is_navmesh;
  if (is_navmesh && rules.baking_field) {
    report.Add(rules.baking_field->where, "a navigation mesh is taken as it is, so it has no " +
                                              base::Quoted(rules.baking_field->text));
    return std::nullopt;
  }
  SceneQuery query(*scene, report);
  const std::vector<levels::PartUse> uses = UsesOfParts(*scene, rules, query);
  const std::vector<bool> marker_nodes = query.Nodes(rules.markers);
  if (!query.ok()) return std::nullopt;
  if (const auto error = is_navmesh ? levels::CheckNavmeshSize(*scene, uses) : std::nullopt) {
    return fail(*error);
  }

  const levels::Transform3 to_mm = levels::ToMillimetres(rules.unit_mm, rules.up);
  auto geometry = levels::GeometryOf(*scene, to_mm, uses, level.default_cost);
  if (!geometry.ok()) return fail(geometry.error());
  auto markers = MarkersOfScene(*scene, marker_nodes, to_mm);
  if (!markers.ok()) return fail(markers.error());
  if (markers->empty() && !rules.markers.empty()) {
    report.Add(rules.markers.front().written().where,
               "this picks no empty node of glTF and no Marker3D of Godot");
    return std::nullopt;
  }
  return OpenMesh{std::move(*geometry), is_navmesh, std::move(*markers)};
}

void ReportMeshError(const LevelDraft& level, const levels::Error& error, Report& report) {
  if (error.not_found && error.where.line == 0) {
    report.Add(level.path.where, "no such file: " + base::Quoted(error.where.file));
  } else {
    report.Add(error.where.file.empty() ? level.path.where : report.Pin(error.where),
               error.message);
  }
}

}  // namespace belfry::content
