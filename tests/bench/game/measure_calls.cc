// Each call and command, on the game's world at a usual size and at ten times that.
#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <future>
#include <map>
#include <stop_token>

#include "bench/connections/grpc_connection.h"
#include "bench/connections/http_connection.h"
#include "bench/game/game_world.h"
#include "bench/run.h"
#include "bench/server.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr int kRoundsOfCalls = 5;

struct TimedCall {
  const char* method;
  const char* request;  // In protobuf's text format. $at is the first square, and $on alternates.
  const char* detail = "";
};

// In this order they leave the world fit for another round.
constexpr TimedCall kTimedCalls[] = {
    {"WorldService.GetNpc", "npc_id: 'bench:town0_5'"},
    {"WorldService.GetMap", ""},
    {"WorldService.GetGround", ""},
    {"WorldService.ListWays", ""},
    {"WorldService.GetScene", "viewpoint { player_id: 'p' position { $at } }"},
    {"WorldService.Forecast", "npc_ids: 'bench:town0_5'", "of a follower"},
    {"WorldService.Forecast", "marker: 'd0-tavern'", "of a tavern"},
    {"WorldService.Forecast", "npc_ids: 'bench:town0_6' marker: 'd0-square' next_meeting: true",
     "of a meeting"},
    {"WorldService.ListRelationships", "player_id: 'p'"},
    {"DirectorService.ListFlags", ""},
    {"DirectorService.FindRoute", "from { marker: 'd0-park' } to { marker: 'd1-park' }"},
    {"DirectorService.ReportInteraction",
     "npc_id: 'bench:town0_6' player_id: 'p' interaction_id: 'game:gift'"},
    {"DirectorService.SetFlags", "flags { name: 'quest10' on: $on }", "of a quest"},
    {"DirectorService.SetAnimals", "marker: 'd0-park' animals: 'game:cat'"},
    {"DirectorService.GiveOrder",
     "order { id: 'o' npc_ids: 'bench:town0_4' "
     "plans { mode: MODE_WANDER places { marker: 'd1-park' radius_mm: 5000 } } }"},
    {"DirectorService.ListOrders", ""},
    {"DirectorService.CancelOrder", "order_id: 'o'"},
    {"DirectorService.StartRaid",
     "raid { id: 'r' duration_ms: 3600000 area { circle { center { $at } radius_mm: 15000 } } }"},
    {"DirectorService.ListRaids", ""},
    {"DirectorService.EndRaid", "raid_id: 'r'"},
    {"DirectorService.SpawnNpcs", "npcs { id: 'game:new' routine: 'game:day6' home: 'd0-home0' }"},
    {"DirectorService.RemoveNpcs", "npc_ids: 'game:new'"},
    {"DirectorService.SetFlags", "flags { name: 'rain' on: $on }", "of rain, which shuts gates"},
    {"DirectorService.SetClock", "advance_ms: 90000000 step: STEP_JUMP", "by a day and an hour"},
    {"AdminService.GetStatus", ""},
    {"AdminService.GetMetrics", ""},
    {"AdminService.ListNpcs", ""},
    {"AdminService.ListNpcs", "place: 'd0-tavern'", "at a marker"},
    {"AdminService.ExplainNpc", "npc_id: 'bench:town0_5'"},
    {"AdminService.Preview",
     "forecast { npc_ids: 'bench:town0_6' } flags { name: 'rain' on: $on }"},
    {"AdminService.GetTiles", ""},
    {"AdminService.Reload", "dry_run: true", "as a dry run"},
    {"AdminService.ErasePlayer", "player_id: 'p'"},
};

constexpr const char* kTimedCommands[] = {"status",
                                          "npcs",
                                          "flags",
                                          "explain bench:town0_5",
                                          "forecast bench:town0_5",
                                          "route d0-park d1-park",
                                          "scene --beside bench:town0_6"};

std::string NameOf(const TimedCall& call) {
  const std::string method = call.method;
  return absl::StrCat("`", method.substr(method.find('.') + 1), "`", *call.detail != 0 ? " " : "",
                      call.detail);
}

void CallAndWait(Connection& connection, boost::asio::io_context& context, const TimedCall& call,
                 const std::string& text) {
  namespace protobuf = google::protobuf;
  const protobuf::MethodDescriptor* method =
      protobuf::DescriptorPool::generated_pool()->FindMethodByName(
          absl::StrCat("belfry.v1.", call.method));
  Check(method != nullptr, absl::StrCat("there is no ", call.method));
  const std::unique_ptr<protobuf::Message> request(
      protobuf::MessageFactory::generated_factory()->GetPrototype(method->input_type())->New());
  Check(protobuf::TextFormat::ParseFromString(text, request.get()), "a bad request: " + text);
  std::optional<int> status;
  connection.Call(absl::StrCat("/", method->service()->full_name(), "/", method->name()), *request,
                  {[](std::string_view /*response*/) {}, [&](int ended) { status = ended; }});
  context.restart();
  while (!status) context.run_one();
  Check(status == grpc::OK, absl::StrCat(NameOf(call), " failed: ", status.value_or(0)));
}

// By name: the median of the rounds, and the longest that another call waited meanwhile.
struct Timings {
  std::map<std::string, double> medians;
  std::map<std::string, double> waits;
};

// `run(index, round)` makes one of the calls or commands.
Timings TimeEach(const Server& server, const std::vector<std::string>& names, const auto& run) {
  WorldStub world(server.channel());
  std::map<std::string, std::vector<double>> seconds;
  Timings timings;
  for (int round = 0; round < kRoundsOfCalls; ++round) {
    for (size_t i = 0; i < names.size(); ++i) {
      const std::stop_source stop;
      auto longest = std::async(std::launch::async, KeepAsking, stop.get_token(),
                                [&] { Ask(world, &WorldStub::GetClock, v1::GetClockRequest()); });
      {
        const absl::Cleanup stop_asking = [&] { stop.request_stop(); };
        const RealTime began = Now();
        run(i, round);
        seconds[names[i]].push_back(SecondsSince(began));
      }
      timings.waits[names[i]] = std::max(timings.waits[names[i]], longest.get());
    }
  }
  for (const auto& [name, each] : seconds) timings.medians[name] = Percentile(each, 0.5);
  return timings;
}

Timings TimeCalls(Server& server, const GameWorld& game, Protocol protocol) {
  server.LeadUpTo(floor<std::chrono::days>(server.Pause()) + 24h + 12h);
  server.SetRain(false);
  boost::asio::io_context context(1);
  std::unique_ptr<Connection> connection;
  if (protocol == Protocol::kGrpc) {
    connection = std::make_unique<GrpcConnection>(context, PortOf(server.address()), "");
  } else {
    connection = std::make_unique<HttpConnection>(context, server.endpoint().port, /*json=*/true);
  }
  std::vector<std::string> names;
  for (const TimedCall& call : kTimedCalls) names.push_back(NameOf(call));
  const std::string at = absl::StrFormat("x_mm: %d y_mm: %d", game.square.x, game.square.y);
  return TimeEach(server, names, [&](size_t i, int round) {
    const char* on = round % 2 == 0 ? "true" : "false";
    CallAndWait(*connection, context, kTimedCalls[i],
                absl::StrReplaceAll(kTimedCalls[i].request, {{"$at", at}, {"$on", on}}));
  });
}

Timings TimeCommands(const Server& server) {
  std::vector<std::string> names;
  for (const char* command : kTimedCommands)
    names.push_back(absl::StrCat("`belfry ", command, "`"));
  return TimeEach(server, names, [&](size_t i, int /*round*/) {
    test::Arguments arguments = absl::StrSplit(kTimedCommands[i], ' ');
    arguments.insert(arguments.end(), {"--server", server.address()});
    const test::Finished finished = test::Belfry(arguments);
    Check(finished.status == 0 && !finished.out.empty(), names[i] + " failed: " + finished.err);
  });
}

struct TimingsOfWorld {
  Timings by_grpc;  // With the commands.
  Timings by_json;
};

TimingsOfWorld TimeWorld(const GameWorld& game) {
  Server server(game.folder, {}, nullptr, Protocol::kJson);
  TimingsOfWorld timings{TimeCalls(server, game, Protocol::kGrpc),
                         TimeCalls(server, game, Protocol::kJson)};
  Timings commands = TimeCommands(server);
  timings.by_grpc.medians.merge(commands.medians);
  timings.by_grpc.waits.merge(commands.waits);
  return timings;
}

}  // namespace

void MeasureCalls(Run& run) {
  const int npcs = run.size().game_npcs;
  const TimingsOfWorld usual = TimeWorld(GameWorld(npcs / 10, run.Folder("usual game")));
  const TimingsOfWorld large = TimeWorld(GameWorld(npcs, run.Folder("game")));
  Table& table = run.table();
  for (const auto& [name, seconds] : large.by_grpc.medians) {
    table.Add({name + " with " + Short(npcs) + " NPCs", Unit::kSeconds, seconds,
               "with " + Short(npcs / 10), usual.by_grpc.medians.at(name)});
    if (const auto json = large.by_json.medians.find(name); json != large.by_json.medians.end()) {
      table.Add({"there: by HTTP in JSON", Unit::kSeconds, json->second, "by gRPC", seconds});
    }
  }
  const auto& [name, wait] = *std::ranges::max_element(
      large.by_grpc.waits, {}, [](const auto& each) { return each.second; });
  table.Add({"the longest wait of another call, which was during " + name, Unit::kSeconds, wait,
             "the flush period", kFlushSeconds, 2});
}

}  // namespace belfry::bench
