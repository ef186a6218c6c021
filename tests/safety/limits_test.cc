#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/asio/ip/tcp.hpp>
#include <map>

#include "belfry/v1/world_service.pb.h"
#include "safety/guarded_shard.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr char kWatch[] = "WorldService/Watch";
constexpr char kWithin1m[] = "area { circle { center {} radius_mm: 1000 } }";

std::string Repeated(int count, const std::string& field) {
  std::string text;
  for (int i = 0; i < count; ++i) absl::StrAppend(&text, field, ": 'v:m", i, "' ");
  return text;
}

TEST(Limits, APlayersAreaIsBoundedAndADirectorsIsNot) {
  const GuardedShard shard;
  const Caller ann = shard.Player("ann");
  const auto watch = ann.Open(kWatch, kWithin1m);
  const std::string move =
      " sequence: 1 watch_id: '" + watch->ReadAs<v1::WatchResponse>().watch_id() + "'";
  const std::map<std::string, std::string> too_wide = {
      {"area.everything", "area { everything {} }"},
      {"area.circle.radius_mm", "area { circle { center {} radius_mm: 1000001 } }"},
      {"area.box", "area { box { min { y_mm: -1 } max { y_mm: 2000000 } } }"},
      {"area.npcs.ids", "area { npcs { " + Repeated(1001, "ids") + "} }"}};
  for (const auto& [field, area] : too_wide) {
    EXPECT_EQ(ann.Ask(kWatch, area).field, field);
    EXPECT_EQ(ann.Ask("WorldService/MoveWatch", area + move).field, field);
    EXPECT_EQ(shard.Admin().Ask(kWatch, area).reason, "OK");
  }
  EXPECT_EQ(ann.Ask(kWatch, "area { circle { center {} radius_mm: 1000000 } }").reason, "OK");
  EXPECT_EQ(ann.Ask(kWatch, "area { box { min {} max { x_mm: 2000000 y_mm: 2000000 } } }").reason,
            "OK");
  EXPECT_THAT(ann.Ask("WorldService/Forecast", Repeated(1001, "npc_ids")).message,
              HasSubstr("a player's limit of 1000 NPCs"));
}

TEST(Limits, APlayerHasSixteenWatchesOverAllTheirConnections) {
  const GuardedShard shard;
  std::vector<std::unique_ptr<RawCall>> watches;
  for (int i = 0; i < 16; ++i) {
    const Caller ann = shard.Player("ann");
    watches.push_back(i % 2 == 0 ? ann.Open(kWatch, kWithin1m)
                                 : ann.Open("WorldService/WatchScene",
                                            "viewpoint { player_id: 'ann' position {} }"));
    ASSERT_TRUE(watches.back()->Read());
  }
  const Caller ann = shard.Player("ann");
  EXPECT_EQ(ann.Ask(kWatch, kWithin1m).reason, "TOO_MANY_WATCHES");
  EXPECT_EQ(shard.Player("bob").Ask(kWatch, kWithin1m).reason, "OK");
  watches.pop_back();
  EXPECT_TRUE(Eventually([&] { return ann.Ask(kWatch, kWithin1m).reason == "OK"; }));
}

TEST(Limits, APlayerHasEightTalks) {
  const GuardedShard shard(Village("", Millers(10)), {"--paused", "--talk-lease-seconds", "600"});
  const Caller ann = shard.Player("ann");
  const auto talk_to = [&](int npc) {
    return ann
        .Ask(
            "WorldService/BeginTalk",
            absl::StrCat("npc_id: 'v:m", npc, "' player_id: 'ann' player_position { x_mm: 90000 }"))
        .reason;
  };
  for (int npc = 0; npc < 8; ++npc) ASSERT_EQ(talk_to(npc), "OK");
  EXPECT_EQ(talk_to(8), "TOO_MANY_TALKS");
  EXPECT_EQ(talk_to(0), "OK");  // It takes the place of the first.
  EXPECT_EQ(shard.Player("bob").Ask("WorldService/BeginTalk", TalkToMiller("bob")).reason, "OK");
  ASSERT_EQ(shard.AsAdmin({"talks", "break", "--npc", "v:m3"}).status, 0);
  EXPECT_EQ(talk_to(8), "OK");
}

TEST(Limits, APlayerWhoCallsTooOftenIsRefusedAloneAndTheSdkWaitsItsTurn) {
  const GuardedShard shard(Village(), {"--player-calls-per-second", "1"});
  const std::string token = shard.Token("player", "ann");
  const Caller ann = shard.With(token);
  Answer last;
  for (int i = 0; i < 100 && last.code == 0; ++i) last = ann.Ask("WorldService/GetClock");
  EXPECT_EQ(last.reason, "TOO_MANY_CALLS");
  EXPECT_THAT(last.message, HasSubstr("a player may make 1 calls a second; try again in"));
  EXPECT_EQ(shard.Player("bob").Ask("WorldService/GetClock").reason, "OK");
  const Caller admin = shard.Admin();
  for (int i = 0; i < 100; ++i) ASSERT_EQ(admin.Ask("WorldService/GetClock").reason, "OK");
  EXPECT_TRUE(
      Eventually([&] { return shard.Post("WorldService/GetClock", "{}", token).status == 429; }));
  EXPECT_TRUE(Client::Connect(shard.Options(token))->GetClock().Wait().ok());
}

TEST(Limits, ALargeAnswerCountsAsManyCalls) {
  std::string markers;
  for (int i = 0; i < 100; ++i) {
    absl::StrAppend(&markers, R"(, {"kind": "marker", "at_mm": [0, 0], "id": "m)", i,
                    R"(", "data": ")", std::string(16'000, 'x'), R"("})");
  }
  const GuardedShard shard(Village("", markers), {"--player-calls-per-second", "1"});
  const Caller ann = shard.Player("ann");
  ASSERT_EQ(ann.Ask("WorldService/GetMap").reason, "OK");
  EXPECT_EQ(ann.Ask("WorldService/GetClock").reason, "TOO_MANY_CALLS");
}

TEST(Limits, ARequestIsAsLargeAsItsSenderIsTrusted) {
  const GuardedShard shard;
  const auto padded = [&](size_t kibibytes, const std::string& token) {
    const HttpAnswer answer =
        shard.Post("WorldService/GetClock", "{}" + std::string(kibibytes * 1024 - 2, ' '), token);
    return absl::StrCat(answer.status, " ", answer.body);
  };
  EXPECT_THAT(padded(65, ""), testing::AllOf(StartsWith("401"), HasSubstr("over 64 KiB")));
  EXPECT_THAT(padded(512, shard.Token("player", "ann")), StartsWith("200"));
  EXPECT_THAT(shard.Player("bob")
                  .Ask("WorldService/GetNpc", "npc_id: '" + std::string(512 << 10, 'x') + "'")
                  .message,
              HasSubstr("beyond a player's limit of 512 KiB"));
  EXPECT_THAT(padded(513, shard.Token("player", "ann")), HasSubstr("at most 512 KiB"));
  EXPECT_THAT(padded(4096, shard.Token("director", "game")), StartsWith("200"));
  EXPECT_THAT(padded(4097, shard.Token("director", "game")), HasSubstr("at most 4 MiB"));
  EXPECT_THAT(shard.Admin()
                  .Ask("WorldService/GetNpc", "npc_id: '" + std::string(4 << 20, 'x') + "'")
                  .message,
              HasSubstr("larger than max"));
  EXPECT_THAT(shard.Post("WorldService/GetClock", "{}", std::string(20'000, 'x')).body,
              HasSubstr("longer than 4,096 bytes"));
  EXPECT_EQ(shard.Post("WorldService/GetClock", "{}", "t\xC3\xB6ken").status, 401);
}

TEST(Limits, APlayerWhoSendsLargeBodiesIsMadeToWaitThoughTheyAreNoRequests) {
  const GuardedShard shard;
  const std::string token = shard.Token("player", "ann");
  const std::string junk(500'000, '?');
  EXPECT_EQ(shard.Post("WorldService/GetClock", junk, token).status, 400);
  EXPECT_TRUE(Eventually([&] {
    return absl::StrContains(shard.Post("WorldService/GetClock", junk, token).body,
                             "TOO_MANY_CALLS");
  }));
}

// Were it parsed first, the answer would be that it is malformed.
TEST(Limits, ARequestIsNotParsedUntilItsSenderHasBeenLetIn) {
  const GuardedShard shard;
  const std::map<std::string, std::string> reasons = {
      {"", "ACCESS_TOKEN_MISSING"},
      {shard.Token("player", "ann"), "ROLE_TOO_LOW"},
      {shard.Token("director", "game"), "INVALID_FIELD"}};
  for (const auto& [token, reason] : reasons) {
    for (const std::string method : {"SpawnNpcs", "WatchEvents"}) {
      RawCall call(shard.With("").channel(), "/belfry.v1.DirectorService/" + method, "\xFF", token);
      EXPECT_EQ(call.FirstAnswer().reason, reason) << method;
    }
    EXPECT_THAT(shard.Post("DirectorService/SpawnNpcs", "?", token).body,
                HasSubstr(reason == "INVALID_FIELD" ? "the body is no" : reason));
  }
}

TEST(Limits, APlayersForecastsAreChargedByTheirWorkAndHoldUpNoOtherCall) {
  const GuardedShard shard(Village("", Millers(50)),
                           {"--paused", "--player-calls-per-second", "100000"});
  const Caller ann = shard.Player("ann");
  const std::string far = absl::StrCat("marker: 'well' from_ms: ", Ms("d900 11:00"));
  Answer last;
  for (int i = 0; i < 100 && last.reason != "TOO_MANY_CALLS"; ++i)
    last = ann.Ask("WorldService/Forecast", far);
  EXPECT_THAT(last.message, HasSubstr("have had their share of work"));
  EXPECT_EQ(ann.Ask("WorldService/GetClock").reason, "OK");
  EXPECT_EQ(shard.Player("bob").Ask("WorldService/Forecast", "npc_ids: 'v:miller'").reason, "OK");
}

TEST(Limits, DeepJsonIsRefused) {
  const GuardedShard shard;
  const std::string token = shard.Token("admin", "olga");
  for (const std::string opening : {"[", R"({"area":)"}) {
    std::string json = R"({"npcIds":)";
    for (int i = 0; i < 100'000; ++i) json += opening;
    EXPECT_EQ(shard.Post("WorldService/Forecast", json, token).status, 400);
  }
  const std::string data = std::string(4000, '[') + std::string(4000, ']');
  const Answer spawn =
      shard.Admin().Ask("DirectorService/SpawnNpcs",
                        "npcs { id: 'v:new' routine: 'v:milling' data_json: '" + data + "' }");
  EXPECT_EQ(spawn.field, "npcs[0].data_json");
}

TEST(Limits, ASlowHttpRequestIsToldSoAndHoldsUpNoOther) {
  LiveShard shard(Village(), {"--http", "0", "--http-timeout-seconds", "0.5"});
  const std::string url = LoggedAddress(shard.program(), "the inspector");
  const std::string port = std::to_string(std::stoi(url.substr(url.rfind(':') + 1)));
  const std::string head =
      "POST /belfry.v1.WorldService/GetClock HTTP/1.1\r\nContent-Type: application/json\r\n";
  const std::map<std::string, std::string> answers = {
      {head, "HTTP/1.1 408"},
      {head + "Content-Length: 9\r\n\r\n{", "HTTP/1.1 408"},
      {head + "Cookie: " + std::string(70'000, 'x'), "HTTP/1.1 431"}};
  for (const auto& [start, answer] : answers) {
    boost::asio::ip::tcp::iostream slow("127.0.0.1", port);
    slow << start << std::flush;
    EXPECT_EQ(Fetch({url + "readyz"}).status, 200);
    EXPECT_THAT(std::string(std::istreambuf_iterator<char>(slow), {}), StartsWith(answer));
  }
}

}  // namespace
}  // namespace belfry::test
