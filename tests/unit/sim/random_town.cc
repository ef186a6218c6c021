#include "unit/sim/random_town.h"

#include <algorithm>
#include <array>
#include <set>

#include "unit/sim/dice.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using content::kDay;
using enum Command::Kind;

constexpr int kMarkers = 4;
constexpr int kNpcs = 3;
constexpr int kCommands = 150;
constexpr int kSpan = 1500;  // Beats on either side of midnight.

// A multiple of fifty beats as often as not, so that things often fall due together.
GameDuration Beats(Dice& dice, int64_t low, int64_t high, GameDuration beat) {
  const GameDuration time(dice.Roll(low * beat.count(), high * beat.count()));
  return dice.OneIn(2) ? time : time - time % (50 * beat);
}

Plan RandomPlan(Dice& dice) {
  using enum TalkPolicy;
  const Act act{.mode = dice.Roll<Mode>(0, 5), .talk = dice.Pick({kHold, kNone, kServe})};
  content::Place place;
  if (!dice.OneIn(5)) place.marker = dice.Roll<MarkerIndex>(0, kMarkers - 1);
  if (dice.OneIn(3)) {
    place.offset = {dice.Pick({-1500, 0, 700}), dice.Pick({0, 2100}), dice.Pick({0, 0, 300})};
  }
  return {.act = std::make_shared<const Act>(act), .places = {place}};
}

content::Routine RandomRoutine(Dice& dice, GameDuration beat) {
  const int span = dice.Pick({kSpan, kSpan, 200});  // The short one is crowded.
  std::set<GameDuration> starts;
  for (int64_t i = dice.Roll(1, 7); i > 0; --i) {
    starts.insert((kDay + Beats(dice, -span, span, beat)) % kDay);
  }
  content::Routine routine;
  for (const GameDuration start : starts) {
    routine.entries.push_back({.start = start, .plans = {RandomPlan(dice)}});
  }
  return routine;
}

content::Traits RandomTraits(Dice& dice, GameDuration beat) {
  content::Traits traits{.travel = dice.OneIn(6) ? 0ms : Beats(dice, 1, 600, beat)};
  if (dice.OneIn(3)) traits.walk_mm_per_minute = dice.Roll(3'000'000, 30'000'000) / beat.count();
  return traits;
}

std::shared_ptr<const World> RandomWorld(Dice& dice, GameDuration beat) {
  World world;
  world.tuning = {.hurry_permille = dice.Pick<int64_t>({1000, 1001, 1337, 2000, 2000, 7919}),
                  .skip = beat + Beats(dice, 50, 500, beat),
                  .late_after = dice.OneIn(4) ? 0ms : Beats(dice, 0, 150, beat)};
  for (int i = 0; i < kMarkers; ++i) {
    const Point at{dice.Roll<int32_t>(-30'000, 30'000), dice.Roll<int32_t>(-30'000, 30'000),
                   dice.Pick({0, 0, 4000})};
    const bool twin = i > 0 && dice.OneIn(8);  // Two markers on one point.
    world.markers.push_back({"marker" + std::to_string(i), twin ? world.markers[0].at : at});
  }
  for (NpcIndex i = 0; i < kNpcs; ++i) {
    world.routines.push_back(RandomRoutine(dice, beat));
    const auto traits = std::make_shared<const content::Traits>(RandomTraits(dice, beat));
    world.npcs.push_back({.id = "t:npc" + std::to_string(i),
                          .routine = i,
                          .home = dice.Roll<MarkerIndex>(0, kMarkers - 1),
                          .traits = traits});
  }
  return std::make_shared<const World>(std::move(world));
}

GameTime NearAMidnight(Dice& dice, GameDuration beat) {
  const GameTime midnight(dice.Roll(-2, 2) * kDay);
  return midnight + Beats(dice, -kSpan - 600, kSpan / 2, beat);
}

Command RandomCommand(Dice& dice, GameTime now, GameDuration skip, GameDuration beat) {
  const auto npc = dice.Roll<NpcIndex>(0, kNpcs - 1);
  const GameDuration after_midnight = now - content::MidnightBefore(now + kDay / 2);
  const bool nothing_to_come = after_midnight > (kSpan + 600) * beat;
  const int64_t roll = dice.Roll(0, 99);
  if (nothing_to_come || roll < 2) return {kSet, npc, NearAMidnight(dice, beat)};
  if (roll < 5) return {kSet, npc, now - dice.Pick({1ms, 100 * beat})};
  if (roll < 10) return {kSet, npc, now + dice.Pick({beat, skip / 2, skip, skip + 1ms})};
  if (roll < 15) return {kRestart, npc, now};
  if (roll < 27) return {kTalk, npc, now};
  if (roll < 52) return {kEndTalk, npc, now};
  if (roll < 60) return {kRun, npc, now + 1ms};
  if (roll < 70) return {kRun, npc, now + 50 * beat - (after_midnight + kDay) % (50 * beat)};
  return {kRun, npc, now + Beats(dice, 0, roll < 97 ? 150 : 1000, beat)};
}

}  // namespace

Story RandomStory(uint64_t seed, GameDuration beat) {
  Dice dice(seed);
  Story story{.world = RandomWorld(dice, beat), .start = NearAMidnight(dice, beat)};
  GameTime now = story.start;
  for (int i = 0; i < kCommands; ++i) {
    story.commands.push_back(RandomCommand(dice, now, story.world->tuning.skip, beat));
    now = story.commands.back().time;
  }
  return story;
}

void Apply(const Command& command, Town& town) {
  switch (command.kind) {
    case kRun:
      return town.simulation().RunTo(command.time);
    case kSet:
      return town.Set(command.time);
    case kTalk:
      return town.Talk(command.npc);
    case kEndTalk:
      if (town.npc(command.npc).state == State::kTalking) town.EndTalk(command.npc);
      return;
    case kRestart:
      return town.Restart();
  }
}

std::string Describe(const Command& command) {
  constexpr std::array kNames = {"run to", "set to", "talk at", "end talk at", "restart at"};
  return kNames.at(static_cast<size_t>(command.kind)) + (" " + content::FormatTime(command.time));
}

}  // namespace belfry::sim
