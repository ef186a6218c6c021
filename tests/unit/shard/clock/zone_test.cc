#include "support/two_zones.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

class Zone : public testing::Test {
 protected:
  absl::Status Open(const std::string& zone) {
    rig.zone = zone;
    return rig.Open(TwoZones());
  }
  absl::StatusOr<v1::FindShardResponse> Find(const std::string& request) {
    return rig.shard().directory().Find(Text{request});
  }
  static std::string Complaint(const absl::Status& status) { return std::string(status.message()); }

  Rig rig{std::nullopt};
};

TEST_F(Zone, ARequestThatLeadsOutOfItIsRefused) {
  ASSERT_OK(Open("north"));
  EXPECT_THAT(Complaint(rig.shard().queries().GetNpc(Text{"npc_id: 'z:folk_2'"}).status()),
              HasSubstr(R"(run by the shard of the zone "south")"));
  for (const absl::Status& refused : {
           rig.Order("npc_ids: 'z:nan' plans { mode: MODE_VISIT places { marker: 'mill' } }")
               .status(),
           rig.Raid("area { everything {} } rally { marker: 'moor' } duration_ms: 9").status(),
           rig.SetAnimals("marker: 'row' animals: 'z:cat'"),
           rig.Spawn("id: 'z:new' routine: 'z:milling'"),
           rig.Spawn("id: 'z:new' routine: 'z:milling' home: 'hut'"),
       }) {
    EXPECT_THAT(Complaint(refused), HasSubstr(R"(and this shard runs "north")"));
  }
  EXPECT_THAT(Complaint(rig.Spawn("id: 'z:sam' routine: 'z:herding'")), HasSubstr("south"));
  ASSERT_OK(rig.Spawn("id: 'z:new' routine: 'z:herding'"));
  EXPECT_TRUE(Find("npc_id: 'z:new'")->shard().is_self());
}

TEST_F(Zone, AReloadThatCrossesZonesIsRefusedAndOneThatMovesAHomeMovesTheNpc) {
  ASSERT_OK(Open("north"));
  EXPECT_THAT(
      Complaint(rig
                    .Reload(TwoZones(
                        R"(, {"kind": "npc", "id": "z:x", "routine": "z:herding", "home": "row"})"))
                    .status()),
      HasSubstr("crosses zones"));
  std::string moved = TwoZones();
  const std::string sams = R"("z:sam", "routine": "z:milling")";
  ASSERT_OK(rig.Reload(
      moved.replace(moved.find(sams), sams.size(), R"("z:sam", "routine": "z:herding")")));
  EXPECT_EQ(rig.Everyone().size(), 2);
  EXPECT_TRUE(Find("npc_id: 'z:sam'")->shard().is_self());
}

TEST_F(Zone, AWholeWorldsDatabaseCanBecomeOneZonesAndThenNoOther) {
  ASSERT_OK(Open(""));
  rig.SetTime("09:00");
  ASSERT_OK(rig.SetFlag("rain", true));
  ASSERT_OK(rig.Spawn("id: 'z:new' routine: 'z:milling'"));
  rig.Stop();
  ASSERT_OK(Open("north"));
  EXPECT_EQ(rig.Everyone().size(), 1);
  EXPECT_EQ(rig.Clock().time_ms(), Ms("09:00"));
  EXPECT_EQ(rig.Npc("z:nan").to(), "hut");
  rig.Stop();
  for (const char* other : {"south", ""})
    EXPECT_THAT(Complaint(Open(other)), HasSubstr(R"(belongs to the zone "north")"));
  ASSERT_OK(Open("north"));
}

TEST_F(Zone, WithoutEtcdTheDirectoryKnowsOfNoOtherShard) {
  ASSERT_OK(Open("south"));
  const auto first = rig.shard().directory().List(Text{"page_size: 1"});
  EXPECT_EQ(first->shards(0).ShortDebugString(), R"(zone: "north")");
  const auto rest =
      rig.shard().directory().List(Text{"page_token: '" + first->next_page_token() + "'"});
  EXPECT_EQ(rest->ShortDebugString(), R"(shards { zone: "south" live: true is_self: true })");
  EXPECT_EQ(ReasonOf(Find("npc_id: 'z:nan'").status()), "ZONE_DOWN");
  EXPECT_EQ(ReasonOf(Find("npc_id: 'z:who'").status()), "UNKNOWN_NPC");
  EXPECT_EQ(ReasonOf(Find("").status()), "INVALID_FIELD");
  EXPECT_THAT(Complaint(Find("zone: 'nort'").status()), HasSubstr("did you mean"));
}

TEST_F(Zone, AShardOfTheWholeWorldHasEveryZoneAndNpc) {
  ASSERT_OK(Open(""));
  EXPECT_EQ(rig.shard().directory().List({})->ShortDebugString(),
            "shards { live: true is_self: true }");
  EXPECT_TRUE(Find("zone: 'north'")->shard().is_self());
  EXPECT_TRUE(Find("zone: ''")->shard().is_self());
  EXPECT_TRUE(Find("npc_id: 'z:sam'")->shard().is_self());
}

}  // namespace
}  // namespace belfry::test
