#pragma once

#include <absl/strings/str_cat.h>

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>

#include "unit/shard/support/rig.h"

namespace belfry::faults {

// A violated guarantee.
struct Violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Words>
void Require(bool holds, const Words&... otherwise) {
  if (!holds) throw Violation(absl::StrCat(otherwise...));
}

// All that a game has set, each as a number: "flag rain" is 1 if it is on, "order o1" is that
// order's priority, "turns ann" is how many turns that player has had. One that is absent is 0.
using GameState = std::map<std::string, int64_t>;

// The NPC with whom players have their turns.
inline constexpr char kRelationshipNpc[] = "h:bo";
inline constexpr const char* kPlayers[] = {"ann", "ben", "cat"};

// A raid's value is how long after this it ends.
inline constexpr int64_t kFarOffMs = 1'000'000'000'000;

// Asks a shard that has nothing else to do, through its API alone.
GameState ReadGameState(test::Rig& rig);

// Throws unless SQLite finds no fault in a database that nobody has open.
void RequireIntegrity(const std::string& database);

}  // namespace belfry::faults
