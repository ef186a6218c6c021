#include <absl/strings/str_format.h>

#include <fstream>
#include <future>
#include <stop_token>

#include "bench/run.h"
#include "bench/server.h"
#include "bench/town_players.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;
using Health = grpc::health::v1::Health::Stub;

struct BulkChangeTimes {
  double seconds = 0;  // Until the change is answered, and a new watcher has its snapshot.
  double longest_health = 0;
  double longest_renewal = 0;
};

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

// Makes a change while one thread asks for the shard's health and another keeps up a talk.
BulkChangeTimes TimeBulkChange(Server& server, const std::function<void()>& change) {
  WorldStub world(server.channel());
  v1::RenewTalkRequest renew;
  renew.set_token(BeginTalk(world));

  Health health(server.channel());
  const auto ask_health = [&] {
    const auto status =
        Ask(health, &Health::Check, grpc::health::v1::HealthCheckRequest()).status();
    Check(status == grpc::health::v1::HealthCheckResponse::SERVING, "the shard is not serving");
  };
  const auto renew_talk = [&] {
    Check(Ask(world, &WorldStub::RenewTalk, renew).talk().end() == v1::TALK_END_UNSPECIFIED,
          "a lease was lost");
  };
  const std::stop_source stop;
  auto healths = std::async(std::launch::async, KeepAsking, stop.get_token(), ask_health);
  auto renewals = std::async(std::launch::async, KeepAsking, stop.get_token(), renew_talk);
  auto changing = std::async(std::launch::async, [&] {
    const RealTime began = Now();
    change();
    const Players newcomer(server.endpoint(), TownPlayers({.towns = 1}, 1));
    return SecondsSince(began);
  });
  changing.wait();
  stop.request_stop();
  const BulkChangeTimes timing{changing.get(), healths.get(), renewals.get()};
  v1::EndTalkRequest end;
  end.set_token(renew.token());
  Ask(world, &WorldStub::EndTalk, end);
  return timing;
}

// Each change is made on a running clock. The jump goes from the evening to an average hour of the
// next day, when rain moves nearly everyone.
void MeasureWithWatchers(Run& run, int watchers, const std::string& with,
                         std::optional<double> most_times) {
  const Country& country = run.size().country;
  const GameTime start = FindStretch(run.day(), 1).start;
  Server server(run.world(),
                {"--talk-lease-seconds", std::to_string(run.size().talk_lease_seconds)});
  server.LeadUpTo(floor<std::chrono::days>(start) + 20h);
  Players players(server.endpoint(), TownPlayers(country, watchers));
  const auto measure = [&](const std::string& what, std::optional<double> target,
                           const std::function<void()>& change) {
    server.Resume();
    auto measuring = std::async(std::launch::async, TimeBulkChange, std::ref(server), change);
    while (measuring.wait_for(0s) != std::future_status::ready) players.Listen(10ms);
    const BulkChangeTimes timing = measuring.get();
    server.CheckViews(players);
    run.table().Add({absl::StrFormat("%s at %s%s", what, Short(country.npcs()), with),
                     Unit::kSeconds, timing.seconds, "the bare wheel, an event each",
                     run.wheel_event() * static_cast<double>(country.npcs()), target});
    run.table().Note(absl::StrFormat(
        "During %s%s, a health check waited at most %s and a renewal %s. No lease was lost.", what,
        with, Format(timing.longest_health, Unit::kSeconds),
        Format(timing.longest_renewal, Unit::kSeconds)));
  };
  measure("a clock jump", most_times, [&] { server.Step(start + 24h, v1::STEP_JUMP); });
  server.Step(server.Pause() + 1h, v1::STEP_RUN);
  measure("rain for everyone", most_times, [&] { server.SetRain(true); });
  if (!most_times) return;
  std::ofstream(run.world() / "world.json", std::ios::app) << "// An edit.\n";
  measure("a reload", std::nullopt, [&] { server.Reload(); });
}

}  // namespace

void MeasureBulkChanges(Run& run) {
  MeasureWithWatchers(run, 50, "", 10);
  MeasureWithWatchers(run, run.size().watchers, " with " + Short(run.size().watchers) + " watchers",
                      {});
}

}  // namespace belfry::bench
