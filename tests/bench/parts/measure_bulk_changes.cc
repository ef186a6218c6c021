#include "bench/bulk_change.h"
#include "bench/town_players.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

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
  const auto measure = [&](const BulkChange& change) {
    MeasureChange(run, server, players, TownPlayers(country, 1).front(), change);
  };

  measure({"a clock jump", Message::kJumpedFieldNumber, 5,
           [&] { server.Step(start + 24h, v1::STEP_JUMP); }});
  server.Step(server.Pause() + 1h, v1::STEP_RUN);
  measure(
      {"rain for everyone", Message::kPublicFlagsFieldNumber, 5, [&] { server.SetRain(true); }});
  EditFile(world / "town1.json", R"("radius_mm": 25000)", R"("radius_mm": 24000)");
  measure({"a reload of one town's routines", Message::kMapChangedFieldNumber, {}, [&] {
             server.Reload();
           }});
  EditFile(world / "town1.json", "t1-y9", "t1-hall");
  measure({"a reload of the map", Message::kMapChangedFieldNumber, {}, [&] { server.Reload(); }});
  measure({"a raid on everyone", 0, {}, [&] { StartRaidOnEveryone(server); }});
  EndRaidOnEveryone(server);
}

}  // namespace belfry::bench
