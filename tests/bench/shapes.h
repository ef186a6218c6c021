#pragma once

#include <filesystem>
#include <string>

// Worlds of shapes that are hard in one way each. Their towns have 200 NPCs and ten markers, and no
// road between them.
namespace belfry::bench {

enum class Shape : uint8_t {
  kTowns,  // A crowd in each town. Every routine names the flag "rain", and none the 10,000 others.
  kOwn,    // Every NPC has a routine of its own, with seven entries.
  kPartners,  // The same, and each entry but the last first tries a chat with four neighbours.
  kQuests,    // One town. Every NPC has its own routine, and eight variants on flags of its own.
};

inline constexpr int kNpcsPerSmallTown = 200;
inline constexpr int kUnnamedFlags = 10'000;

std::string NameOf(Shape shape);
std::string NumberedFlag(int number);
std::string NumberedNpc(int number);  // In every shape but kTowns.
std::string SmallTownMarker(int town, int number);

// It writes one file, unless that would be too large to load.
void WriteShape(Shape shape, int npcs, const std::filesystem::path& folder);

}  // namespace belfry::bench
