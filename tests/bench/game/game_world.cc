#include "bench/game/game_world.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <vector>

#include "bench/documents.h"
#include "support/seeded_random.h"

namespace belfry::bench {
namespace {

constexpr int kNpcsPerDistrict = 200;
constexpr int kTilesPerNpc = 26;
constexpr int kDistrictReach = 36;  // In tiles, from its square.
constexpr int kHomes = 50;
constexpr int kWorkplaces = 30;
constexpr int kTavernSeats = 9;

// Those with open ground all round, so that seats and radii fit.
std::vector<Tile> OpenTiles(const TileGrid& grid) {
  std::vector<Tile> tiles = grid.Streets();
  std::erase_if(tiles, [&](Tile tile) {
    for (int i = 0; i < 9; ++i) {
      if (grid.IsBlocked(tile.column + i % 3 - 1, tile.row + i / 3 - 1)) return true;
    }
    return false;
  });
  return tiles;
}

std::string TavernSeats() {
  std::vector<std::string> seats;
  seats.reserve(kTavernSeats);
  for (int i = 0; i < kTavernSeats; ++i) {
    seats.push_back(
        absl::StrFormat(R"({"offset_mm": [%d, %d]})", (i % 3 - 1) * 800, (i / 3 - 1) * 800));
  }
  return absl::StrCat(R"(, "seats": [)", absl::StrJoin(seats, ", "), "]");
}

void AddDistrictMap(int district, Tile square, std::vector<Tile> tiles, test::SeededRandom& rng,
                    Documents& documents) {
  std::erase_if(tiles, [&](Tile tile) {
    return std::max(std::abs(tile.column - square.column), std::abs(tile.row - square.row)) >
           kDistrictReach;
  });
  const auto add = [&](const std::string& name) {
    const Point at = (name == "square" ? square : rng.Pick(tiles)).centre();
    documents.push_back(
        MarkerDocument(GameMarker(district, name), at, name == "tavern" ? TavernSeats() : ""));
  };
  for (const char* name : {"square", "tavern", "market", "park"}) add(name);
  for (int i = 0; i < kHomes; ++i) add(absl::StrCat("home", i));
  for (int i = 0; i < kWorkplaces; ++i) add(absl::StrCat("work", i));
  const Tile gate = rng.Pick(tiles);
  documents.push_back(
      absl::StrFormat(R"({"kind": "gate", "id": "gate%d", "tiles": [[%d, %d], [%d, %d]], )"
                      R"("when": {"not_flags": ["%s"]}})",
                      district, gate.column - 1, gate.row - 1, gate.column + 1, gate.row + 1,
                      district % 2 == 0 ? "night" : "rain"));
  documents.push_back(absl::Substitute(
      R"({"kind": "routine", "id": "game:quest$0", "entries": [)"
      R"({"at": "07:00", "plans": [{"mode": "visit", "place": {"marker": "$1", "radius_m": 4}}]}, )"
      R"({"at": "22:00", "plans": [{"mode": "sleep"}]}]})",
      district, GameMarker(district, "square")));
}

// `place(name)` gives a marker of the NPC's district.
std::string DayJob(int npc, const auto& place, test::SeededRandom& rng) {
  const std::string work = place(absl::StrCat("work", rng.Between(0, kWorkplaces - 1)));
  std::string usual = absl::Substitute(
      R"({"mode": "work", "place": {"marker": "$0", "radius_m": 3}, "animations": ["work$1"]})",
      work, npc % 7);
  switch (npc % 20) {
    case 1:
    case 2:
    case 3:
      return absl::Substitute(R"({"mode": "wander", "place": {"marker": "$0", "radius_m": 8}, )"
                              R"("wait_minutes": [2, 10], "when": {"not_flags": ["rain"]}}, $1)",
                              place("park"), usual);
    case 4:
      return absl::Substitute(
          R"({"mode": "patrol", "places": ["$0", "$1", "$2"], "wait_minutes": 10})",
          place("square"), place("market"), work);
    case 5:
      return absl::Substitute(R"({"mode": "follow", "leader": "$0"}, $1)", CommuterId(npc - 1),
                              usual);
    default:
      return usual;
  }
}

void AddTownsperson(int npc, test::SeededRandom& rng, Documents& documents) {
  const int district = npc / kNpcsPerDistrict;
  const auto place = [&](const std::string& name) { return GameMarker(district, name); };
  const std::string job = DayJob(npc, place, rng);
  const int late = rng.Between(0, 59);
  const auto entry = [&](int hour, const std::string& plans) {
    return absl::StrFormat(R"({"minute": %d, "vary_minutes": 5, "plans": [%s]})", hour * 60 + late,
                           plans);
  };
  const std::string lunch = absl::Substitute(
      R"({"mode": "sit", "place": "$0"}, {"mode": "visit", "place": {"marker": "$1", "radius_m": 5}})",
      place("tavern"), place("market"));
  const std::string evening = absl::Substitute(
      R"({"mode": "visit", "any_of": ["$0", "$1"], "when": {"chance": 0.3, "not_flags": ["rain"]}}, )"
      R"({"mode": "chat", "place": {"marker": "$2", "radius_m": 6}, "with": ["$3"], )"
      R"("when": {"not_flags": ["rain"]}}, {"mode": "home"})",
      place("market"), place("park"), place("square"), CommuterId(npc ^ 1));
  documents.push_back(absl::Substitute(
      R"({"kind": "routine", "id": "game:day$0", "entries": [$1, $2, $3, $4, $5]})", npc,
      entry(7, job), entry(12, lunch), entry(14, job), entry(18, evening),
      entry(21, R"({"mode": "sleep"})")));
  std::string variants;
  if (npc % 10 == 0) {
    documents.push_back(absl::Substitute(R"({"kind": "flag", "id": "$0"})", QuestFlag(npc)));
    variants = absl::Substitute(
        R"(, "variants": [{"when": {"flags": ["$0"]}, "routine": "game:quest$1"}])", QuestFlag(npc),
        district);
  }
  documents.push_back(absl::Substitute(
      R"({"kind": "npc", "id": "$0", "name": "Person $1", "routine": "game:day$1", "home": "$2"$3})",
      CommuterId(npc), npc, place(absl::StrCat("home", rng.Between(0, kHomes - 1))), variants));
}

}  // namespace

GameWorld::GameWorld(int npc_count, std::filesystem::path into)
    : npcs(npc_count),
      folder(std::move(into)),
      grid(GenerateCity(static_cast<int>(std::sqrt(npcs * kTilesPerNpc)))) {
  test::SeededRandom rng(npcs);
  const std::vector<Tile> tiles = OpenTiles(grid);
  Documents map = {WorldDocument(24'000), WriteLevel(grid, kTileMm / 4, folder),
                   R"({"kind": "flag", "id": "night", "from": "23:00", "until": "05:00"})",
                   R"({"kind": "interaction", "id": "game:gift", "trust": 5})"};
  for (int district = 0; district < npcs / kNpcsPerDistrict; ++district) {
    const Tile middle = rng.Pick(tiles);
    if (district == 0) square = middle.centre();
    AddDistrictMap(district, middle, tiles, rng, map);
    Documents people;
    for (int i = 0; i < kNpcsPerDistrict; ++i) {
      AddTownsperson(district * kNpcsPerDistrict + i, rng, people);
    }
    Write(folder / absl::StrCat("district", district, ".json"), people);
  }
  Write(folder / "world.json", map);
}

std::string GameMarker(int district, const std::string& name) {
  return absl::StrCat("d", district, "-", name);
}

std::string QuestFlag(int npc) { return absl::StrCat("quest", npc); }

}  // namespace belfry::bench
