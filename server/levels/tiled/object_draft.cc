#include "levels/tiled/object_draft.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "levels/grid.h"
#include "levels/tile_limits.h"
#include "levels/tiled/read_gids.h"
#include "levels/tiled/read_properties.h"

namespace belfry::levels::tiled {
namespace {

constexpr std::pair<std::string_view, Shape::Kind> kShapeNames[] = {
    {"point", Shape::Kind::kPoint},       {"ellipse", Shape::Kind::kEllipse},
    {"capsule", Shape::Kind::kCapsule},   {"polygon", Shape::Kind::kPolygon},
    {"polyline", Shape::Kind::kPolyline},
};

bool HasPoints(Shape::Kind kind) {
  return kind == Shape::Kind::kPolygon || kind == Shape::Kind::kPolyline;
}

bool ParseCoordinate(absl::string_view text, double& number) {
  return absl::SimpleAtod(text, &number) && std::abs(number) <= kMaxPixels;
}

std::vector<Vec> ReadPoints(const Node& object, std::string_view name, Budget& budget) {
  std::vector<Vec> points;
  if (!object.is_xml()) {
    for (const Node& point : object.List(name)) {
      points.push_back({point.Number("x"), point.Number("y")});
    }
    return points;
  }
  const Node element = object.Get(name);
  const std::string text = element.Text("points");
  for (const absl::string_view pair : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    budget.Spend(sizeof(Vec), element);
    const size_t comma = pair.find(',');
    Vec& point = points.emplace_back();
    if (comma == absl::string_view::npos || !ParseCoordinate(pair.substr(0, comma), point.x) ||
        !ParseCoordinate(pair.substr(comma + 1), point.y)) {
      element.Refuse(base::Quoted(std::string(pair)),
                     " is no point; it must be x,y with each within ", kMaxPixels, " of 0");
    }
  }
  return points;
}

// Changes what `node` sets, and leaves the rest as its template had it.
void Override(const Node& node, ObjectDraft& draft, Budget& budget) {
  Object& object = draft.object;
  object.id = node.Text("id");
  object.position = {node.Number("x"), node.Number("y")};
  if (std::string name = node.Text("name"); !name.empty()) object.name = std::move(name);
  if (std::string name = ReadClass(node); !name.empty()) object.class_name = std::move(name);
  object.rotation = node.Number("rotation", object.rotation);
  object.visible = node.Flag("visible", object.visible);
  Properties properties = ReadProperties(node);
  Inherit(properties, object.properties);
  object.properties = std::move(properties);

  draft.size = {node.Number("width", draft.size.x), node.Number("height", draft.size.y)};
  draft.is_text = draft.is_text || node.Find("text");
  if (const uint32_t gid = ReadGid(node); gid != 0) {
    draft.gid = gid;
    draft.tileset.reset();
  }
  for (const auto& [name, kind] : kShapeNames) {
    const std::optional<Node> mark = node.Find(name);
    if (!mark || mark->text() == "false") continue;
    object.shape = {kind, HasPoints(kind) ? ReadPoints(node, name, budget) : std::vector<Vec>()};
  }
}

// From the object's position, and before its rotation.
Shape OwnShape(const ObjectDraft& draft) {
  Shape shape = draft.object.shape;
  if (draft.is_text) return {Shape::Kind::kPoint, {draft.size * 0.5}};  // A note covers no ground.
  if (shape.kind == Shape::Kind::kPoint) return {shape.kind, {Vec{}}};
  if (!HasPoints(shape.kind)) return BoxShape(shape.kind, draft.size);

  std::vector<Vec>& points = shape.points;
  if (points.empty()) points.emplace_back();
  if (shape.is_closed() && points.size() > 1 && points.front() == points.back()) points.pop_back();
  if (points.size() == 1) shape.kind = Shape::Kind::kPoint;
  if (points.size() == 2) shape.kind = Shape::Kind::kPolyline;
  return shape;
}

}  // namespace

ObjectDraft ObjectReader::Read(const Node& node) {
  ObjectDraft draft;
  if (const std::string source = node.Text("template"); !source.empty()) {
    const std::filesystem::path path = ResolvePath(node.tree().path(), source);
    auto found = templates_.find(path);
    if (found == templates_.end()) found = templates_.emplace(path, ReadTemplate(path, node)).first;
    draft = found->second.draft;
  }
  Override(node, draft, budget_);
  draft.object.where = node.where();
  if (draft.object.missing) draft.object.missing->where = draft.object.where;
  budget_.Spend(BytesOf(draft.object), node);
  return draft;
}

ObjectReader::Template ObjectReader::ReadTemplate(const std::filesystem::path& path,
                                                  const Node& reference) {
  Template result;
  Result<std::unique_ptr<Tree>> tree =
      ParseReferenced(path, "template", reference, files_, budget_);
  if (!tree.ok()) {
    result.draft.object.missing = tree.error();
    return result;
  }
  result.tree = std::move(*tree);
  const Node root = result.tree->root();
  const std::optional<Node> object = root.Find("object");
  if (!object) reference.Refuse("the file that this names as its template is no template");
  if (object->Find("template")) object->Refuse("a template cannot itself have a template");
  Override(*object, result.draft, budget_);
  if (result.draft.gid != 0) result.draft.tileset = root.Get("tileset");
  return result;
}

Shape ShapeOf(const ObjectDraft& draft, const Grid& grid, const Transform& then) {
  const Transform to_picture = ObjectsToPicture(grid);
  return Transformed(OwnShape(draft), to_picture.Then(Rotation(draft.object.rotation))
                                          .Then(Transform::Move(to_picture(draft.object.position)))
                                          .Then(then));
}

}  // namespace belfry::levels::tiled
