// The built program as three shards of one world, on a real etcd.

#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <regex>

#include "cluster/dales.h"

namespace belfry::test {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;

template <typename Value>
Value Must(const Pending<Value>& pending) {
  if (!pending.Wait().ok()) throw std::runtime_error(pending.Wait().error().message);
  return *pending.Wait();
}

template <typename Value>
Error ErrorOf(const Pending<Value>& pending) {
  return pending.Wait().ok() ? Error{.reason = "OK"} : pending.Wait().error();
}

std::unique_ptr<Client> Hasty(const Dale& shard, const std::string& token_words = "admin olga") {
  ClientOptions options = shard.Options(token_words);
  options.retry_for = {};
  return Client::Connect(options);
}

template <int kEtcdMembers>
class ClusterOf : public testing::Test {
 protected:
  ClusterOf() {
    for (Dale* shard : all) shard->Launch();  // Together, so that they race to start the world.
    for (Dale* shard : all) LoggedAddress(shard->program());
  }

  [[nodiscard]] bool AllStandAt(GameDuration time, uint64_t generation, bool rain) {
    return Eventually([&] {
      return std::ranges::all_of(all, [&](Dale* shard) {
        const Clock clock = Must(shard->client->GetClock());
        return clock.paused && clock.time == GameTime(time) && clock.generation == generation &&
               Must(shard->director().ListFlags()).at(0).on == rain;
      });
    });
  }

  [[nodiscard]] static bool Lists(Dale& shard, const std::string& live_zones) {
    return Eventually([&] {
      std::string zones;
      const ShardList list = Must(shard.client->ListShards());
      for (const ShardInfo& each : list.shards) zones += each.live ? each.zone + " " : "";
      return !list.stale && zones == live_zones;
    });
  }

  Etcd etcd{kEtcdMembers};
  Dale north{etcd, "north", {"--paused", "--http=0"}};
  Dale east{etcd, "east", {"--paused"}};
  Dale west{etcd, "west", {"--paused"}};
  std::array<Dale*, 3> all = {&north, &east, &west};
};

using Cluster = ClusterOf<1>;
using ClusterOfThreeEtcds = ClusterOf<3>;

TEST_F(Cluster, AllAgreeOnAJumpAndNothingAcknowledgedIsLostWithAShardOrEtcd) {
  const ClockChange sleep{.time = 7h, .request_id = "sleep"};
  const auto smith = west.client->Watch(NamedNpcs{{"dales:smith"}});
  ASSERT_TRUE(Eventually([&] { return smith->Poll(), smith->live(); }));
  EXPECT_TRUE(Must(north.director().SetClock(sleep)).jumped);
  ASSERT_TRUE(AllStandAt(13h, 1, false));
  ASSERT_TRUE(Eventually([&] { return smith->Poll().jumped; }));
  EXPECT_EQ(smith->Find("dales:smith")->place, "west-green");

  // A shard dies with changes of its own, and misses some of the world's.
  Must(east.director().ReportInteraction({"dales:miller", "ann", "dales:gift"}));
  Must(east.director().SetFlag("rain", true));
  east.Stop(SIGKILL);
  EXPECT_EQ(Must(west.director().SetClock(sleep)).clock.time, GameTime(13h));
  Must(west.director().SetClock({.time = Hour{22}}));
  east.Start();
  ASSERT_TRUE(AllStandAt(22h, 2, true));
  EXPECT_EQ(Must(east.client->GetRelationship("dales:miller", "ann")).feelings.trust, 15);
  EXPECT_THAT(east.program().err(), testing::Not(HasSubstr("waiting to see")));

  // Etcd dies the moment that it has acknowledged a change.
  Must(north.director().SetClock({.time = GameTime(30h), .paused = false, .request_id = "dawn"}));
  ASSERT_TRUE(Eventually([&] { return !Must(west.client->GetClock()).paused; }));
  etcd.Kill();
  const Error refusal = ErrorOf(Hasty(west)->director().SetFlag("rain", false));
  EXPECT_EQ(refusal.reason, "ETCD_UNAVAILABLE");
  EXPECT_THAT(refusal.message, HasSubstr("etcd at " + etcd.addresses() + " does not answer"));
  Must(west.director().SpawnNpcs({{.id = "dales:pedlar", .routine = "dales:west_day"}}));
  const GameTime before_crash = Must(west.client->GetClock()).time;
  west.Stop(SIGKILL);
  west.Start();
  EXPECT_GT(Must(west.client->GetClock()).time, before_crash);
  EXPECT_THAT(west.Run({"status"}).out, ContainsRegex("etcd +FAILS"));
  EXPECT_TRUE(Must(west.client->ListShards()).stale);

  etcd.Start();
  EXPECT_EQ(
      Must(east.director().SetClock({.time = GameTime(30h), .paused = false, .request_id = "dawn"}))
          .clock.generation,
      3);
  EXPECT_GT(Must(east.client->GetClock()).time, before_crash);
  Must(east.director().SetClock({.time = GameTime(60h), .paused = true}));
  ASSERT_TRUE(AllStandAt(60h, 4, true));
  EXPECT_EQ(Must(west.client->GetNpc("dales:pedlar")).npc.place, "west-row");
  for (Dale* shard : all) EXPECT_TRUE(Lists(*shard, "east north west "));
}

TEST(ClusterWithClockFlags, AnOverrideReachesEveryShardAndTheClockNeedsNoEtcd) {
  const ScratchFolder world;
  std::filesystem::copy(BELFRY_SOURCE_DIR "/worlds/dales", world.path(),
                        std::filesystem::copy_options::recursive);
  world.Write("flags.json", R"([{"kind": "flag", "id": "dawn", "from": "05:00", "until": "07:00"},
                                {"kind": "flag", "id": "day", "from": "06:01", "until": "20:00"}])");
  Etcd etcd{1};
  Dale north{etcd, "north", {"--paused"}};
  Dale east{etcd, "east", {"--paused"}};
  north.world = east.world = world.path();
  const auto both_have = [&](size_t flag, bool on) {
    return Eventually([&] {
      return Must(north.director().ListFlags()).at(flag).on == on &&
             Must(east.director().ListFlags()).at(flag).on == on;
    });
  };
  north.Start();
  Must(north.director().SetFlag("dawn", false));
  east.Start();
  ASSERT_TRUE(both_have(0, false));
  Must(east.director().ResetFlag("dawn"));
  ASSERT_TRUE(both_have(0, true));

  ASSERT_TRUE(both_have(1, false));
  Must(north.director().SetClock({.paused = false}));
  ASSERT_TRUE(Eventually([&] { return !Must(east.client->GetClock()).paused; }));
  etcd.Kill();
  EXPECT_TRUE(both_have(1, true));
}

TEST_F(Cluster, SkipsThatRaceThroughEveryShardAreEachMadeOnce) {
  std::vector<Pending<ClockSet>> skips;
  for (int skip = 0; skip < 20; ++skip) {
    for (Dale* shard : all)
      skips.push_back(shard->director().SetClock({.time = 3h, .request_id = std::to_string(skip)}));
  }
  for (size_t i = 0; i < skips.size(); ++i)
    EXPECT_EQ(Must(skips[i]).clock.time, Must(skips[i - i % 3]).clock.time);
  EXPECT_TRUE(AllStandAt(66h, 20, false));
}

TEST_F(Cluster, AnyShardLeadsAPlayerToAZoneOrAnNpc) {
  ASSERT_TRUE(Lists(east, "east north west "));
  Must(west.director().SpawnNpcs({{.id = "dales:pedlar", .routine = "dales:west_day"}}));
  const auto ann = Hasty(east, "player ann");
  EXPECT_EQ(Must(ann->FindShardOfZone("north")).address, north.address());
  EXPECT_THAT(Must(ann->FindShardOfNpc("dales:north_folk_20")).http_url,
              HasSubstr("https://127.0.0.1:"));
  EXPECT_EQ(Must(ann->FindShardOfNpc("dales:miller")).address, east.address());
  EXPECT_EQ(Must(ann->FindShardOfNpc("dales:pedlar")).address, west.address());
  EXPECT_EQ(ErrorOf(ann->FindShardOfNpc("dales:nobody")).reason, "UNKNOWN_NPC");
  EXPECT_EQ(ErrorOf(ann->FindShardOfZone("south")).reason, "UNKNOWN_ZONE");
  EXPECT_EQ(east.Run({"shards", "--npc", "dales:smith", "--json"}).Json()["shards"][0]["zone"],
            "west");

  EXPECT_EQ(west.Stop(SIGTERM), 0);
  north.Stop(SIGKILL);
  ASSERT_TRUE(Lists(east, "east "));
  for (const char* npc : {"dales:smith", "dales:pedlar"})
    EXPECT_EQ(ErrorOf(ann->FindShardOfNpc(npc)).reason, "ZONE_DOWN");
  EXPECT_THAT(east.Run({"shards"}).out,
              ContainsRegex("east +live +" + east.address() + ".*\nnorth +DOWN"));
}

TEST_F(Cluster, ASecondShardForALiveZoneIsRefusedAndOneForADeadZoneTakesOver) {
  Dale copy(etcd, "east");
  ASSERT_EQ(east.Run({"backup", copy.database()}).status, 0);
  copy.Launch();
  EXPECT_EQ(copy.program().Wait(), 1);
  EXPECT_THAT(copy.program().err(),
              HasSubstr(R"(error: the zone "east" is run by the shard at ")" + east.address()));
  EXPECT_EQ(Must(north.client->FindShardOfZone("east")).address, east.address());

  // The first only seems dead, and gives way when it finds that it has been replaced.
  east.program().Signal(SIGSTOP);
  copy.Start();
  east.program().Signal(SIGCONT);
  EXPECT_EQ(east.program().Wait(), 1);
  EXPECT_THAT(east.program().err(), HasSubstr("saved and stopped"));
  EXPECT_EQ(Must(north.client->FindShardOfZone("east")).address, copy.address());
}

TEST_F(Cluster, AnEtcdThatHasLostItsDataIsFilledAgainByTheShards) {
  EXPECT_EQ(west.Stop(SIGTERM), 0);
  Must(north.director().SetClock({.time = Hour{12}}));
  Must(north.director().SetFlag("rain", true));

  // The first to find it empty is the one that has missed all that.
  for (Dale* shard : {&north, &east}) shard->program().Signal(SIGSTOP);
  etcd.Kill();
  etcd.LoseData();
  etcd.Start();
  west.Start();
  ASSERT_TRUE(Lists(west, "west "));
  for (Dale* shard : {&north, &east}) shard->program().Signal(SIGCONT);
  ASSERT_TRUE(AllStandAt(12h, 1, true));
  Must(north.director().SetClock({.time = 3h}));
  EXPECT_TRUE(AllStandAt(15h, 2, true));
  EXPECT_TRUE(Lists(west, "east north west "));
}

TEST_F(Cluster, AnotherDatabaseRunsAZoneOnlyOnceThatIsHandedOver) {
  Dale spare(etcd, "east");
  const auto refusal = [](Dale& shard) {
    shard.Launch();
    EXPECT_EQ(shard.program().Wait(), 1);
    return shard.program().err();
  };
  std::smatch command;
  const std::string said = refusal(spare);
  ASSERT_TRUE(
      std::regex_search(said, command, std::regex(R"(run: belfry (hand-over \S+ east \w+))")));
  const auto hand_over = [&] {
    return Program(absl::StrSplit(command[1].str(), ' '), spare.Variables()).Finish();
  };
  EXPECT_THAT(hand_over().err, HasSubstr("stop that one first"));

  // The others remember the owner through etcd's loss, once they have read of it.
  ASSERT_TRUE(Lists(north, "east north west "));
  EXPECT_EQ(east.Stop(SIGTERM), 0);
  etcd.Kill();
  etcd.LoseData();
  etcd.Start();
  Must(north.director().SetFlag("rain", true));
  ASSERT_TRUE(Lists(north, "north west "));
  EXPECT_THAT(refusal(spare), HasSubstr(R"(the zone "east" belongs to the database)"));
  east.Start();
  EXPECT_EQ(east.Stop(SIGTERM), 0);

  EXPECT_EQ(hand_over().status, 0);
  EXPECT_THAT(refusal(east), HasSubstr("belongs to the database"));
  spare.Start();
  EXPECT_EQ(Must(north.client->FindShardOfZone("east")).address, spare.address());
}

TEST_F(Cluster, AZoneWhoseOwnerEtcdHasLostIsNotFreeForANewDatabase) {
  for (Dale* shard : all) EXPECT_EQ(shard->Stop(SIGTERM), 0);
  etcd.Kill();
  etcd.LoseData();
  etcd.Start();
  north.Start();
  ASSERT_TRUE(Lists(north, "north "));
  Dale spare(etcd, "east");
  spare.Launch();
  EXPECT_EQ(spare.program().Wait(), 1);
  EXPECT_THAT(spare.program().err(), HasSubstr("that etcd has no record of"));
  east.Start();
  EXPECT_TRUE(Lists(north, "east north "));
}

TEST_F(Cluster, ANewShardInAnEmptyEtcdTakesNeitherAZoneNorTheClockFromThoseThatRun) {
  Must(north.director().SetClock({.time = GameTime(40 * 24h)}));
  Must(north.director().SetFlag("rain", true));
  ASSERT_TRUE(AllStandAt(40 * 24h, 1, true));
  for (Dale* shard : all) shard->program().Signal(SIGSTOP);
  etcd.Kill();
  etcd.LoseData();
  etcd.Start();
  Dale spare(etcd, "east");
  spare.Start();
  Must(spare.director().SetClock({.time = Hour{20}}));
  for (Dale* shard : all) shard->program().Signal(SIGCONT);
  EXPECT_EQ(spare.program().Wait(), 1);
  ASSERT_TRUE(Lists(north, "east north west "));
  EXPECT_TRUE(Eventually([&] {
    const auto found = north.client->FindShardOfZone("east").Wait();
    return found.ok() && found->address == east.address();
  }));
  ASSERT_TRUE(AllStandAt(40 * 24h, 1, true));
  Must(north.director().SetClock({.time = 3h}));
  EXPECT_TRUE(AllStandAt((40 * 24h) + 3h, 2, true));
}

TEST_F(ClusterOfThreeEtcds, ChangesGoOnWhileAMajorityAnswers) {
  etcd.Signal(SIGSTOP, 0);
  Must(north.director().SetClock({.time = 3h}));
  EXPECT_TRUE(AllStandAt(9h, 1, false));

  etcd.Kill(1);
  EXPECT_EQ(ErrorOf(Hasty(north)->director().SetFlag("rain", false)).code, ErrorCode::kUnavailable);
  EXPECT_TRUE(AllStandAt(9h, 1, false));
  etcd.Signal(SIGCONT, 0);
  Must(west.director().SetFlag("rain", true));
  EXPECT_TRUE(AllStandAt(9h, 1, true));
}

// With this election timeout, etcd grants no lease of less than 12 s.
TEST(Joining, AShardWaitsForADeadOnesListingHoweverLongThatLasts) {
  const Etcd etcd(1, {"ETCD_ELECTION_TIMEOUT=8000"});
  Dale dead(etcd, "east");
  Dale copy(etcd, "east");
  dead.Start();
  ASSERT_EQ(dead.Run({"backup", copy.database()}).status, 0);
  dead.Stop(SIGKILL);
  copy.Start();
  EXPECT_THAT(copy.program().err(), HasSubstr("waiting to see"));
}

TEST(Joining, ANewShardThatEtcdDoesNotLetInSaysSo) {
  const Etcd etcd;
  Dale stranger(etcd, "east",
                {"--etcd-cert=" + etcd.secret("cert.pem"), "--etcd-key=" + etcd.secret("key.pem")});
  Dale doubter(etcd, "west", {"--etcd-ca=" + etcd.secret("ca.pem")});
  for (Dale* shard : {&stranger, &doubter}) shard->Launch();
  for (Dale* shard : {&stranger, &doubter}) {
    EXPECT_EQ(shard->program().Wait(), 1);
    EXPECT_THAT(shard->program().err(),
                HasSubstr("needs etcd at its first start, and etcd at " + etcd.addresses()));
  }
}

TEST(Joining, FlagsThatCannotWorkAreRefusedBeforeAnythingIsTouched) {
  const ScratchFolder folder;
  const std::string db = folder.path() / "shard.db";
  const std::vector<std::pair<Arguments, std::string>> cases = {
      {{"--etcd=127.0.0.1:1"}, "--etcd needs --zone"},
      {{"--zone=east", "--etcd=http://127.0.0.1:1"}, "is not HOST:PORT"},
      {{"--zone=east", "--etcd=127.0.0.1:1,etcd.invalid:2379"},
       "--etcd-ca FILE for TLS, or --insecure"},
      {{"--zone=east", "--etcd=127.0.0.1:1", "--etcd-ca=" + db}, db},
      {{"--zone=east", "--etcd=127.0.0.1:1", "--etcd-cert=a.pem"}, "needs --etcd-ca"},
      {{"--zone=east", "--etcd=127.0.0.1:1", "--advertise=east"}, "--advertise"},
      {{"--zone=east", "--advertise=east:7420"}, "without --etcd"},
      {{"--zone=est"}, R"(did you mean "east"?)"},
      {{"--zone", ""}, "must not be empty"},
  };
  for (auto [arguments, complaint] : cases) {
    arguments.insert(arguments.begin(),
                     {"serve", BELFRY_SOURCE_DIR "/worlds/dales", "--listen=0", "--db=" + db});
    const Finished run = Belfry(arguments);
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.err, HasSubstr(complaint));
    EXPECT_FALSE(std::filesystem::exists(db));
  }
  EXPECT_EQ(Belfry({"check", BELFRY_SOURCE_DIR "/worlds/dales", "--zones", "--strict"}).status, 0);
  EXPECT_THAT(Belfry({"check", BELFRY_SOURCE_DIR "/worlds/starter", "--zones"}).err,
              HasSubstr("no shard would run"));
}

}  // namespace
}  // namespace belfry::test
