#include "levels/ldtk/read_project.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "levels/ldtk/definitions.h"
#include "levels/ldtk/read_layer.h"
#include "levels/tile_limits.h"
#include "levels/tree/budget.h"

namespace belfry::levels::ldtk {
namespace {

class ProjectReader {
 public:
  ProjectReader(const Node& root, Files& files)
      : root_(root), files_(files), definitions_(ReadDefinitions(root, budget_)) {}

  std::vector<TileMap> Read() && {
    const std::vector<Node> worlds = root_.List("worlds");
    // A project without the option of several worlds is itself the one world.
    if (worlds.empty()) ReadWorld(root_, "");
    for (const Node& world : worlds) {
      ReadWorld(world, worlds.size() > 1 ? world.Text("identifier") : "");
    }
    if (maps_.empty()) root_.Refuse("this project has no levels");
    return std::move(maps_);
  }

 private:
  void ReadWorld(const Node& world, const std::string& name) {
    const bool is_linear = world.Text("worldLayout").starts_with("Linear");
    for (const Node& level : world.List("levels")) {
      budget_.Spend(name.size(), level);
      WorldPlace place = {.world = name,
                          .depth = level.Integer("worldDepth", -kMaxPixels, kMaxPixels, 0)};
      if (!is_linear) {
        place.corner = Vec{level.Number("worldX") / definitions_.tile_pixels,
                           level.Number("worldY") / definitions_.tile_pixels};
      }
      maps_.push_back(level.Find("layerInstances") ? ReadLevel(level) : ReadLevelFile(level));
      maps_.back().place = std::move(place);
    }
  }

  TileMap ReadLevelFile(const Node& entry) {
    const std::string source = entry.Text("externalRelPath");
    if (source.empty()) entry.Refuse(R"(this level has no "layerInstances" or "externalRelPath")");
    const Result<std::unique_ptr<Tree>> tree =
        ParseReferenced(ResolvePath(root_.tree().path(), source), "level", entry, files_, budget_);
    if (!tree.ok()) throw Refusal(tree.error());
    const Node level = (*tree)->root();
    if (level.is_xml() || !level.Find("layerInstances")) {
      entry.Refuse("the file that this names as its level has no layers of its own");
    }
    return ReadLevel(level);
  }

  TileMap ReadLevel(const Node& level) {
    const int32_t tile = definitions_.tile_pixels;
    const auto cells = [&](std::string_view key) {
      return (level.Integer(key, 1, kMaxPixels) + tile - 1) / tile;
    };
    TileMap map = {.name = level.Text("identifier"),
                   .properties = ReadFields(level, Transform{}),
                   .grid = {.tile_width = tile, .tile_height = tile},
                   .bounds = {.columns = cells("pxWid"), .rows = cells("pxHei")},
                   .background = level.Text("__bgColor"),
                   .tilesets = definitions_.tilesets,
                   .where = level.where()};
    CountCells(map.bounds.columns, map.bounds.rows, level);
    budget_.Spend(sizeof(map) + BytesOf(map.properties) +
                      map.tilesets.size() * sizeof(std::shared_ptr<Tileset>),
                  level);
    for (const Node& layer : level.List("layerInstances")) {
      map.layers.push_back(ReadLayer(layer, definitions_, budget_));
    }
    std::ranges::reverse(map.layers);  // LDtk lists the top one first.
    return map;
  }

  Node root_;
  Files& files_;
  Budget budget_;
  Definitions definitions_;
  std::vector<TileMap> maps_;
};

}  // namespace

std::vector<TileMap> ReadProject(const Node& root, Files& files) {
  return ProjectReader(root, files).Read();
}

}  // namespace belfry::levels::ldtk
