#pragma once

#include <string>

#include "support/scratch_folder.h"

namespace belfry::test {

// A world that starts at d1 10:00, as the text of its one file. Everyone walks 6 m a minute.
//
//   l:dog     wanders about the pen, in the room "yard"
//   l:hal     works at the shop until 17:00, and then goes home
//   l:ida     follows him
//   l:pedlar  leaves at the gate at 12:00, and sets off from there at 08:55
//
// The clock sets the flags "night", from 22:00 to 06:00, and "market", from 09:00 to 12:00. "night"
// and "rain" are public, and "plot" is neither. The marker "counter" is a queue.
inline std::string LivelyVillage() {
  return ReadFile(BELFRY_SOURCE_DIR "/tests/support/lively_village/world.json");
}

}  // namespace belfry::test
