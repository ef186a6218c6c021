#include "content/level/tiles/open_maps.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "base/spelling.h"
#include "content/file_names.h"
#include "content/level/editor_ids.h"
#include "content/level/select/inventory.h"
#include "levels/read_tile_maps.h"

namespace belfry::content {
namespace {

namespace fs = std::filesystem;

struct MapFile {
  std::string file;
  levels::TileMap map;
  bool is_alone = false;  // Its file has no other, whether or not that is wanted.
};

// The name of what makes one space: a map, or the levels of LDtk that lie side by side.
std::string GroupOf(const MapFile& read) {
  const std::optional<levels::WorldPlace>& place = read.map.place;
  if (!place || !place->corner) return read.map.name;
  const std::string world =
      place->world.empty() ? fs::path(read.file).stem().string() : place->world;
  return place->depth == 0 ? world : absl::StrCat(world, "_depth_", place->depth);
}

bool FitsInRange(const OpenMap& open) {
  const auto [column, row, columns, rows] = open.map->bounds;
  const levels::Vec first = {1.0 * column, 1.0 * row};
  const levels::Vec last = first + levels::Vec{1.0 * columns, 1.0 * rows};
  return std::ranges::all_of(std::array{first, last}, [&](levels::Vec corner) {
    const Point point = open.frame.PointAt(corner);
    return std::max(std::abs(point.x), std::abs(point.y)) < base::kMaxCoordinate;
  });
}

// Reads the maps of one level.
class MapOpener {
 public:
  MapOpener(const LevelDraft& level, const TileRules& rules, LevelFiles& files,
            levels::TilesetCache& tilesets, Report& report)
      : level_(level), rules_(rules), files_(files), tilesets_(tilesets), report_(report) {}

  // A folder leaves out the files in `taken`. Gives nothing after an error.
  std::vector<OpenMap> Run(const std::set<fs::path>& taken) && {
    if (level_.is_folder) {
      ReadFolderOfMaps(taken);
    } else {
      ReadMapFile(level_.path.text);
      std::erase_if(read_, [&](const MapFile& read) { return !IsWanted(read.map.name, ""); });
    }
    if (!failed_) CheckChoice();
    return failed_ ? std::vector<OpenMap>() : Place();
  }

 private:
  void Fail(Location where, std::string message) {
    report_.Add(where, std::move(message));
    failed_ = true;
  }

  bool IsWanted(const std::string& name, const std::string& extension) {
    offered_.insert(name);
    bool is_wanted = rules_.maps.empty() && !HasContentExtension(extension) && extension != ".ldtk";
    for (const Wildcard& pattern : rules_.maps) {
      // Other JSON lies beside maps, so it is taken only by a pattern that says so.
      if (HasContentExtension(extension) && !HasContentExtension(pattern.written().text)) continue;
      if (!pattern.Matches(name) && !pattern.Matches(name + extension)) continue;
      used_.insert(&pattern);
      is_wanted = true;
    }
    return is_wanted;
  }

  void ReadFolderOfMaps(const std::set<fs::path>& taken) {
    const auto paths = files_.List(level_.path.text);
    if (!paths.ok()) {
      return Fail(level_.path.where, base::Quoted(level_.path.text) + ": " + paths.error().message);
    }
    for (const fs::path& path : *paths) {
      if (IsWanted(path.stem(), path.extension()) && !taken.contains(path)) ReadMapFile(path);
    }
  }

  void ReadMapFile(const fs::path& path) {
    auto maps = levels::ReadTileMaps(path, files_, &tilesets_);
    if (maps.ok()) {
      for (levels::TileMap& map : *maps) {
        read_.push_back({path.string(), std::move(map), maps->size() == 1});
      }
    } else if (const levels::Error& error = maps.error();
               error.where.file == level_.path.text && error.not_found) {
      Fail(level_.path.where, "no file " + base::Quoted(path.string()) + files_.HintAt(path));
    } else {
      Fail(report_.Pin(error.where), error.message);
    }
  }

  void CheckChoice() {
    for (const Wildcard& pattern : rules_.maps) {
      if (used_.contains(&pattern)) continue;
      const auto& [name, where] = pattern.written();
      Fail(where, "this level has no map " + base::Quoted(name) + HintAmong(name, offered_));
    }
    if (failed_ || !read_.empty()) return;
    Fail(level_.path.where, level_.is_folder ? "this folder has no .tmx or .tmj map for this level"
                                             : "this project has no levels");
  }

  // The group that is in the level's own space, if any.
  std::optional<std::string> MainGroup(const std::set<std::string>& groups) {
    if (const std::optional<Name>& main = rules_.main_map) {
      for (const MapFile& read : read_) {
        const std::string id = SpaceIdOf(main->text);
        if (id == SpaceIdOf(read.map.name) || id == SpaceIdOf(GroupOf(read))) return GroupOf(read);
      }
      Fail(main->where,
           "this level has no map " + base::Quoted(main->text) + HintAmong(main->text, offered_));
    } else if (!level_.is_folder && groups.size() == 1) {
      return *groups.begin();
    } else if (!level_.space.text.empty()) {
      Fail(
          level_.space.where,
          R"(each map of this level is a space of its own; say which is in this one as "main_map")");
    }
    return std::nullopt;
  }

  std::vector<OpenMap> Place() {
    std::set<std::string> groups;
    for (const MapFile& read : read_) groups.insert(GroupOf(read));
    const std::optional<std::string> main = MainGroup(groups);
    std::vector<OpenMap> placed;
    for (MapFile& read : read_) {
      const std::string group = GroupOf(read);
      Frame frame{level_.origin, rules_.tile_mm, read.map.grid};
      if (read.map.place && !read.is_alone) {
        frame.origin = frame.PointAt(read.map.place->corner.value_or(levels::Vec()));
      }
      auto map = std::make_shared<const levels::TileMap>(std::move(read.map));
      placed.push_back({&level_, &rules_, map, read.file,
                        group == main ? level_.space.text : IdFrom(group, "map"), frame,
                        MapQuery(*map, rules_.tile_data)});
      if (FitsInRange(placed.back())) continue;
      Fail(report_.Pin(map->where),
           absl::StrFormat("at %d mm a tile, this map reaches more than 500 km from the origin",
                           rules_.tile_mm));
    }
    if (failed_) placed.clear();
    return placed;
  }

  const LevelDraft& level_;
  const TileRules& rules_;
  LevelFiles& files_;
  levels::TilesetCache& tilesets_;
  Report& report_;
  std::vector<MapFile> read_;
  std::set<std::string> offered_;   // The names of the maps that `maps` could choose.
  std::set<const Wildcard*> used_;  // Of `maps`.
  bool failed_ = false;
};

}  // namespace

OpenMaps ReadMapsOfLevels(LevelsDraft& levels, LevelFiles& files, Report& report) {
  std::set<fs::path> named;
  for (const LevelDraft& level : levels.documents) named.insert(level.path.text);
  levels::TilesetCache tilesets;
  OpenMaps all;
  for (const LevelDraft& level : levels.documents) {
    const auto* rules = std::get_if<TileRules>(&level.rules);
    if (rules == nullptr) continue;
    std::vector<OpenMap> maps = MapOpener(level, *rules, files, tilesets, report).Run(named);
    if (maps.empty()) levels.complete = false;
    std::ranges::move(maps, std::back_inserter(all));
  }
  return all;
}

std::vector<std::span<const OpenMap>> ByLevel(const OpenMaps& maps) {
  std::vector<std::span<const OpenMap>> groups;
  for (auto first = maps.begin(); first != maps.end(); first += std::ssize(groups.back())) {
    const auto is_other = [&](const OpenMap& open) { return open.level != first->level; };
    groups.emplace_back(first, std::find_if(first, maps.end(), is_other));
  }
  return groups;
}

std::string SpaceIdOf(std::string_view map_name) {
  const std::string name(map_name.substr(map_name.find_last_of("/\\") + 1));
  return IdFrom(HasMapExtension(name) ? fs::path(name).stem().string() : name, "map");
}

}  // namespace belfry::content
