#pragma once

#include <filesystem>
#include <string>

#include "belfry/types.h"
#include "bench/routes/tile_grid.h"

namespace belfry::bench {

// A world shaped like a game's: one generated city of tiles, in districts of 200 NPCs who each have
// a routine of their own. They work, eat on a tavern's seats, shop by chance, chat, wander, patrol
// and follow. A tenth have a quest that changes their day. Each district has a gate, which shuts at
// night or in the rain.
struct GameWorld {
  // It writes the content.
  GameWorld(int npc_count, std::filesystem::path into);

  Box ground() const { return {Tile{0, grid.side - 1}.centre(), Tile{grid.side - 1, 0}.centre()}; }

  // The file with the first district's people.
  std::filesystem::path FirstDistrict() const { return folder / "district0.json"; }

  int npcs;
  std::filesystem::path folder;
  TileGrid grid;
  Point square;  // Of the first district.
};

// Markers are "d<district>-<name>": square, tavern, market, park, and home or work with a number.
std::string GameMarker(int district, const std::string& name);
std::string QuestFlag(int npc);  // Of every tenth NPC.

}  // namespace belfry::bench
