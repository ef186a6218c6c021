#include "unit/sim/model.h"

#include <gtest/gtest.h>

#include <tuple>

#include "unit/sim/random_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using content::ToMillis;
using model::Villager;

// State, place, to, mode and position.
using Look = std::tuple<std::string_view, MarkerIndex, std::optional<MarkerIndex>, int, Point>;

Look LookAt(const Villager& villager) {
  return {villager.state(), villager.place(), villager.to(), static_cast<int>(villager.mode()),
          villager.position()};
}

Look LookAt(const Town& town, NpcIndex index) {
  const Npc& npc = town.npc(index);
  const auto to = npc.has_walk() ? std::optional(npc.goal.marker) : std::nullopt;
  return {NameOf(npc.state), npc.place.marker, to, static_cast<int>(npc.act->mode),
          town.Position(index)};
}

void Apply(const Command& command, NpcIndex index, Villager& villager) {
  using enum Command::Kind;
  if (command.kind == kRun) villager.RunTo(ToMillis(command.time));
  if (command.kind == kSet) villager.SetClock(ToMillis(command.time));
  if (command.kind == kTalk && command.npc == index) villager.BeginTalk();
  if (command.kind == kEndTalk && command.npc == index) villager.EndTalk();
  if (command.kind == kRestart) villager.Restart();
}

void Compare(const Story& story) {
  Town town(story.world, story.start);
  std::vector<Villager> villagers;
  villagers.reserve(story.world->npcs.size());
  for (NpcIndex index = 0; index < story.world->npcs.size(); ++index) {
    villagers.emplace_back(*story.world, index, ToMillis(story.start));
  }
  for (const Command& command : story.commands) {
    Apply(command, town);
    for (NpcIndex index = 0; index < villagers.size(); ++index) {
      Apply(command, index, villagers[index]);
      ASSERT_EQ(LookAt(town, index), LookAt(villagers[index]))
          << "NPC " << index << " after command " << &command - story.commands.data() << ", "
          << Describe(command);
    }
  }
}

// The same story, with each run cut into single milliseconds.
Story InSlowMotion(const Story& story) {
  Story slow{story.world, story.start};
  GameTime now = story.start;
  for (const Command& command : story.commands) {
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
    ASSERT_NO_FATAL_FAILURE(Compare(RandomStory(seed, 1ms))) << "seed " << seed;
  }
}

TEST(Model, AgreesWithTheSimulationInEveryMillisecond) {
  for (uint64_t seed = 1000; seed < 1200; ++seed) {
    ASSERT_NO_FATAL_FAILURE(Compare(InSlowMotion(RandomStory(seed, 1ms)))) << "seed " << seed;
  }
}

// Only here is a walk between markers longer than the minute that one within a marker takes.
TEST(Model, AgreesWithTheSimulationWhereWalksTakeMinutes) {
  for (uint64_t seed = 2000; seed < 2008; ++seed) {
    ASSERT_NO_FATAL_FAILURE(Compare(RandomStory(seed, 250ms))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace belfry::sim
