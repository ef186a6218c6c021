// Forecasts and explanations against the simulation itself, on random worlds after random commands.
// BELFRY_SEEDS=N asks for the first N seeds.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "codec/encode.h"
#include "insight/explanation.h"
#include "insight/forecast/forecast.h"
#include "insight/forecast/visitor_filter.h"
#include "unit/sim/support/observation.h"
#include "unit/sim/support/random_game.h"

namespace belfry::insight {
namespace {

using namespace std::chrono_literals;
using base::FromMillis;
using sim::NpcIndex;
using sim::Simulation;

uint64_t SeedCount() {
  const char* variable = std::getenv("BELFRY_SEEDS");
  return variable != nullptr ? std::stoull(variable) : 300;
}

void PlayOn(sim::RandomGame& game, int deeds) {
  for (int i = 0; i < deeds; ++i) {
    game.town().simulation().RunTo(game.NextTime());
    game.Play();
  }
}

// Each NPC, present or removed for a time, with a chance of one in `odds`.
std::vector<KnownNpc> SomeNpcs(const Simulation& simulation, test::SeededRandom& rng, int odds) {
  std::vector<KnownNpc> npcs;
  for (const KnownNpc& npc : KnownNpcsFrom(simulation, "")) {
    if (rng.OneIn(odds)) npcs.push_back(npc);
  }
  return npcs;
}

ForecastQuery RandomQuestion(const Simulation& simulation, test::SeededRandom& rng) {
  ForecastQuery question{.jump = rng.OneIn(4)};
  question.from =
      simulation.now() + rng.Pick({0, 1, 1}) * rng.Uniform(question.jump ? -9 : 0, 9) * 1h;
  question.until = question.from + rng.Pick({0h, 3h, 30h});
  if (rng.OneIn(3)) {
    const auto last = static_cast<sim::FlagIndex>(simulation.world().flags.size() - 1);
    question.what_if.flags = {{rng.Uniform<sim::FlagIndex>(0, last), rng.OneIn(2)}};
  }
  return question;
}

// Cuts `npcs` down to those that there was room for.
v1::ForecastResponse Answer(const Simulation& simulation, ScopeFinder& finder,
                            std::vector<KnownNpc>& npcs, const ForecastQuery& question) {
  Forecast forecast(simulation, finder, npcs, question);
  while (forecast.Advance()) continue;
  npcs.erase(std::ranges::find(npcs, forecast.first_dropped(), &KnownNpc::id), npcs.end());
  v1::ForecastResponse response;
  forecast.Finish(response);
  return response;
}

// The whole world, at the start of the scenario that the question assumes.
Simulation LeftAlone(const Simulation& simulation, const ForecastQuery& question) {
  Simulation whole = simulation.Copy();
  for (const NpcIndex npc : whole.roster().by_id()) {
    if (whole.npc(npc).state == sim::State::kTalking) whole.EndTalk(npc);
    if (whole.npc(npc).driver == sim::Driver::kGame) whole.ReleaseControl(npc);
  }
  if (!question.what_if.flags.empty()) whole.SetFlags(question.what_if.flags);
  if (question.jump) whole.JumpTo(question.from);
  return whole;
}

// Without what changes along a walk, or with partners.
std::string Lasting(v1::Activity activity) {
  activity.clear_partners();
  activity.clear_facing_deg();
  if (activity.has_walk()) {
    activity.clear_position();
    activity.clear_room();
  }
  return activity.ShortDebugString();
}

// Null before a removed NPC comes back.
const v1::Stretch* StretchAt(const v1::ForecastResponse& forecast, const std::string& id,
                             int64_t ms) {
  const auto itinerary = std::ranges::find(forecast.itineraries(), id, &v1::Itinerary::npc_id);
  if (itinerary == forecast.itineraries().end()) return nullptr;
  const auto& stretches = itinerary->stretches();
  const auto after = std::ranges::upper_bound(stretches, ms, {}, &v1::Stretch::start_ms);
  return after == stretches.begin() ? nullptr : &*std::prev(after);
}

// The first and last millisecond of every stretch, and one in between.
std::set<int64_t> MomentsOf(const v1::ForecastResponse& forecast, test::SeededRandom& rng) {
  std::set<int64_t> moments = {forecast.from_ms(), forecast.until_ms()};
  for (const v1::Itinerary& itinerary : forecast.itineraries()) {
    for (const v1::Stretch& stretch : itinerary.stretches()) {
      moments.insert({stretch.start_ms(), std::max(stretch.start_ms(), stretch.end_ms() - 1),
                      rng.Uniform(stretch.start_ms(), stretch.end_ms()), stretch.end_ms()});
    }
  }
  return moments;
}

using Tally = std::map<std::string, int>;

void ExpectAsForecast(const Simulation& whole, const v1::ForecastResponse& forecast,
                      const KnownNpc& npc, Tally& seen) {
  const int64_t now = base::ToMillis(whole.now());
  const v1::Stretch* stretch = StretchAt(forecast, npc.id(), now);
  const std::optional<NpcIndex> index = whole.roster().Find(npc.id());
  ASSERT_EQ(stretch != nullptr, index.has_value()) << npc.id();
  if (stretch == nullptr || !index) return;
  ASSERT_LE(now, stretch->end_ms());
  v1::Activity actual;
  codec::Encode(whole, *index, actual);
  ASSERT_EQ(Lasting(stretch->activity()), Lasting(actual))
      << npc.id() << " at " << base::FormatTime(whole.now());
  ++seen[v1::Certainty_Name(stretch->certainty())];
  ++seen[v1::Driver_Name(actual.driver())];
  ++seen[v1::NpcState_Name(actual.state())];
  ++seen[v1::Mode_Name(actual.mode())];
  if (!npc.index) ++seen["returned"];
}

TEST(RandomWorlds, AForecastOfSomeNpcsIsWhatTheWholeWorldThenDoes) {
  Tally seen;
  for (uint64_t seed = 0; seed < SeedCount(); ++seed) {
    SCOPED_TRACE(seed);
    sim::RandomGame game(seed);
    test::SeededRandom rng(seed);
    const Simulation& live = game.town().simulation();
    for (int round = 0; round < 6; ++round) {
      PlayOn(game, 12);
      ScopeFinder finder(live);
      std::vector<KnownNpc> npcs = SomeNpcs(live, rng, 3);
      const ForecastQuery question = RandomQuestion(live, rng);
      const v1::ForecastResponse forecast = Answer(live, finder, npcs, question);
      seen["left out"] += finder.ScopeFor(npcs).npcs.size() < live.roster().by_id().size();

      Simulation whole = LeftAlone(live, question);
      for (const int64_t moment : MomentsOf(forecast, rng)) {
        whole.RunTo(FromMillis(moment));
        for (const KnownNpc& npc : npcs)
          ASSERT_NO_FATAL_FAILURE(ExpectAsForecast(whole, forecast, npc, seen));
      }
    }
  }
  for (const char* each :
       {"left out", "CERTAINTY_SEAT_CONTESTED", "DRIVER_ORDER", "DRIVER_RAID", "NPC_STATE_HURRYING",
        "MODE_WANDER", "MODE_FOLLOW", "MODE_AWAY", "returned"}) {
    EXPECT_GT(seen[each], 50) << each;
  }
}

// Has the game take all but an NPC and its leaders at any depth.
Simulation WithLeadersAlone(const Simulation& live, NpcIndex npc) {
  std::vector<KnownNpc> kept = {KnownNpcOf(live, npc)};
  for (size_t next = 0; next < kept.size(); ++next) {
    for (const KnownNpc& leader : PossibleLeadersOf(live, kept[next])) {
      if (std::ranges::count(kept, leader) == 0) kept.push_back(leader);
    }
  }
  Simulation alone = live.Copy();
  for (const NpcIndex other : live.roster().by_id()) {
    if (std::ranges::count(kept, KnownNpcOf(live, other)) == 0)
      alone.TakeControl(other, /*allow_talks=*/false);
  }
  return alone;
}

// But for the time that it takes to reach another seat of the same marker.
TEST(RandomWorlds, ASureStayHoldsEvenIfEveryoneElseIsTakenAway) {
  int stays = 0;
  for (uint64_t seed = 0; seed < SeedCount(); ++seed) {
    sim::RandomGame game(seed);
    const Simulation& live = game.town().simulation();
    ScopeFinder finder(live);
    for (const NpcIndex npc : live.roster().by_id()) {
      std::vector<KnownNpc> npcs = {KnownNpcOf(live, npc)};
      const v1::ForecastResponse forecast =
          Answer(live, finder, npcs, {.from = live.now(), .until = live.now() + 48h});
      Simulation alone = WithLeadersAlone(live, npc);
      for (const v1::Stretch& stay : forecast.itineraries(0).stretches()) {
        const base::GameDuration length(stay.end_ms() - stay.start_ms());
        if (stay.certainty() != v1::CERTAINTY_SURE || stay.activity().has_walk() || length < 20min)
          continue;
        alone.RunTo(FromMillis(stay.start_ms()) + length / 2);
        const v1::Activity& activity = stay.activity();
        const std::string& due =
            activity.cut_off_from().empty() ? activity.place() : activity.cut_off_from();
        ASSERT_EQ(live.world().markers[alone.npc(npc).goal.marker].id, due)
            << "seed " << seed << ", " << live.roster().IdOf(npc) << " at "
            << base::FormatTime(alone.now());
        ++stays;
      }
    }
  }
  EXPECT_GT(stays, 1000);
}

TEST(RandomWorlds, AForecastOfAMarkerMissesNobodyWhoStaysThere) {
  int stays = 0;
  for (uint64_t seed = 0; seed < SeedCount(); ++seed) {
    sim::RandomGame game(seed);
    test::SeededRandom rng(seed);
    PlayOn(game, 40);
    const Simulation& live = game.town().simulation();
    ScopeFinder finder(live);
    for (sim::MarkerIndex marker = 0; marker < live.world().markers.size(); ++marker) {
      std::vector<KnownNpc> npcs = SomeNpcs(live, rng, 1);
      const v1::ForecastResponse forecast = Answer(
          live, finder, npcs, {.marker = marker, .from = live.now(), .until = live.now() + 30h});
      VisitorFilter filter(live, marker);
      for (const v1::Itinerary& itinerary : forecast.itineraries()) {
        const auto npc = std::ranges::find(npcs, itinerary.npc_id(), &KnownNpc::id);
        ASSERT_TRUE(filter.MayInclude(*npc)) << seed;
        ASSERT_EQ(itinerary.stretches(0).activity().place(), live.world().markers[marker].id);
        ++stays;
      }
    }
  }
  EXPECT_GT(stays, 1000);
}

int Winners(const google::protobuf::RepeatedPtrField<v1::Verdict>& verdicts) {
  return static_cast<int>(std::ranges::count(verdicts, v1::OUTCOME_WON, &v1::Verdict::outcome));
}

bool IsSettled(const Simulation& live, NpcIndex index) {
  const sim::Npc& npc = live.npc(index);
  return npc.driver == sim::Driver::kTimetable && npc.state == sim::State::kAtPlace &&
         !sim::IsAboutToChooseAgain(live, index);
}

TEST(RandomWorlds, AnExplanationHasOneWinnerOfEachKindAndAReasonForEveryFailure) {
  int settled = 0;
  for (uint64_t seed = 0; seed < SeedCount(); ++seed) {
    sim::RandomGame game(seed);
    const Simulation& live = game.town().simulation();
    for (int round = 0; round < 20; ++round) {
      PlayOn(game, 3);
      for (const NpcIndex npc : live.roster().by_id()) {
        v1::ExplainNpcResponse why;
        Explain(live, npc, why);
        const auto sequence = [&] {
          return "seed " + std::to_string(seed) + ": " + why.DebugString();
        };
        for (const auto* verdicts : {&why.variants(), &why.entries(), &why.plans()}) {
          ASSERT_EQ(Winners(*verdicts), 1) << sequence();
          for (const v1::Verdict& verdict : *verdicts) {
            ASSERT_TRUE(verdict.outcome() != v1::OUTCOME_FAILED || !verdict.reason().empty())
                << sequence();
          }
        }
        const sim::Npc& record = live.npc(npc);
        const bool is_driven =
            record.driver == sim::Driver::kOrder || record.driver == sim::Driver::kRaid;
        ASSERT_EQ(Winners(why.driver_plans()), is_driven ? 1 : 0) << sequence();
        if (!IsSettled(live, npc)) continue;
        const auto won = std::ranges::find(why.plans(), v1::OUTCOME_WON, &v1::Verdict::outcome);
        const sim::Mode mode = record.stranded ? sim::Mode::kHome : record.act->mode;
        ASSERT_TRUE(won->subject().starts_with(content::kModeNames[static_cast<size_t>(mode)]))
            << sequence();
        ASSERT_TRUE(why.summary(1).starts_with("It follows")) << sequence();
        ++settled;
      }
    }
  }
  EXPECT_GT(settled, 1000);
}

}  // namespace
}  // namespace belfry::insight
