#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "unit/sim/support/town.h"

namespace belfry::sim {

struct Command {
  enum class Kind : uint8_t { kRun, kSet, kTalk, kEndTalk, kRestart, kFlag, kRemove };

  Kind kind = Kind::kRun;
  NpcIndex npc = 0;
  GameTime time;  // What the clock shows afterwards.
  FlagChange flag;
  GameTime until;  // Of a removal.
};

// A world simple enough for the reference model, and the commands to run on it.
struct CommandSequence {
  std::shared_ptr<const World> world;
  GameTime start;
  std::vector<Command> commands;
};

// Every entry is within 1,500 beats of midnight and a walk takes some hundreds, so a short beat
// packs a busy day into seconds. The clock stays around the five midnights nearest to d1 00:00.
CommandSequence RandomSequence(uint64_t seed, GameDuration beat);

// The same with more NPCs and all that Enliven adds, and commands that set flags and remove NPCs.
CommandSequence RandomLivelySequence(uint64_t seed);

// False for a command to an NPC that is removed, and for a talk under `never` or with one away.
bool CanApply(const Command& command, const Town& town);
void Apply(const Command& command, Town& town);
std::string Describe(const Command& command);

}  // namespace belfry::sim
