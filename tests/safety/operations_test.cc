#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <json/reader.h>
#include <sys/resource.h>

#include <csignal>
#include <mutex>

#include "app/server.h"
#include "content/load.h"
#include "http/server.h"
#include "safety/guarded_shard.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::vector<Json::Value> JsonLines(const std::string& log) {
  Json::CharReaderBuilder strict;
  Json::CharReaderBuilder::strictMode(&strict.settings_);
  std::vector<Json::Value> lines;
  for (const absl::string_view line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    std::istringstream text{std::string(line)};
    EXPECT_TRUE(parseFromStream(strict, text, &lines.emplace_back(), nullptr)) << line;
  }
  return lines;
}

TEST(Operations, MetricsCountWhatHappens) {
  const GuardedShard shard;
  const Caller ann = shard.Player("ann");
  const auto watch = ann.Open("WorldService/Watch", "area { npcs { ids: 'v:miller' } }");
  ASSERT_TRUE(watch->Read());
  ASSERT_EQ(shard.AsAdmin({"clock", "rate", "30"}).status, 0);
  ASSERT_EQ(ann.Ask("WorldService/BeginTalk", TalkToMiller("ann")).reason, "OK");
  for (int i = 0; i < 3; ++i) ann.Ask("WorldService/GetNpc", "npc_id: 'v:nobody'");
  shard.Post("WorldService/GetNpc", "{}", "");

  ASSERT_TRUE(Eventually([&] { return shard.Metric("belfry_talks") == 1; }));
  EXPECT_EQ(shard.Metric(R"(belfry_watchers{of="area"})"), 1);
  EXPECT_EQ(shard.Metric(R"(belfry_npcs{state="talking"})"), 1);
  EXPECT_EQ(shard.Metric(R"(belfry_calls_total{method="GetNpc"})"), 4);
  EXPECT_EQ(shard.Metric(R"(belfry_errors_total{reason="UNKNOWN_NPC"})"), 3);
  EXPECT_EQ(shard.Metric(R"(belfry_errors_total{reason="ACCESS_TOKEN_MISSING"})"), 1);
  EXPECT_EQ(shard.Metric(R"(belfry_http_responses_total{status="401"})"), 1);
  EXPECT_EQ(shard.Metric("belfry_clock_seconds"), 11 * 3600);
  EXPECT_GT(shard.Metric("belfry_events_total"), 0);
  EXPECT_GT(shard.Metric("belfry_commit_seconds_count"), 0);
  EXPECT_GT(shard.Metric("belfry_loop_lag_seconds_count"), 0);
  EXPECT_GT(shard.Metric("belfry_certificate_expiry_timestamp_seconds"),
            static_cast<double>(time(nullptr)));
}

TEST(Operations, OnAFullDiskHealthAndMetricsSaySoUntilThereIsRoom) {
  GuardedShard shard;
  const Caller admin = shard.Admin();
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(shard.program().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files_to(1);
  ASSERT_EQ(admin.Ask("DirectorService/SetClock", "rate: 5").reason, "NOT_SAVED");
  ASSERT_TRUE(Eventually([&] { return admin.Health("storage") == "NOT_SERVING"; }));
  EXPECT_EQ(admin.Health(""), "NOT_SERVING");
  EXPECT_EQ(shard.Probe("healthz").body, "serving, but the disk takes no writes\n");
  EXPECT_EQ(shard.Metric("belfry_saving"), 0);
  EXPECT_EQ(shard.Metric(R"(belfry_errors_total{reason="NOT_SAVED"})"), 1);
  // The shard must stay ready and live, since a restart would not help.
  EXPECT_EQ(admin.Health("readiness"), "SERVING");
  EXPECT_EQ(shard.Probe("readyz").status, 200);
  EXPECT_EQ(shard.Probe("livez").status, 200);

  // The clock is paused and nobody asks for a change, so only the shard itself can find out.
  limit_files_to(RLIM_INFINITY);
  EXPECT_TRUE(Eventually([&] { return admin.Health("") == "SERVING"; }));
  EXPECT_EQ(shard.Probe("healthz").status, 200);
  EXPECT_EQ(shard.Metric("belfry_saving"), 1);
}

TEST(Operations, ReadinessFallsWhileTheShardStillServesAndASecondSignalStopsIt) {
  GuardedShard shard(Village(), {"--drain-seconds", "3600"});
  const Caller admin = shard.Admin();
  ASSERT_EQ(shard.Probe("readyz").status, 200);
  shard.program().Signal(SIGTERM);
  ASSERT_TRUE(shard.program().Logs("no longer ready"));
  EXPECT_EQ(shard.Probe("readyz").status, 503);
  EXPECT_EQ(admin.Health("readiness"), "NOT_SERVING");
  EXPECT_EQ(shard.Probe("livez").status, 200);
  EXPECT_EQ(shard.Admin().Ask("DirectorService/SetClock", "rate: 5").reason, "OK");
  EXPECT_EQ(shard.Stop(SIGTERM), 0);
  EXPECT_EQ(LiveShard(Village(), {"--drain-seconds", "0.2"}).Stop(SIGTERM), 0);
}

// In this process, since the test blocks the loop through its injected clock.
TEST(Operations, LivenessFollowsTheLoop) {
  const ScratchFolder folder;
  std::mutex clock_mutex;
  engine::Options options{.database = folder.path() / "shard.db"};
  options.clocks.monotonic = [&] {
    const std::scoped_lock lock(clock_mutex);
    return std::chrono::steady_clock::now();
  };
  const std::shared_ptr<ops::Telemetry> telemetry(
      new ops::Telemetry{ops::HealthState(std::chrono::seconds(1))});
  const auto monitor = http::Server::Listen("127.0.0.1", 0, {.telemetry = telemetry}).value();
  monitor->StartMonitoringOnly();
  const auto probe = [&](const char* path) {
    return Fetch({absl::StrCat("http://127.0.0.1:", monitor->port(), path)});
  };
  EXPECT_EQ(probe("/livez").status, 200);  // While the world loads.
  EXPECT_EQ(probe("/readyz").status, 503);

  const auto world =
      content::LoadWorld(folder.Write("world/world.json", Village()).parent_path()).world;
  const auto server =
      app::Server::Start(world, options,
                         {.address = {"127.0.0.1", 0}, .policy = {.telemetry = telemetry}})
          .value();
  const Caller caller(server->address().ToString(), "", "");
  ASSERT_TRUE(Eventually(
      [&] { return MetricIn(probe("/metrics").body, "belfry_loop_lag_seconds_count") > 0; }));
  {
    const std::scoped_lock stuck(clock_mutex);
    ASSERT_TRUE(Eventually([&] { return caller.Health("liveness") == "NOT_SERVING"; }));
    EXPECT_EQ(probe("/livez").body, "the shard's loop is stuck\n");
    EXPECT_EQ(probe("/readyz").status, 503);
    EXPECT_EQ(MetricIn(probe("/metrics").body, "belfry_live"), 0);
    EXPECT_EQ(caller.Ask("AdminService/GetMetrics").reason, "OK");
  }
  EXPECT_TRUE(Eventually([&] { return caller.Health("liveness") == "SERVING"; }));
  EXPECT_TRUE(Eventually(
      [&] { return MetricIn(probe("/metrics").body, "belfry_loop_lag_seconds_sum") > 0.9; }));
}

TEST(Operations, EachAdminAndClockChangeHasAnAuditLineAndAllTheLogIsJson) {
  GuardedShard shard(Village(R"(, "flags": ["rain"])"), {"--paused", "--log-format", "json"});
  const Caller admin = shard.Admin();
  const Caller game = shard.With(shard.Token("director", "game"));
  shard.Post("DirectorService/SetClock", R"({"rate": 5})", shard.Token("director", "game"));
  game.Ask("DirectorService/SetClock", "rate: -1");
  for (int i = 1; i <= 5; ++i)
    game.Ask("DirectorService/FollowClock", absl::StrCat("source: 's' hour: 11 sequence: ", i));
  game.Ask("DirectorService/SetFlags", "flags { name: 'rain' on: true }");
  admin.Ask("DirectorService/SetFlags", "flags { name: 'rain' }");
  admin.Ask("AdminService/GetStatus");
  admin.Ask("AdminService/Reload");
  admin.Ask("AdminService/ErasePlayer", "player_id: 'forget-me'");
  admin.Open("AdminService/Backup")->ReadToEnd();
  Caller(shard.address(), "", "").Ask("WorldService/GetClock");  // gRPC itself logs this.
  shard.program().Signal(SIGHUP);
  ASSERT_TRUE(shard.program().Logs("SIGHUP"));
  ASSERT_EQ(shard.Stop(SIGTERM), 0);

  std::vector<std::string> deeds;
  std::vector<Json::Value> audits;
  for (const Json::Value& line : JsonLines(shard.program().err())) {
    EXPECT_TRUE(line["time"].isString() && line["level"].isString() && line["message"].isString());
    if (!line.isMember("audit")) continue;
    const Json::Value& audit = audits.emplace_back(line["audit"]);
    deeds.push_back(absl::StrCat(audit["role"].asString(), " ", audit["subject"].asString(), " ",
                                 audit["action"].asString(), " ", audit["outcome"].asString()));
  }
  ASSERT_THAT(
      deeds,
      ElementsAre("director game SetClock OK", "director game SetClock INVALID_FIELD",
                  "director game FollowClock OK", "admin olga SetFlags OK", "admin olga Reload OK",
                  "admin olga ErasePlayer OK", "admin olga Backup OK", "host SIGHUP Reload OK"));
  EXPECT_EQ(audits[0]["request"]["rate"], 5);
  EXPECT_THAT(audits[0]["peer"].asString(), StartsWith("127.0.0.1:"));
  EXPECT_THAT(audits[1]["peer"].asString(), StartsWith("127.0.0.1:"));
  EXPECT_EQ(audits[audits.size() - 3]["request"]["player_id"], "forget-me");
}

TEST(Operations, AShardThatCannotStartSaysWhyInJsonToo) {
  const ScratchFolder folder;
  const Finished failed =
      Belfry({"serve", folder.Write("world.json", "{").parent_path(), "--log-format", "json"});
  EXPECT_EQ(failed.status, 2);
  EXPECT_THAT(JsonLines(failed.err).at(1)["message"].asString(), HasSubstr("world.json"));
}

TEST(Operations, APlayersTextStaysTextInSqlTheLogAndTheTerminal) {
  GuardedShard shard;
  const Caller admin = shard.Admin();
  const std::string player = "x'); DROP TABLE relationship; --";
  const std::string said = R"(\033[2J\302\233\n2026-01-01 00:00:00.000 info forged {} %s)";
  ASSERT_EQ(admin
                .Ask("DirectorService/ReportInteraction",
                     R"(npc_id: 'v:miller' amounts { trust: 3 } player_id: ")" + player +
                         R"(" text: ')" + said + "'")
                .reason,
            "OK");
  EXPECT_EQ(admin.Ask("DirectorService/BreakTalks", "player_id: '" + said + "'").reason,
            "INVALID_FIELD");
  EXPECT_EQ(admin
                .Ask("WorldService/GetScene",
                     "viewpoint { player_id: 'ann' position {} player_name: '" + said + "' }")
                .reason,
            "INVALID_FIELD");

  const Finished exported = shard.AsAdmin({"player", "export", player});
  EXPECT_THAT(exported.out, HasSubstr("forged"));
  const Finished listed = shard.AsAdmin({"relationships", player});
  EXPECT_THAT(listed.out, HasSubstr("v:miller"));
  for (const std::string& text :
       {exported.out, listed.out, shard.AsAdmin({"events", "--history", "--for", "0.5"}).out,
        shard.program().err()}) {
    for (const char* raw : {"\033", "\302\233", "\n2026-01-01"})
      EXPECT_THAT(text, Not(HasSubstr(raw)));
  }
  EXPECT_THAT(shard.program().err(), HasSubstr("forged {} %s"));
}

TEST(Operations, AnAdminSeesWhoWatchesAndDropsThem) {
  const GuardedShard shard;
  const std::string area = "area { npcs { ids: 'v:miller' } }";
  const auto anns = shard.Player("ann").Open("WorldService/Watch", area);
  ASSERT_TRUE(anns->Read());
  const auto bobs = shard.Player("bob").Open("WorldService/Watch", area);
  ASSERT_TRUE(bobs->Read());

  const Json::Value listed =
      shard.AsAdmin({"watchers", "--subject", "bob", "--json"}).Json()["watchers"];
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0]["method"], "Watch");
  EXPECT_EQ(listed[0]["role"], "player");
  EXPECT_GE(listed[0]["messages"].asInt(), 1);
  EXPECT_EQ(shard.AsAdmin({"watchers", "drop"}).status, 2);
  EXPECT_EQ(shard.AsAdmin({"watchers", "drop", listed[0]["id"].asString()}).out,
            "dropped 1 stream\n");
  EXPECT_EQ(bobs->ReadToEnd().reason, "WATCH_DROPPED");
  EXPECT_THAT(shard.AsAdmin({"watchers"}).out,
              testing::AllOf(HasSubstr("ann"), Not(HasSubstr("bob"))));
}

}  // namespace
}  // namespace belfry::test
