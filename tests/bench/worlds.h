#pragma once

#include <cstdint>
#include <filesystem>

#include "belfry/types.h"

// The benchmark's worlds, written as a studio would write them. The same size gives the same files.
namespace belfry::bench {

constexpr int kYardRadius = 25_m;
constexpr int kFollowerOffset = 1_m;

// Towns of 8 by 8 street corners, 2 km apart and joined by highways. Each has two routines.
struct Country {
  int towns = 0;
  int npcs_per_town = 0;
  bool one_by_one = false;  // A document for each NPC, in place of a crowd for each town.
  int towns_per_zone = 0;   // With 0 it has no zones. They are named z0, z1 and so on.

  // Of each town's NPCs, in crowds of their own. Wanderers roam a yard where the others work at a
  // spot. Followers each go with one of the others from morning until evening.
  int wanderers_per_town = 0;
  int followers_per_town = 0;

  int64_t npcs() const { return int64_t{towns} * npcs_per_town; }
};

void WriteCountry(const Country& country, const std::filesystem::path& folder);
Box GroundOfTown(int town);

// Everyone in one square, 60 m across, with routines like those of the towns.
void WriteSquare(int npcs, const std::filesystem::path& folder);
Box GroundOfSquare();

}  // namespace belfry::bench
