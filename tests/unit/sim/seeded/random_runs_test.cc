// Every command, at random, on random worlds. BELFRY_SEEDS=N asks for the first N seeds, and
// BELFRY_SEEDS=M-N for those from M up to N.

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>

#include "sim/lookahead.h"
#include "sim/snapshot.h"
#include "unit/sim/support/invariant_checker.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using base::kDay;

constexpr int kDeeds = 200;

void ForEachSeed(uint64_t usual_count, const std::function<void(uint64_t)>& play) {
  const char* variable = std::getenv("BELFRY_SEEDS");
  const std::string wanted = variable != nullptr ? variable : std::to_string(usual_count);
  const size_t dash = wanted.find('-');
  const uint64_t first = dash == std::string::npos ? 0 : std::stoull(wanted);
  const uint64_t end = std::stoull(dash == std::string::npos ? wanted : wanted.substr(dash + 1));
  int failures = 0;
  for (uint64_t seed = first; seed < end && failures < 10; ++seed) {
    try {
      play(seed);
    } catch (const std::exception& breach) {
      ++failures;
      ADD_FAILURE() << "seed " << seed << ": " << breach.what();
    }
  }
}

// With each walk cut down to where the NPC is now and when it arrives, however it was built.
std::map<std::string, Observation> ComparableObservations(const Simulation& simulation) {
  std::map<std::string, Observation> observations = ObserveAll(simulation);
  for (const NpcIndex index : simulation.roster().by_id()) {
    Observation::Look& look = observations.at(simulation.roster().IdOf(index)).look;
    look.point = simulation.PositionOf(index);
    if (!look.walk.empty()) look.walk = {look.walk.back()};
  }
  return observations;
}

void RequireAlike(const Simulation& a, const Simulation& b, const std::string& when) {
  const std::map<std::string, Observation> of_a = ComparableObservations(a);
  const std::map<std::string, Observation> of_b = ComparableObservations(b);
  if (of_a.size() != of_b.size()) throw std::logic_error("the cast differs " + when);
  for (const auto& [id, observation] : of_a) {
    if (observation == of_b.at(id)) continue;
    throw std::logic_error(absl::StrCat(id, " differs ", when, " at ", base::FormatTime(a.now()),
                                        "\n", Describe(observation), "\n", Describe(of_b.at(id))));
  }
}

void Play(RandomGame& game, InvariantChecker& checker) {
  for (int i = 0; i < kDeeds; ++i) {
    checker.RunTo(game.NextTime());
    const Action action = game.Play();
    try {
      checker.Review(action);
    } catch (const std::logic_error& breach) {
      throw std::logic_error(std::string(NameOf(action)) + ": " + breach.what());
    }
  }
}

// The cases that the runs must cover, so that they do not pass vacuously.
std::vector<std::string> EverythingOfNote() {
  std::vector<std::string> names = {"absence",
                                    "detour",
                                    "flag set by the clock",
                                    "hold by a companion",
                                    "hop",
                                    "hurry in formation",
                                    "stay behind a leader",
                                    "turn in a queue",
                                    "walk in formation",
                                    "walk with an until",
                                    "expiry",
                                    "leap through a door",
                                    "leap with no walking time",
                                    "leap with no way out",
                                    "straight walk",
                                    "walk back to the roads",
                                    "walk kept over a restart",
                                    "walk on a level",
                                    "walk out of a wall",
                                    "walk taken up again"};
  const auto add_up_to = [&](const std::string& name, auto last) {
    for (int i = 0; i <= static_cast<int>(last); ++i) names.push_back(name + std::to_string(i));
  };
  add_up_to("cause ", Cause::kRemoved);
  add_up_to("driver ", Driver::kGame);
  add_up_to("mode ", Mode::kDefend);
  add_up_to("notice ", Notice::kReplanned);
  for (int i = 0; i < kKindsOfAction; ++i) {
    names.push_back("deed " + std::string(NameOf(static_cast<Action>(i))));
  }
  return names;
}

TEST(RandomRuns, HoldTheInvariantsAfterEveryEventAndCommand) {
  Tally tally;
  ForEachSeed(400, [&](uint64_t seed) {
    RandomGame game(seed);
    InvariantChecker checker(game, seed, tally);
    Play(game, checker);
  });
  for (const std::string& name : EverythingOfNote()) EXPECT_GE(tally[name], 20) << name;
  EXPECT_GE(tally["walk to where it can wait"], 5);
}

TEST(RandomRuns, KeepTheInvariantsThroughStagedOperationsWithTalksAndControlMeanwhile) {
  Tally tally;
  ForEachSeed(200, [&](uint64_t seed) {
    RandomGame game(seed + 2'000'000'000);
    InvariantChecker checker(game, seed, tally);
    for (int i = 0; i < kDeeds / 2; ++i) {
      checker.RunTo(game.NextTime());
      checker.Review(game.Play());
      checker.ReviewUnseen([&] { ++tally["staged " + std::string(NameOf(game.PlayStaged()))]; });
    }
  });
  for (const char* name : {"wait", "jump", "flag", "raid", "cancel", "remove", "reload"}) {
    EXPECT_GE(tally[std::string("staged ") + name], 20) << name;
  }
}

// Whoever is late may stay so all night, so the comparison begins once everyone has rested. The
// seeds are even, since on which side of a closed way an NPC is does depend on its past.
TEST(RandomRuns, LeaveEveryoneBackWithTheTimetableAfterTheLastInterruption) {
  Tally tally;
  ForEachSeed(100, [&](uint64_t seed) {
    RandomGame game(~seed * 2);
    Town& town = game.town();
    InvariantChecker checker(game, seed, tally);
    Play(game, checker);
    while (const std::optional<Action> action = game.EndAnInterruption()) {
      checker.Review(*action);
      checker.RunTo(game.NextTime());
    }

    const Directions directions = town.directions();
    Snapshot nothing{.last_jump = town.now() - 2 * kDay};
    nothing.places.resize(town.simulation().roster().by_id().size());
    Simulation undisturbed =
        Restore(ScheduleContext(town.simulation().context().shared_world(), directions), directions,
                nothing, nothing.last_jump);
    const GameTime rested = base::MidnightBefore(town.now() + 16h) + 16h;
    for (GameTime time = rested; time < rested + kDay; time += 20min) {
      checker.RunTo(time);
      undisturbed.RunTo(time);
      RequireAlike(town.simulation(), undisturbed, "from its undisturbed self");
    }
  });
}

void AskEverything(const Simulation& simulation) {
  for (const NpcIndex index : simulation.roster().by_id()) {
    DueAt(simulation, index, simulation.now() + 3h);
    SetOffTime(simulation, index);
    PlaceToSave(simulation.state(), index);
  }
}

// In the first run a follower can reach its leader's goal but not the leader, who follows it in
// turn. In the second, a patrol has two stops on one point, and from each it would choose the
// other.
TEST(RandomRuns, EndThoughChoicesWouldAlternateForEver) {
  for (const uint64_t seed : {1'000'001'005, 1'000'000'485}) {
    Tally tally;
    RandomGame game(seed);
    InvariantChecker checker(game, seed, tally);
    for (int i = 0; i < kDeeds; ++i) {
      checker.RunTo(game.NextTime());
      AskEverything(game.town().simulation());
      EXPECT_NO_THROW(checker.Review(game.Play()));
    }
  }
}

TEST(RandomRuns, GiveTheSameWorldWhateverTheStepsWhoeverWatchesAndWhetherStagedOrNot) {
  Tally tally;
  ForEachSeed(100, [&](uint64_t seed) {
    RandomGame watched(seed + 1'000'000'000);
    RandomGame alone(seed + 1'000'000'000);
    InvariantChecker checker(watched, seed, tally);
    for (int i = 0; i < kDeeds; ++i) {
      alone.town().simulation().set_listeners({});
      alone.town().meanwhile = i % 2 == 0 ? std::function<void()>() : [] {};
      alone.town().Apply(PassingTime(alone.NextTime()));
      alone.Play();

      checker.RunTo(watched.NextTime());
      AskEverything(watched.town().simulation());
      if (i % 20 == 0) watched.town().simulation().Copy().RunTo(watched.town().now() + 1h);
      checker.Review(watched.Play());
      RequireAlike(watched.town().simulation(), alone.town().simulation(), "when watched");
    }
  });
}

// A walk is rebuilt to the millimetre only from where it began, so a run ends if a place is saved
// from anywhere else, on a walk to where the NPC is no longer due, or on a hurried one that a queue
// may have turned.
TEST(RandomRuns, AreBroughtForwardExactlyFromPlacesThatAreSavedOnlyOnBeingDiverted) {
  int crashes = 0;
  ForEachSeed(200, [&](uint64_t seed) {
    RandomGame game(seed);
    Town& town = game.town();
    for (int i = 0; i < 40; ++i) game.Play();
    town.TakeNoticed(Notice::kDiverted);
    town.Restart();

    Simulation& live = town.simulation();
    Snapshot snapshot{.last_jump = kLongAgo};
    bool is_exact = true;
    const auto save_one = [&](NpcIndex index) {
      snapshot.places.resize(live.roster().index_limit());
      const SavedPlace saved = PlaceToSave(live.state(), index);
      is_exact = is_exact && saved.at.point == live.ViewOf(index).origin().point;
      const Npc& npc = live.npc(index);
      if (npc.moving() && DueAt(live, index, live.now()).stop.spot != npc.goal) is_exact = false;
      if (npc.state == State::kHurrying && IsInQueue(live, index)) is_exact = false;
      snapshot.places[index] = saved;
      snapshot.extras[index] = ExtrasToSave(live.state(), index);
    };
    const auto save = [&](NpcIndex index) {
      save_one(index);
      std::ranges::for_each(live.FollowersOf(index), save_one);
    };
    std::ranges::for_each(live.roster().by_id(), save);
    const GameTime end = town.now() + 8h;
    for (GameTime crash = town.now() + 1ms; is_exact && town.now() < end;) {
      const uint64_t cast = live.roster().revision();
      live.RunTo(std::min(crash, NextEventOf(live)));
      std::vector<NpcIndex> diverted = town.TakeNoticed(Notice::kDiverted);
      if (live.roster().revision() != cast) diverted = live.roster().by_id();
      std::ranges::for_each(diverted, save);
      if (town.now() < crash) continue;
      crash += 23min;
      if (!diverted.empty()) continue;  // For them it would be a clean restart.
      RequireAlike(live, Restore(live.context(), town.directions(), snapshot, town.now()),
                   "after a crash");
      ++crashes;
    }
  });
  EXPECT_GT(crashes, 1000);
}

}  // namespace
}  // namespace belfry::sim
