#include "codec/decode_directions.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "content/load.h"
#include "content/model/person.h"
#include "support/two_zones.h"

namespace belfry::codec {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

constexpr char kMoreDocuments[] = R"(,
  {"kind": "room", "id": "loft", "outline_m": [[6, -4], [12, -4], [12, 4], [6, 4]]},
  {"kind": "room", "id": "pen", "outline_m": [[6, 86], [12, 86], [12, 94], [-3, 94], [-3, 86]]},
  {"kind": "routine", "id": "z:tagging", "entries": [
    {"minute": 0, "plans": [{"mode": "follow", "leader": "z:nan"}]}]},
  {"kind": "npc", "id": "z:una", "routine": "z:milling",
   "variants": [{"routine": "z:milling", "when": {"chance": 0.25}}]})";

template <typename Message>
Message Parsed(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

// The shard of the south.
class Decoding : public testing::Test {
 protected:
  const sim::World& world() const { return *loaded_.world; }

  std::vector<sim::Plan> Plans(const std::string& plans) const {
    RequestReader read(world());
    sim::Order order = ReadOrder(read, Parsed<v1::Order>("npc_ids: 'z:sam' " + plans));
    EXPECT_TRUE(read.ok()) << read.status();
    return std::move(order.plans);
  }

  std::string ErrorOfPlan(const std::string& plan) const {
    RequestReader read(world());
    const sim::Order order =
        ReadOrder(read, Parsed<v1::Order>("npc_ids: 'z:sam' plans {" + plan + "}"));
    if (read.ok())
      CheckWay(read, order, content::FindPerson(world(), "z:sam").value_or(sim::Person()));
    return std::string(read.status().message());
  }

 private:
  content::LoadResult loaded_ =
      content::ParseWorld({{"world.json", test::TwoZones(kMoreDocuments)}}, nullptr, "south");
};

TEST_F(Decoding, AWandererHasTheAreaAndTheWaitsOfContent) {
  const std::vector<sim::Plan> plans = Plans(R"(
      plans { mode: MODE_WANDER room: 'loft' }
      plans { mode: MODE_WANDER room: 'loft' wait_ms: 5000 }
      plans { mode: MODE_WANDER places { marker: 'row' radius_mm: 900 } longest_wait_ms: 9000 })");
  const auto waits = [&](size_t i) {
    return std::pair(plans.at(i).waits->shortest, plans.at(i).waits->longest);
  };
  EXPECT_EQ(plans.at(0).places[0].marker, world().FindMarker("mill"));
  EXPECT_EQ(plans.at(0).places[0].radius, 5001);
  EXPECT_THAT(waits(0), FieldsAre(1min, 3min));
  EXPECT_THAT(waits(1), FieldsAre(5s, 5s));
  EXPECT_THAT(waits(2), FieldsAre(0s, 9s));
}

TEST_F(Decoding, APlanMayFollowLeaveChooseAndPause) {
  const std::vector<sim::Plan> plans = Plans(R"(
      plans { mode: MODE_FOLLOW leader_id: 'z:folk' }
      plans { mode: MODE_FOLLOW leader_id: 'z:unborn' offset { y_mm: 700 } radius_mm: 300 }
      plans { mode: MODE_AWAY talk: TALK_POLICY_NEVER any_of { marker: 'row' } any_of { marker: 'mill' } }
      plans { mode: MODE_PATROL wait_ms: 2000 places { marker: 'row' } places { marker: 'mill' wait_ms: 0 } })");
  EXPECT_EQ(*plans.at(0).act->leader, "z:folk");
  EXPECT_THAT(plans.at(0).places[0].offset, FieldsAre(-1000, 0, 0));
  EXPECT_THAT(plans.at(1).places,
              ElementsAre(FieldsAre(std::nullopt, FieldsAre(0, 700, 0), 300, std::nullopt)));
  EXPECT_EQ(*plans.at(2).act, (sim::Act{sim::Mode::kAway, content::TalkPolicy::kNever}));
  EXPECT_TRUE(plans.at(2).has_alternatives());
  EXPECT_THAT(plans.at(3).waits->at_stops, ElementsAre(2s, 0s));
}

TEST_F(Decoding, EachPlanOfAnOrderHasItsOwnDrawWhereverItIsListed) {
  const std::string home = "plans { mode: MODE_HOME when { chance: 0.3 } } ";
  const std::vector<sim::Plan> twice = Plans(home + home);
  EXPECT_EQ(twice.at(0).when->chance.millionths, 300'000);
  EXPECT_NE(twice.at(0).when->chance, twice.at(1).when->chance);
  EXPECT_EQ(Plans("plans { mode: MODE_SLEEP when { chance: 0 } } " + home).at(1).when,
            twice.at(0).when);
}

TEST_F(Decoding, ABadPlanNamesItsField) {
  const std::string mill = "places { marker: 'mill' } ";
  const std::string follow = "mode: MODE_FOLLOW leader_id: 'z:una' ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"mode: MODE_HOME when { chance: 30 }", "when.chance must be from 0 to 1"},
      {"mode: MODE_HOME when { chance: nan }", "when.chance must be from 0 to 1"},
      {"mode: MODE_HOME leader_id: 'z:una'", "leader_id is only for a follower"},
      {"mode: MODE_HOME radius_mm: 5", "radius_mm is only for a follower"},
      {"mode: MODE_HOME longest_wait_ms: 5", "longest_wait_ms is only for a wanderer"},
      {"mode: MODE_HOME room: 'loft'", "room is only for a wanderer"},
      {"mode: MODE_HOME places { marker: 'row' wait_ms: 1 }",
       "places[0].wait_ms is only for a stop"},
      {"mode: MODE_HOME any_of { marker: 'row' }", "any_of must be from 2 to 64 places"},
      {"mode: MODE_HOME any_of { marker: 'row' } any_of { marker: 'row' }",
       "any_of[1] is already in"},
      {"mode: MODE_HOME any_of { marker: 'row' } " + mill, "any_of cannot be given with places"},
      {"mode: MODE_WANDER " + mill, "places[0] needs a radius_mm above 0"},
      {"mode: MODE_WANDER room: 'lfot'", R"(room "lfot" is no room (did you mean "loft"?))"},
      {"mode: MODE_WANDER room: 'pen'", R"(room leads to "hut", which is in the zone "north")"},
      {"mode: MODE_WANDER room: 'pen' " + mill, R"(places[0] is not in room "pen")"},
      {"mode: MODE_WANDER room: 'loft' wait_ms: 9 longest_wait_ms: 5", "must be at least wait_ms"},
      {"mode: MODE_FOLLOW", "plans[0] needs a leader_id"},
      {follow + mill, "places is not for a follower"},
      {follow + "offset { x_mm: -2147483648 }", "offset must be at most 100 m"},
      {follow + "radius_mm: -1", "radius_mm must be from 0 to 100000"},
      {"mode: MODE_FOLLOW leader_id: 'z:nan'", R"(follows "z:nan", which is in the zone "north")"},
      {"mode: MODE_FOLLOW leader_id: 'z:sam'", "has z:sam follow itself"},
  };
  for (const auto& [plan, error] : cases) EXPECT_THAT(ErrorOfPlan(plan), HasSubstr(error));
  EXPECT_EQ(ErrorOfPlan(follow), "");
}

TEST_F(Decoding, ASpawnedNpcsVariantIsDrawnAsInContent) {
  RequestReader read(world());
  const sim::Newcomer npc =
      ReadNewcomer(read, "npc",
                   Parsed<v1::Newcomer>("id: 'z:new' routine: 'z:milling' variants { routine: "
                                        "'z:milling' when { chance: 0.25 } }"));
  ASSERT_TRUE(read.ok()) << read.status();
  EXPECT_TRUE(npc.traits->variants == content::FindById(world().npcs, "z:una")->traits->variants);
}

TEST_F(Decoding, ASpawnedNpcCannotFollowIntoAnotherZone) {
  RequestReader read(world());
  ReadNewcomer(read, "npc", Parsed<v1::Newcomer>("id: 'z:new' routine: 'z:tagging' home: 'row'"));
  EXPECT_THAT(std::string(read.status().message()), HasSubstr(R"(follows "z:nan", which is in)"));
}

}  // namespace
}  // namespace belfry::codec
