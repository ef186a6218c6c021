#include "unit/sim/support/reference_model.h"

#include <gtest/gtest.h>

#include <tuple>

#include "unit/sim/support/random_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using base::ToMillis;
using reference::ReferenceNpc;

// State, place, to, mode and position.
using Look = std::tuple<std::string_view, MarkerIndex, std::optional<MarkerIndex>, int, Point>;

Look LookAt(const ReferenceNpc& reference_npc) {
  return {reference_npc.state(), reference_npc.place(), reference_npc.to(),
          static_cast<int>(reference_npc.mode()), reference_npc.position()};
}

Look LookAt(const Town& town, NpcIndex index) {
  const Npc& npc = town.npc(index);
  const auto to = npc.has_walk() ? std::optional(npc.goal.marker) : std::nullopt;
  return {NameOf(npc.state), npc.place.marker, to, static_cast<int>(npc.act->mode),
          town.Position(index)};
}

void Apply(const Command& command, NpcIndex index, ReferenceNpc& reference_npc) {
  using enum Command::Kind;
  if (command.kind == kRun) reference_npc.RunTo(ToMillis(command.time));
  if (command.kind == kSet) reference_npc.SetClock(ToMillis(command.time));
  if (command.kind == kTalk && command.npc == index) reference_npc.BeginTalk();
  if (command.kind == kEndTalk && command.npc == index) reference_npc.EndTalk();
  if (command.kind == kRestart) reference_npc.Restart();
}

void Compare(const CommandSequence& sequence) {
  Town town(sequence.world, sequence.start);
  std::vector<ReferenceNpc> reference_npcs;
  reference_npcs.reserve(sequence.world->npcs.size());
  for (NpcIndex index = 0; index < sequence.world->npcs.size(); ++index) {
    reference_npcs.emplace_back(*sequence.world, index, ToMillis(sequence.start));
  }
  for (const Command& command : sequence.commands) {
    Apply(command, town);
    for (NpcIndex index = 0; index < reference_npcs.size(); ++index) {
      Apply(command, index, reference_npcs[index]);
      ASSERT_EQ(LookAt(town, index), LookAt(reference_npcs[index]))
          << "NPC " << index << " after command " << &command - sequence.commands.data() << ", "
          << Describe(command);
    }
  }
}

// The same sequence, with each run cut into single milliseconds.
CommandSequence InSlowMotion(const CommandSequence& sequence) {
  CommandSequence slow{sequence.world, sequence.start};
  GameTime now = sequence.start;
  for (const Command& command : sequence.commands) {
    while (command.kind == Command::Kind::kRun && (now += 1ms) < command.time) {
      slow.commands.push_back({.time = now});
    }
    slow.commands.push_back(command);
    now = command.time;
  }
  return slow;
}

TEST(Model, AgreesWithTheSimulationAfterEveryCommand) {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    ASSERT_NO_FATAL_FAILURE(Compare(RandomSequence(seed, 1ms))) << "seed " << seed;
  }
}

TEST(Model, AgreesWithTheSimulationInEveryMillisecond) {
  for (uint64_t seed = 1000; seed < 1200; ++seed) {
    ASSERT_NO_FATAL_FAILURE(Compare(InSlowMotion(RandomSequence(seed, 1ms)))) << "seed " << seed;
  }
}

// Only here is a walk between markers longer than the minute that one within a marker takes.
TEST(Model, AgreesWithTheSimulationWhereWalksTakeMinutes) {
  for (uint64_t seed = 2000; seed < 2008; ++seed) {
    ASSERT_NO_FATAL_FAILURE(Compare(RandomSequence(seed, 250ms))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace belfry::sim
