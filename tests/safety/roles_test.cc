#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <gtest/gtest.h>

#include <map>
#include <regex>
#include <set>

#include "belfry/v1/world_service.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "safety/guarded_shard.h"

namespace belfry::test {
namespace {

using namespace std::chrono_literals;
using google::protobuf::Descriptor;
using testing::HasSubstr;
using testing::Not;
namespace reflection = grpc::reflection::v1alpha;

struct Method {
  std::string service;
  std::string name;
  bool is_stream;

  std::string path() const { return service + "/" + name; }
};

// As the running program lists them, so that a new method is covered without an edit here.
std::vector<Method> EveryMethod(const Caller& caller) {
  const auto ask = [&](const std::string& text) {
    const reflection::ServerReflectionRequest request = Text{text};
    return RawCall(caller.channel(),
                   "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                   request.SerializeAsString(), "")
        .ReadAs<reflection::ServerReflectionResponse>();
  };
  std::vector<Method> methods;
  const auto services = ask("list_services: '*'").list_services_response().service();
  for (const auto& listed : services) {
    google::protobuf::FileDescriptorProto file;
    file.ParseFromString(ask("file_containing_symbol: '" + listed.name() + "'")
                             .file_descriptor_response()
                             .file_descriptor_proto(0));
    for (const auto& service : file.service()) {
      if (file.package() + "." + service.name() != listed.name()) continue;
      for (const auto& method : service.method())
        methods.push_back({listed.name(), method.name(), method.server_streaming()});
    }
  }
  return methods;
}

// The reason for which the caller was kept out, or nothing if the method itself answered.
std::string DenialReason(const std::string& answer) {
  std::smatch found;
  return std::regex_search(answer, found, std::regex("ACCESS_TOKEN_[A-Z]+|ROLE_TOO_LOW"))
             ? found.str()
             : "";
}

std::string ByGrpc(const Caller& caller, const Method& method, const std::string& token) {
  const Answer answer = RawCall(caller.channel(), "/" + method.path(), "", token).FirstAnswer();
  return answer.reason.empty() ? "no answer: " + answer.message : DenialReason(answer.reason);
}

std::string ByHttp(const GuardedShard& shard, const Method& method, const std::string& token) {
  HttpRequest request = shard.Http(method.path(), token);
  request.body = method.is_stream ? std::string("\0\0\0\0\2{}", 7) : "{}";
  if (method.is_stream) request.type = "application/connect+json";
  request.whole = !method.is_stream;
  const HttpAnswer answer = Fetch(request);
  if (answer.status == 0 || answer.body.find("BAD_HTTP_REQUEST") != std::string::npos)
    return "no answer: " + answer.body;
  return answer.status == 200 && !method.is_stream ? "" : DenialReason(answer.body);
}

TEST(Roles, EveryMethodOfEveryServiceLetsInOnlyItsOwnByGrpcAndByHttp) {
  struct Bearer {
    std::string token;
    int rank;
    std::string refusal = "ROLE_TOO_LOW";
  };
  const GuardedShard shard;
  const GuardedShard other;
  const std::vector<Bearer> bearers = {
      {"", 0, "ACCESS_TOKEN_MISSING"},
      {"nonsense", 0, "ACCESS_TOKEN_INVALID"},
      {other.Token("admin", "eve"), 0, "ACCESS_TOKEN_INVALID"},
      {shard.Token("admin", "olga", -5s), 0, "ACCESS_TOKEN_EXPIRED"},
      {shard.Token("player", "ann"), 1},
      {shard.Token("director", "game"), 2},
      {shard.Token("admin", "olga"), 3}};
  const std::map<std::string, int> least_rank = {{"belfry.v1.WorldService", 1},
                                                 {"belfry.v1.DirectorService", 2},
                                                 {"belfry.v1.AdminService", 3}};
  const std::set<std::string> open = {"grpc.health.v1.Health",
                                      "grpc.reflection.v1alpha.ServerReflection"};

  const Caller caller = shard.With("");
  const std::vector<Method> methods = EveryMethod(caller);
  EXPECT_GE(methods.size(), 52);
  for (const Method& method : methods) {
    if (open.contains(method.service)) continue;
    ASSERT_TRUE(least_rank.contains(method.service)) << "say who may call " << method.service;
    for (const Bearer& bearer : bearers) {
      SCOPED_TRACE(absl::StrCat(method.path(), " at rank ", bearer.rank));
      const std::string expected =
          bearer.rank >= least_rank.at(method.service) ? "" : bearer.refusal;
      EXPECT_EQ(ByGrpc(caller, method, bearer.token), expected);
      EXPECT_EQ(ByHttp(shard, method, bearer.token), expected);
    }
  }
}

// Requests that give `player` in one field each, for every field that could name a player.
std::vector<std::string> Naming(const Descriptor& type, const std::string& player) {
  std::vector<std::string> requests;
  for (int i = 0; i < type.field_count(); ++i) {
    const auto& field = *type.field(i);
    if (field.message_type() != nullptr) {
      for (const std::string& inner : Naming(*field.message_type(), player))
        requests.push_back(field.name() + " { " + inner + " }");
    } else if (field.name().find("player") != std::string::npos && field.name() != "player_name") {
      requests.push_back(field.name() + ": '" + player + "'");
    }
  }
  return requests;
}

TEST(Roles, APlayerCanNameNoOtherInAnyRequest) {
  const GuardedShard shard;
  const Caller ann = shard.Player("ann");
  const Caller game = shard.With(shard.Token("director", "game"));
  const auto& world = *MethodNamed("WorldService/GetClock").service();
  int fields = 0;
  for (int i = 0; i < world.method_count(); ++i) {
    const std::string method = "WorldService/" + world.method(i)->name();
    SCOPED_TRACE(method);
    for (const std::string player : {"bob", "Ann", "ann ", ""}) {
      for (const std::string& request : Naming(*world.method(i)->input_type(), player)) {
        EXPECT_EQ(ann.Ask(method, request).reason, "WRONG_PLAYER") << request;
        EXPECT_NE(game.Ask(method, request).reason, "WRONG_PLAYER") << request;
      }
    }
    for (const std::string& request : Naming(*world.method(i)->input_type(), "ann")) {
      EXPECT_NE(ann.Ask(method, request).reason, "WRONG_PLAYER") << request;
      ++fields;
    }
  }
  EXPECT_GE(fields, 5);
}

TEST(Roles, APlayerReadsTheirOwnRelationshipsAndChangesNone) {
  const GuardedShard shard;
  const std::string turn = "npc_id: 'v:miller' player_id: 'ann' amounts { trust: 7 }";
  ASSERT_EQ(shard.Admin().Ask("DirectorService/ReportInteraction", turn).reason, "OK");
  EXPECT_EQ(shard.Player("ann").Ask("DirectorService/ReportInteraction", turn).reason,
            "ROLE_TOO_LOW");

  const std::string pair = R"({"npcId": "v:miller", "playerId": "ann"})";
  EXPECT_THAT(shard.Post("WorldService/GetRelationship", pair, shard.Token("player", "ann")).body,
              HasSubstr(R"("trust":7)"));
  const HttpAnswer prying =
      shard.Post("WorldService/GetRelationship", pair, shard.Token("player", "bob"));
  EXPECT_EQ(prying.status, 403);
  EXPECT_THAT(prying.body, Not(HasSubstr("trust")));
}

TEST(Roles, ATalksTokenIsOfNoUseToAnotherPlayer) {
  const GuardedShard shard;
  const Caller ann = shard.Player("ann");
  const Caller bob = shard.Player("bob");
  const v1::Talk talk = ann.Open("WorldService/BeginTalk", "request_id: 'r' " + TalkToMiller("ann"))
                            ->ReadAs<v1::BeginTalkResponse>()
                            .talk();
  const std::string its_token = "token: '" + talk.token() + "'";

  EXPECT_EQ(bob.Ask("WorldService/RenewTalk", its_token).reason, "WRONG_PLAYER");
  EXPECT_EQ(bob.Ask("WorldService/EndTalk", its_token).reason, "WRONG_PLAYER");
  EXPECT_NE(bob.Ask("WorldService/BeginTalk", "request_id: 'r' " + TalkToMiller("bob")).reason,
            "OK");
  EXPECT_EQ(shard.AsAdmin({"status", "--json"}).Json()["talks"], 1);
  EXPECT_EQ(ann.Ask("WorldService/EndTalk", its_token).reason, "OK");
  EXPECT_EQ(bob.Ask("WorldService/RenewTalk", its_token).reason, "WRONG_PLAYER");
}

TEST(Roles, AWatchIsMovedOnlyByItsOwnPlayerOrTheGame) {
  const GuardedShard shard;
  const Caller ann = shard.Player("ann");
  const std::string area = "area { circle { center {} radius_mm: 1000 } }";
  const auto watch = ann.Open("WorldService/Watch", area);
  const auto scene =
      ann.Open("WorldService/WatchScene", "viewpoint { player_id: 'ann' position {} }");
  const std::map<std::string, std::string> moves = {
      {"WorldService/MoveWatch",
       area + " sequence: 1 watch_id: '" + watch->ReadAs<v1::WatchResponse>().watch_id() + "'"},
      {"WorldService/MoveSceneWatch", "position {} sequence: 1 watch_id: '" +
                                          scene->ReadAs<v1::WatchSceneResponse>().watch_id() +
                                          "'"}};
  for (const auto& [method, request] : moves) {
    EXPECT_EQ(shard.Player("bob").Ask(method, request).reason, "WRONG_PLAYER");
    EXPECT_EQ(shard.Player("ann").Ask(method, request).reason, "OK");
    EXPECT_EQ(shard.Admin().Ask(method, request).reason, "OK");
  }
}

TEST(Roles, TalksCanBeLeftToTheGamesServer) {
  const GuardedShard shard(Village(), {"--paused", "--player-talks", "0"});
  EXPECT_EQ(shard.Player("ann").Ask("WorldService/BeginTalk", TalkToMiller("ann")).reason,
            "ROLE_TOO_LOW");
  EXPECT_EQ(shard.With(shard.Token("director", "game"))
                .Ask("WorldService/BeginTalk", TalkToMiller("ann"))
                .reason,
            "OK");
}

TEST(Roles, OnlyProbesAndTheInspectorsFilesNeedNoToken) {
  const GuardedShard shard;
  for (const char* path : {"", "belfry.js", "livez", "readyz", "healthz"})
    EXPECT_EQ(Fetch(shard.Http(path)).status, 200) << path;
  EXPECT_EQ(Fetch(shard.Http("metrics")).status, 401);
  EXPECT_EQ(Fetch(shard.Http("metrics", shard.Token("director", "game"))).status, 403);
  EXPECT_THAT(Fetch(shard.Http("metrics", shard.Token("admin", "olga"))).body,
              HasSubstr("belfry_ready 1"));
  EXPECT_EQ(shard.Probe("belfry.v1.WorldService/GetClock").status, 404);
  EXPECT_EQ(shard.Probe("").status, 404);
}

}  // namespace
}  // namespace belfry::test
