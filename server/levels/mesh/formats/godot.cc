#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "levels/mesh/formats/formats.h"
#include "levels/mesh/formats/godot_text.h"

namespace belfry::levels {
namespace godot {
namespace {

constexpr size_t kMaxNesting = 64;
constexpr int kMaxFoldersUp = 12;

struct File {
  std::filesystem::path path;
  std::string text;
  std::vector<Section> sections;
  std::vector<const Section*> nodes;
  std::map<std::string, const Section*> sub_resources;  // By id.
  std::map<std::string, const Section*> ext_resources;
};

struct SectionInFile {
  const File* file = nullptr;
  const Section* section = nullptr;

  Error Fault(std::string message) const {
    return {{file->path.string(), section->line}, std::move(message)};
  }
};

struct Node {
  Scene::NodeIndex parent = Scene::kNoNode;
  std::string type;
  // Where it is declared, and then each scene that overrides it.
  std::vector<SectionInFile> sections;
  Transform3 to_scene;
  std::optional<SectionInFile> unread_transform;  // Its own or an ancestor's.

  // The value that applies, and where it is.
  std::pair<std::string_view, SectionInFile> Property(std::string_view name) const {
    for (const SectionInFile& each : std::views::reverse(sections)) {
      const std::string_view value = each.section->Property(name);
      if (!value.empty()) return {value, each};
    }
    return {};
  }
};

// The numbers of a value such as Transform3D(...).
std::optional<std::vector<double>> NumbersOf(std::string_view value) {
  const auto arguments = TakeArguments(value);
  return arguments ? ParseNumbers(*arguments) : std::nullopt;
}

// Null if `reference`, such as SubResource("1"), is none of `resources`.
const Section* Follow(const std::map<std::string, const Section*>& resources,
                      std::string_view reference) {
  const auto found = resources.find(Unquote(TakeArguments(reference).value_or("")));
  return found == resources.end() ? nullptr : found->second;
}

// Sets `to_scene`. Godot writes the rows of the basis, and then the origin.
void Place(Node& node, const Node* parent) {
  if (const auto [value, where] = node.Property("transform"); !value.empty()) {
    const std::vector<double> n = NumbersOf(value).value_or(std::vector<double>());
    if (n.size() != 12) {
      node.unread_transform = where;
    } else {
      node.to_scene = {{Vec3{n[0], n[3], n[6]}, {n[1], n[4], n[7]}, {n[2], n[5], n[8]}},
                       {n[9], n[10], n[11]}};
    }
  }
  for (const char* name : {"position", "translation", "rotation", "rotation_degrees", "scale"}) {
    const auto [value, where] = node.Property(name);
    if (value.starts_with("Vector3")) node.unread_transform = where;
  }
  if (parent == nullptr || parent->type == "Node" || node.Property("top_level").first == "true") {
    return;
  }
  node.to_scene = node.to_scene.Then(parent->to_scene);
  if (!node.unread_transform) node.unread_transform = parent->unread_transform;
}

class SceneReader {
 public:
  explicit SceneReader(Files& files) : files_(files) { scene_.is_navmesh = true; }

  Result<Scene> Read(const std::filesystem::path& path, std::string_view text) && {
    const Result<const File*> file = Parse(path, std::string(text));
    if (!file.ok()) return file.error();
    if (std::optional<Error> error = AddFile(**file)) return *std::move(error);
    if (scene_.triangles.empty()) {
      return Error{
          {path.string()},
          "this file has no baked NavigationMesh; bake one in Godot and save it, or export "
          "the scene as .glb"};
    }
    return std::move(scene_);
  }

 private:
  std::optional<Error> AddFile(const File& file) {
    if (file.sections[0].kind == "gd_resource") return AddResource(file, Scene::kNoNode, {});
    if (std::optional<Error> error = AddScene(file, Scene::kNoNode)) return error;
    for (Scene::NodeIndex index = 0; index < nodes_.size(); ++index) {
      Node& node = nodes_[index];
      Place(node, node.parent == Scene::kNoNode ? nullptr : &nodes_[node.parent]);
      if (std::optional<Error> error = AddContents(node, index)) return error;
    }
    return std::nullopt;
  }

  Result<const File*> Parse(const std::filesystem::path& path, std::string text) {
    auto file = std::make_unique<File>(File{path, std::move(text)});
    Result<std::vector<Section>> sections = ParseSections(path, file->text);
    if (!sections.ok()) return sections.error();
    file->sections = std::move(*sections);
    for (const Section& section : file->sections) {
      const std::string id = Unquote(section.Attribute("id"));
      if (section.kind == "node") file->nodes.push_back(&section);
      if (section.kind == "sub_resource") file->sub_resources[id] = &section;
      if (section.kind == "ext_resource") file->ext_resources[id] = &section;
    }
    return (parsed_[path] = std::move(file)).get();
  }

  Result<const File*> Open(const std::filesystem::path& path) {
    if (const auto found = parsed_.find(path); found != parsed_.end()) return found->second.get();
    Result<std::string> text = files_.Read(path);
    if (!text.ok()) return text.error();
    return Parse(path, std::move(*text));
  }

  // "res://" is the project's folder: the nearest above `from` under which the file is.
  Result<const File*> Find(SectionInFile from) {
    const std::string reference = Unquote(from.section->Attribute("path"));
    constexpr std::string_view kProject = "res://";
    if (!reference.starts_with(kProject)) return Open(ResolvePath(from.file->path, reference));
    std::string up;
    for (int folders = 0; folders < kMaxFoldersUp; ++folders, up += "../") {
      Result<const File*> file =
          Open(ResolvePath(from.file->path, up + reference.substr(kProject.size())));
      if (file.ok() || !file.error().not_found) return file;
    }
    Error error = from.Fault(base::Quoted(reference) + " is not under any folder above this file");
    error.not_found = true;
    return error;
  }

  Result<const File*> OpenExternal(SectionInFile resource) {
    auto found = external_.find(resource.section);
    if (found == external_.end()) found = external_.emplace(resource.section, Find(resource)).first;
    return found->second;
  }

  Scene::NodeIndex ChildOf(Scene::NodeIndex parent, const std::string& name) {
    const auto [found, is_new] = children_.try_emplace({parent, name});
    if (is_new) {
      found->second = scene_.AddNode(scene_.AddName(name), parent);
      nodes_.push_back({.parent = parent});
    }
    return found->second;
  }

  // Adds the nodes on the way that are not declared, as those of an imported model are not.
  Scene::NodeIndex NodeAt(Scene::NodeIndex node, const std::string& path) {
    for (const absl::string_view name : absl::StrSplit(path, '/')) {
      if (name != "." && nodes_.size() <= kMaxSceneNodes) node = ChildOf(node, std::string(name));
    }
    return node;
  }

  // Adds the nodes of a scene. If it is an instance, `root` is the node that stands for its root.
  std::optional<Error> AddScene(const File& file, Scene::NodeIndex root) {
    for (const Section* declaration : file.nodes) {
      const Section& section = *declaration;
      const SectionInFile here = {&file, &section};
      const std::string name = Unquote(section.Attribute("name"));
      if (root == Scene::kNoNode) root = ChildOf(root, name);
      Scene::NodeIndex node = root;
      if (const std::string parent = Unquote(section.Attribute("parent")); !parent.empty()) {
        node = ChildOf(NodeAt(root, parent), name);
      }
      if (std::max(++declarations_, nodes_.size()) > kMaxSceneNodes) {
        return here.Fault(absl::StrCat("this scene has over ", kMaxSceneNodes, " nodes"));
      }
      if (std::optional<Error> error = AddInstance(here, node)) return error;
      if (section.attributes.contains("type"))
        nodes_[node].type = Unquote(section.Attribute("type"));
      nodes_[node].sections.push_back(here);
    }
    return std::nullopt;
  }

  // Any scene may hold a region, so none is skipped. An imported model, such as a .glb, is.
  std::optional<Error> AddInstance(SectionInFile here, Scene::NodeIndex node) {
    const Section* resource = Follow(here.file->ext_resources, here.section->Attribute("instance"));
    const std::string path = resource == nullptr ? "" : Unquote(resource->Attribute("path"));
    if (!path.ends_with(".tscn") && !path.ends_with(".scn")) return std::nullopt;
    const Result<const File*> file = OpenExternal({here.file, resource});
    if (!file.ok() && !file.error().not_found) return file.error();
    if (!file.ok()) {
      return here.Fault(absl::StrCat(
          "this node instances ", base::Quoted(path),
          ", which is missing and may hold a part of the navigation mesh; copy it from the Godot "
          "project, or save the NavigationMesh as .tres and name that file"));
    }
    if (++nesting_ > kMaxNesting) {
      return here.Fault(
          absl::StrCat("this scene is inside itself, or over ", kMaxNesting, " deep"));
    }
    std::optional<Error> error = AddScene(**file, node);
    --nesting_;
    return error;
  }

  std::optional<Error> AddContents(const Node& node, Scene::NodeIndex index) {
    if ((node.type == "Marker3D" || node.type == "Position3D") && !node.unread_transform) {
      scene_.anchors.push_back({index, node.to_scene.origin, node.to_scene.axes[2] * -1});
    }
    if (node.type != "NavigationRegion3D" && node.type != "NavigationMeshInstance") return {};
    auto [reference, where] = node.Property("navigation_mesh");
    if (reference.empty()) std::tie(reference, where) = node.Property("navmesh");
    if (reference.empty() || reference == "null" || node.Property("enabled").first == "false") {
      return std::nullopt;
    }
    if (node.unread_transform) {
      return node.unread_transform->Fault(
          R"(this node must be placed by a "transform" of 12 numbers; save the scene in Godot)");
    }
    const bool is_inside = reference.starts_with("SubResource");
    const SectionInFile resource = {
        where.file,
        Follow(is_inside ? where.file->sub_resources : where.file->ext_resources, reference)};
    if (resource.section == nullptr) {
      return where.Fault("this file has no resource " + base::Quoted(reference));
    }
    if (is_inside) return AddNavmesh(resource, index, node.to_scene);
    const Result<const File*> file = OpenExternal(resource);
    return file.ok() ? AddResource(**file, index, node.to_scene) : file.error();
  }

  std::optional<Error> AddResource(const File& file, Scene::NodeIndex node,
                                   const Transform3& to_scene) {
    const std::string type = Unquote(file.sections[0].Attribute("type"));
    const auto resource = std::ranges::find(file.sections, "resource", &Section::kind);
    if (type != "NavigationMesh") {
      return Error{{file.path.string(), 1},
                   "this resource must be a NavigationMesh, not " + base::Quoted(type)};
    }
    if (resource == file.sections.end()) return std::nullopt;
    return AddNavmesh({&file, &*resource}, node, to_scene);
  }

  std::optional<Error> AddNavmesh(SectionInFile navmesh, Scene::NodeIndex node,
                                  const Transform3& to_scene) {
    if (navmesh.section->Property("vertices").empty()) return std::nullopt;
    const auto numbers = NumbersOf(navmesh.section->Property("vertices"));
    if (!numbers || numbers->size() % 3 != 0) {
      return navmesh.Fault(R"(the "vertices" of this mesh must be three numbers each)");
    }
    const size_t first = scene_.vertices.size();
    for (size_t at = 0; at < numbers->size(); at += 3) {
      scene_.vertices.push_back(to_scene({(*numbers)[at], (*numbers)[at + 1], (*numbers)[at + 2]}));
    }
    scene_.parts.push_back({.node = node});
    std::string_view polygons = navmesh.section->Property("polygons");
    std::string problem = scene_.SizeProblem();
    while (const auto arguments = problem.empty() ? TakeArguments(polygons) : std::nullopt) {
      problem = AddPolygon(*arguments, first);
    }
    return problem.empty() ? std::nullopt : std::optional(navmesh.Fault(problem));
  }

  // Returns what is wrong with it.
  std::string AddPolygon(std::string_view arguments, size_t first_vertex) {
    const auto count = static_cast<double>(scene_.vertices.size() - first_vertex);
    const auto indices = ParseNumbers(arguments);
    if (!indices || indices->size() > kMaxFaceCorners ||
        std::ranges::any_of(*indices, [&](double index) { return index < 0 || index >= count; })) {
      return absl::StrCat("the polygon ", base::Quoted(arguments), " must name at most ",
                          kMaxFaceCorners, " of the ", count, " vertices of this mesh");
    }
    std::vector<uint32_t> corners;
    for (const double index : *indices)
      corners.push_back(first_vertex + static_cast<size_t>(index));
    scene_.AddFace(corners, static_cast<uint32_t>(scene_.parts.size() - 1));
    return scene_.SizeProblem();
  }

  Files& files_;
  Scene scene_;
  std::vector<Node> nodes_;  // One for each of the scene's.
  std::map<std::pair<Scene::NodeIndex, std::string>, Scene::NodeIndex> children_;
  std::map<std::filesystem::path, std::unique_ptr<File>> parsed_;
  std::map<const Section*, Result<const File*>> external_;
  size_t declarations_ = 0;
  size_t nesting_ = 0;
};

}  // namespace
}  // namespace godot

Result<Scene> ReadGodot(const std::filesystem::path& path, std::string_view text, Files& files) {
  return godot::SceneReader(files).Read(path, text);
}

}  // namespace belfry::levels
