#include "unit/sim/support/random_town.h"

#include <algorithm>
#include <array>
#include <set>

#include "support/seeded_random.h"

#include "content/link/link_network.h"
#include "unit/sim/support/random_days.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using base::kDay;

constexpr int kMarkers = 4;
constexpr int kCommands = 150;
constexpr int kSpan = 1500;  // Beats on either side of midnight.

Plan RandomPlan(test::SeededRandom& rng) {
  using enum TalkPolicy;
  const Act act{.mode = rng.Uniform<Mode>(0, 5), .talk = rng.Pick({kHold, kNone, kServe})};
  content::Place place;
  if (!rng.OneIn(5)) place.marker = rng.Uniform<MarkerIndex>(0, kMarkers - 1);
  if (rng.OneIn(3)) {
    place.offset = {rng.Pick({-1500, 0, 700}), rng.Pick({0, 2100}), rng.Pick({0, 0, 300})};
  }
  return {.act = act, .places = {place}};
}

content::Routine RandomRoutine(test::SeededRandom& rng, GameDuration beat) {
  const int span = rng.Pick({kSpan, kSpan, 200});  // The short one is crowded.
  std::set<GameDuration> starts;
  for (int64_t i = rng.Uniform(1, 7); i > 0; --i) {
    starts.insert((kDay + Beats(rng, -span, span, beat)) % kDay);
  }
  content::Routine routine;
  for (const GameDuration start : starts) {
    routine.entries.push_back({.start = start, .plans = {RandomPlan(rng)}});
  }
  return routine;
}

content::Traits RandomTraits(test::SeededRandom& rng, GameDuration beat) {
  content::Traits traits{.travel = rng.OneIn(6) ? 0ms : Beats(rng, 1, 600, beat)};
  if (rng.OneIn(3)) traits.walk_mm_per_minute = rng.Uniform(3'000'000, 30'000'000) / beat.count();
  return traits;
}

World RandomWorld(test::SeededRandom& rng, NpcIndex npcs, GameDuration beat) {
  World world;
  world.tuning = {.hurry_permille = rng.Pick<int64_t>({1000, 1001, 1337, 2000, 2000, 7919}),
                  .skip = beat + Beats(rng, 50, 500, beat),
                  .late_after = rng.OneIn(4) ? 0ms : Beats(rng, 0, 150, beat)};
  for (int i = 0; i < kMarkers; ++i) {
    const Point at{rng.Uniform<int32_t>(-30'000, 30'000), rng.Uniform<int32_t>(-30'000, 30'000),
                   rng.Pick({0, 0, 4000})};
    const bool twin = i > 0 && rng.OneIn(8);  // Two markers on one point.
    world.markers.push_back({"marker" + std::to_string(i), twin ? world.markers[0].at : at});
  }
  for (NpcIndex i = 0; i < npcs; ++i) {
    world.routines.push_back(RandomRoutine(rng, beat));
    const auto traits = std::make_shared<const content::Traits>(RandomTraits(rng, beat));
    world.npcs.push_back({.id = "t:npc" + std::to_string(i),
                          .routine = i,
                          .home = rng.Uniform<MarkerIndex>(0, kMarkers - 1),
                          .traits = traits});
  }
  content::Report report;
  content::LinkNetwork(world, report);
  return world;
}

GameTime NearAMidnight(test::SeededRandom& rng, GameDuration beat) {
  const GameTime midnight(rng.Uniform(-2, 2) * kDay);
  return midnight + Beats(rng, -kSpan - 600, kSpan / 2, beat);
}

Command RandomCommand(test::SeededRandom& rng, const World& world, GameTime now,
                      GameDuration beat) {
  const GameDuration skip = world.tuning.skip;
  const auto npc = rng.Uniform<NpcIndex>(0, std::ssize(world.npcs) - 1);
  const GameDuration after_midnight = now - base::MidnightBefore(now + kDay / 2);
  const bool nothing_to_come = after_midnight > (kSpan + 600) * beat;
  const int64_t roll = rng.Uniform(0, 99);
  if (nothing_to_come || roll < 2) return {Command::Kind::kSet, npc, NearAMidnight(rng, beat)};
  if (roll < 5) return {Command::Kind::kSet, npc, now - rng.Pick({1ms, 100 * beat})};
  if (roll < 10)
    return {Command::Kind::kSet, npc, now + rng.Pick({beat, skip / 2, skip, skip + 1ms})};
  if (roll < 15) return {Command::Kind::kRestart, npc, now};
  if (roll < 27) return {Command::Kind::kTalk, npc, now};
  if (roll < 52) return {Command::Kind::kEndTalk, npc, now};
  if (roll < 60) return {Command::Kind::kRun, npc, now + 1ms};
  if (roll < 70)
    return {Command::Kind::kRun, npc, now + 50 * beat - (after_midnight + kDay) % (50 * beat)};
  return {Command::Kind::kRun, npc, now + Beats(rng, 0, roll < 97 ? 150 : 1000, beat)};
}

Command RandomChange(test::SeededRandom& rng, const World& world, GameTime now, GameDuration beat) {
  Command command{rng.OneIn(3) ? Command::Kind::kRemove : Command::Kind::kFlag,
                  rng.Uniform<NpcIndex>(0, std::ssize(world.npcs) - 1), now};
  command.flag.flag = rng.Uniform<FlagIndex>(0, 1);
  if (rng.OneIn(2)) command.flag.on = !rng.OneIn(3);
  command.until = now + beat + Beats(rng, 0, 400, beat);
  return command;
}

// A world with flags also gets changes, each after a run, since a jump's millisecond is not over.
CommandSequence SequenceFor(World world, test::SeededRandom& rng, GameDuration beat) {
  CommandSequence sequence{.world = std::make_shared<const World>(std::move(world)),
                           .start = NearAMidnight(rng, beat)};
  GameTime now = sequence.start;
  for (int i = 0; i < kCommands; ++i) {
    const Command command = RandomCommand(rng, *sequence.world, now, beat);
    sequence.commands.push_back(command);
    const bool ran = command.kind == Command::Kind::kRun && command.time > now;
    now = command.time;
    if (ran && !sequence.world->flags.empty() && rng.OneIn(6)) {
      sequence.commands.push_back(RandomChange(rng, *sequence.world, now, beat));
    }
  }
  return sequence;
}

std::optional<NpcIndex> SubjectOf(const Command& command, const Town& town) {
  return town.simulation().roster().Find(town.world().npcs[command.npc].id);
}

}  // namespace

CommandSequence RandomSequence(uint64_t seed, GameDuration beat) {
  test::SeededRandom rng(seed);
  return SequenceFor(RandomWorld(rng, 3, beat), rng, beat);
}

CommandSequence RandomLivelySequence(uint64_t seed) {
  constexpr GameDuration kBeat = 4ms;  // Variations are whole seconds.
  test::SeededRandom rng(seed);
  World world = RandomWorld(rng, 5, kBeat);
  Enliven(world, rng, kBeat);
  return SequenceFor(std::move(world), rng, kBeat);
}

bool CanApply(const Command& command, const Town& town) {
  using enum Command::Kind;
  if (command.kind != kTalk && command.kind != kEndTalk && command.kind != kRemove) return true;
  const std::optional<NpcIndex> index = SubjectOf(command, town);
  if (!index) return false;
  const Npc& npc = town.npc(*index);
  return command.kind != kTalk || (npc.act->talk != TalkPolicy::kNever && !npc.away());
}

void Apply(const Command& command, Town& town) {
  if (!CanApply(command, town)) return;
  const NpcIndex index = SubjectOf(command, town).value_or(0);
  switch (command.kind) {
    case Command::Kind::kRun:
      return town.simulation().RunTo(command.time);
    case Command::Kind::kSet:
      return town.Set(command.time);
    case Command::Kind::kTalk:
      return town.Talk(index);
    case Command::Kind::kEndTalk:
      if (town.npc(index).has_talker) town.EndTalk(index);
      return;
    case Command::Kind::kRestart:
      return town.Restart();
    case Command::Kind::kFlag:
      return town.SetFlag(town.world().flags[command.flag.flag], command.flag.on);
    case Command::Kind::kRemove:
      return town.Remove(index, command.until);
  }
}

std::string Describe(const Command& command) {
  constexpr std::array kNames = {"run to",     "set to",        "talk at",  "end talk at",
                                 "restart at", "set a flag at", "remove at"};
  return kNames.at(static_cast<size_t>(command.kind)) + (" " + base::FormatTime(command.time));
}

}  // namespace belfry::sim
