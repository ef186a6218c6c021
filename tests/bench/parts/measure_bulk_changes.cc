#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <fstream>
#include <future>
#include <stop_token>

#include "bench/run.h"
#include "bench/server.h"
#include "bench/town_players.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

// A walker may be out of earshot, or through a door, by the time that the request comes.
std::string BeginTalk(WorldStub& world) {
  v1::GetNpcRequest who;
  who.set_npc_id("bench:town0_1");
  v1::BeginTalkRequest begin;
  begin.set_npc_id(who.npc_id());
  begin.set_player_id("witness");
  v1::BeginTalkResponse response;
  const auto has_begun = [&] {
    *begin.mutable_player_position() =
        Ask(world, &WorldStub::GetNpc, who).npc().activity().position();
    grpc::ClientContext context;
    return world.BeginTalk(&context, begin, &response).ok();
  };
  Check(test::Eventually(has_begun), "the witness cannot begin a talk");
  return response.talk().token();
}

// Keeps up a talk until it is stopped, and returns the longest that a renewal took.
double KeepTalking(const std::stop_token& stop, WorldStub& world, const std::string& token) {
  v1::RenewTalkRequest renew;
  renew.set_token(token);
  const double longest = KeepAsking(stop, [&] {
    const v1::TalkEnd end = Ask(world, &WorldStub::RenewTalk, renew).talk().end();
    Check(end != v1::TALK_END_EXPIRED, "a lease was lost");
  });
  v1::EndTalkRequest end;
  end.set_token(token);
  Ask(world, &WorldStub::EndTalk, end);
  return longest;
}

struct Waits {
  double call = 0;
  double update = 0;  // From moving a watch until the stream has all of the new area.
};

// One more player, on a thread of its own so that the others' messages do not hold it up.
Waits KeepMoving(const std::stop_token& stop, Players& witness) {
  Waits waits;
  while (!stop.stop_requested()) {
    Tally tally = witness.Play(100ms, std::nullopt, 20ms);
    if (stop.stop_requested()) witness.Finish(tally);
    for (const double delay : tally.call_delays) waits.call = std::max(waits.call, delay);
    for (const double delay : tally.move_delays) waits.update = std::max(waits.update, delay);
  }
  return waits;
}

struct BulkChange {
  std::string what;
  int shown_by = 0;  // The field of WatchResponse that comes with the result. 0 if there is none.
  std::optional<double> most_times;
  std::function<void()> make;
};

// The change is made on a running clock, while all the players stroll and talk.
void Measure(Run& run, Server& server, Players& players, const BulkChange& change) {
  const ClockReading clock = server.Resume();
  WorldStub world(server.channel());
  Players witness(server.endpoint(), TownPlayers({.towns = 1}, 1));
  players.Play(run.size().warm_up / 5, clock);
  const std::stop_source stop;
  auto renewals = std::async(std::launch::async, KeepTalking, stop.get_token(), std::ref(world),
                             BeginTalk(world));
  auto moves = std::async(std::launch::async, KeepMoving, stop.get_token(), std::ref(witness));

  players.Expect(change.shown_by);
  const RealTime began = Now();
  auto answered =
      std::async(std::launch::async, [&] { return change.make(), SecondsSince(began); });
  while (answered.wait_for(0s) != std::future_status::ready || !players.AllShownAt()) {
    Check(Now() < began + 5min, "the watchers have not been shown " + change.what);
    players.Play(50ms, std::nullopt);
  }
  Tally tally = players.Play(run.size().warm_up / 5, std::nullopt);
  stop.request_stop();
  players.Finish(tally);
  const Waits waits = moves.get();
  const double renewal = renewals.get();
  server.CheckViews(players);

  Table& table = run.table();
  const double wheel = run.wheel_event() * static_cast<double>(run.size().country.npcs());
  table.Add({change.what + ": until it is answered", Unit::kSeconds, answered.get()});
  if (change.shown_by != 0) {
    const std::chrono::duration<double> shown = players.AllShownAt().value_or(began) - began;
    table.Add({"there: until all watchers show it", Unit::kSeconds, shown.count(),
               "the bare wheel, an event each", wheel, change.most_times});
  }
  table.Add({"there: the longest wait of a call", Unit::kSeconds, std::max(waits.call, renewal),
             "the flush period", kFlushSeconds, 2});
  table.Add({"there: the longest wait of a moved watcher's update", Unit::kSeconds, waits.update,
             "the flush period", kFlushSeconds, 2});
}

void Edit(const std::filesystem::path& file, const char* from, const char* to) {
  std::string text = test::ReadFile(file);
  Check(absl::StrReplaceAll({{from, to}}, &text) > 0, "there is nothing to edit");
  std::ofstream(file) << text;
}

void StartRaidOnEveryone(Server& server) {
  v1::StartRaidRequest request;
  request.mutable_raid()->set_id("all");
  request.mutable_raid()->mutable_area()->mutable_everything();
  request.mutable_raid()->set_duration_ms(86'400'000);
  DirectorStub director(server.channel());
  Ask(director, &DirectorStub::StartRaid, request);
}

void EndRaidOnEveryone(Server& server) {
  v1::EndRaidRequest request;
  request.set_raid_id("all");
  DirectorStub director(server.channel());
  Ask(director, &DirectorStub::EndRaid, request);
}

}  // namespace

// The jump goes from the evening to an average hour of the next day, when rain moves nearly
// everyone.
void MeasureBulkChanges(Run& run) {
  using Message = v1::WatchResponse;
  const Country& country = run.size().country;
  const GameTime start = FindStretch(run.day(), 1).start;
  const std::filesystem::path world = run.Folder("edited");
  WriteCountry(country, world);
  Server server(world, {"--talk-lease-seconds", std::to_string(run.size().talk_lease_seconds)});
  server.LeadUpTo(floor<std::chrono::days>(start) + 20h);
  Players players(server.endpoint(), TownPlayers(country, run.size().watchers));
  const auto measure = [&](const BulkChange& change) { Measure(run, server, players, change); };

  measure({"a clock jump", Message::kJumpedFieldNumber, 5,
           [&] { server.Step(start + 24h, v1::STEP_JUMP); }});
  server.Step(server.Pause() + 1h, v1::STEP_RUN);
  measure(
      {"rain for everyone", Message::kPublicFlagsFieldNumber, 5, [&] { server.SetRain(true); }});
  Edit(world / "town1.json", R"("radius_mm": 25000)", R"("radius_mm": 24000)");
  measure({"a reload of one town's routines", Message::kMapChangedFieldNumber, {}, [&] {
             server.Reload();
           }});
  Edit(world / "town1.json", "t1-y9", "t1-hall");
  measure({"a reload of the map", Message::kMapChangedFieldNumber, {}, [&] { server.Reload(); }});
  measure({"a raid on everyone", 0, {}, [&] { StartRaidOnEveryone(server); }});
  EndRaidOnEveryone(server);
}

}  // namespace belfry::bench
