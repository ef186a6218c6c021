#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "levels/files.h"
#include "levels/tile_map.h"
#include "levels/tree/budget.h"
#include "levels/tree/tree.h"

namespace belfry::levels::tiled {

// An object as its file has it, with its template merged in.
struct ObjectDraft {
  // Its position is in pixels, and so are the points of a polygon or polyline, from there. Other
  // shapes have only their kind.
  Object object = {.shape = {.kind = Shape::Kind::kRectangle}};
  Vec size;
  bool is_text = false;
  uint32_t gid = 0;
  std::optional<Node> tileset;  // The template's, if that is what `gid` counts in.
};

// Reads objects, and each of their templates once.
class ObjectReader {
 public:
  ObjectReader(Files& files, Budget& budget) : files_(files), budget_(budget) {}

  // The result must not outlive this reader.
  ObjectDraft Read(const Node& node);

 private:
  struct Template {
    std::unique_ptr<Tree> tree;
    ObjectDraft draft;
  };

  Template ReadTemplate(const std::filesystem::path& path, const Node& reference);

  Files& files_;
  Budget& budget_;
  std::map<std::filesystem::path, Template> templates_;
};

// The shape of an object that is no tile. `grid` is the one that it was drawn on, and `then` goes
// from the pixels of that grid's picture.
Shape ShapeOf(const ObjectDraft& draft, const Grid& grid, const Transform& then);

}  // namespace belfry::levels::tiled
