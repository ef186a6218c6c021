#include <gmock/gmock.h>

#include "codec/problems/direction_problems.h"
#include "insight/check/check_world.h"
#include "insight/explanation.h"
#include "insight/forecast/forecast.h"
#include "unit/sim/support/river.h"
#include "unit/sim/support/town.h"

namespace belfry::insight {
namespace {

using sim::At;
using sim::River;
using sim::Town;

constexpr char kBridgeIsDown[] =
    R"(the road from "west" to "east" is closed since flag "bridge_down" is on)";

std::vector<std::string> WarningsOf(const River& river) {
  std::vector<std::string> lines;
  for (const v1::Warning& each : CheckWorld(sim::Load(river.Documents()))) {
    lines.push_back(each.code() + ": " + each.message());
  }
  return lines;
}

v1::ExplainNpcResponse WhyTheBaker(const Town& town) {
  v1::ExplainNpcResponse why;
  Explain(town.simulation(), sim::kBaker, why);
  return why;
}

TEST(CheckOfClosedWays, AcceptsAPlanThatWinsOnlyWhileWaysAreClosedOrOpened) {
  EXPECT_THAT(WarningsOf({}), testing::IsEmpty());
  EXPECT_THAT(WarningsOf({.bridge_when = R"("flags": ["bridge_down"])"}), testing::IsEmpty());
}

TEST(CheckOfClosedWays, FindsAnEntryThatOnlyADetourMakesTight) {
  EXPECT_THAT(WarningsOf({.entries = {sim::Entry("08:00", "work", "mill"),
                                      sim::Entry("08:16", "home", "home")}}),
              testing::ElementsAre(testing::AllOf(testing::StartsWith("tight-entry"),
                                                  testing::HasSubstr("takes 18 min 20 s"),
                                                  testing::EndsWith("with bridge_down on"))));
}

TEST(CheckOfClosedWays, WarnsOfAMarkerThatClosesOnARouteButNotAtItsEnd) {
  const std::string dry = R"("when": {"weekdays": ["mon"]})";
  EXPECT_THAT(WarningsOf({.mill_fields = dry}), testing::IsEmpty());
  EXPECT_THAT(WarningsOf({.west_fields = dry}),
              testing::ElementsAre(testing::AllOf(testing::StartsWith("closing-marker"),
                                                  testing::HasSubstr(R"(through marker "west")"))));
}

TEST(CheckOfClosedWays, WarnsOfAMarkerUnlessTheRoadsThatRoutesTakeCloseWithIt) {
  const auto warnings_with = [](const std::string& bridge_when, const std::string& ford_when) {
    River river{.bridge_when = bridge_when, .west_fields = R"("when": {)" + ford_when + "}"};
    river.entries = {sim::Entry("08:00", "work", "mill"), sim::Entry("18:00", "home", "home")};
    return WarningsOf(river);
  };
  const std::string dry = R"("not_flags": ["flood"])";
  const auto warning = testing::Contains(testing::StartsWith("closing-marker"));
  EXPECT_THAT(warnings_with(R"("not_flags": ["bridge_down"])", dry), warning);
  EXPECT_THAT(warnings_with(dry, dry), testing::Not(warning));
}

TEST(ExplanationOfClosedWays, NamesTheWayThatADetourGoesRound) {
  Town town(sim::Load(River().Documents()), At("07:00"));
  town.Toggle("bridge_down");
  EXPECT_THAT(
      WhyTheBaker(town).summary(),
      testing::Contains(std::string("It will take a detour to mill: ") + kBridgeIsDown + "."));
  town.Run("07:55");
  const v1::ExplainNpcResponse why = WhyTheBaker(town);
  EXPECT_THAT(why.summary(), testing::Contains(testing::StartsWith("It takes a detour to mill")));
  ASSERT_EQ(why.closed_ways_size(), 1);
  EXPECT_EQ(why.closed_ways(0).subject(), R"(the road from "west" to "east")");
  EXPECT_EQ(why.closed_ways(0).reason(), R"(flag "bridge_down" is on)");
  EXPECT_EQ(why.closed_ways(0).source().line(), 8);
}

class CutOffAtTheMill : public testing::Test {
 protected:
  CutOffAtTheMill() {
    town.Toggle("bridge_down");
    town.Toggle("flood");
  }

  Town town{sim::Load(River().Documents()), At("12:00")};
};

TEST_F(CutOffAtTheMill, AnExplanationSaysWhatHeWaitsFor) {
  EXPECT_EQ(WhyTheBaker(town).plans(0).outcome(), v1::OUTCOME_WON);
  town.Run("20:00");
  const v1::ExplainNpcResponse why = WhyTheBaker(town);
  EXPECT_EQ(why.npc().activity().cut_off_from(), "home");
  EXPECT_EQ(why.summary(0), "t:baker is at mill, and waits for a way to home to open.");
  EXPECT_EQ(why.plans(0).reason(), std::string("no way to home is open: ") + kBridgeIsDown);
  EXPECT_EQ(why.late_ms(), 0);
}

TEST_F(CutOffAtTheMill, AForecastOfTheMillHasHimThereAllNight) {
  const ForecastQuery question{
      .marker = town.MarkerNamed("mill"), .from = At("22:00"), .until = At("23:00")};
  ScopeFinder finder(town.simulation());
  const KnownNpc baker = KnownNpcOf(town.simulation(), sim::kBaker);
  Forecast forecast(town.simulation(), finder, {&baker, 1}, question);
  while (forecast.Advance()) continue;
  v1::ForecastResponse response;
  forecast.Finish(response);
  ASSERT_EQ(response.itineraries_size(), 1);
  EXPECT_EQ(response.itineraries(0).stretches(0).activity().cut_off_from(), "home");
}

TEST_F(CutOffAtTheMill, AnOrderIsJudgedFromWhereHeIs) {
  const auto problems_of_visiting = [&](std::string_view marker) {
    const sim::Order order{.serial = 1,
                           .npc_ids = {"t:baker"},
                           .plans = {town.PlanTo(sim::Mode::kVisit, marker)},
                           .given = town.now()};
    v1::Order out;
    codec::FindProblemsOfNew(town.simulation(), order, std::nullopt, out);
    return out.problems().empty() ? "" : out.problems(0).message();
  };
  EXPECT_EQ(problems_of_visiting("east"), "");
  EXPECT_EQ(problems_of_visiting("west"),
            std::string("t:baker cannot carry out the order or go home until a way opens: no way "
                        "to west is open: ") +
                kBridgeIsDown);
}

}  // namespace
}  // namespace belfry::insight
