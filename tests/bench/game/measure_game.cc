// The headline figures again, on the game's world.
#include <csignal>
#include <thread>

#include "bench/bulk_change.h"
#include "bench/game/game_world.h"
#include "bench/run.h"
#include "bench/server.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

void MeasureGameLoad(Run& run, Server& server, Players& players) {
  const ClockReading clock = server.Resume();
  players.Play(run.size().warm_up / 5, clock);
  const double cpu_before = CpuSeconds(server.pid());
  Tally tally = players.Play(run.size().load_time, clock);
  const auto seconds = static_cast<double>(run.size().load_time.count());
  const double cores = (CpuSeconds(server.pid()) - cpu_before) / seconds;
  players.Finish(tally);
  server.CheckViews(players);
  Table& table = run.table();
  table.Add(
      {"there: CPU with " + Short(run.size().game_players) + " players", Unit::kCores, cores});
  table.Add({.what = "there: event to client, p99",
             .figure = Percentile(tally.event_delays, 0.99),
             .most = 2 * kFlushSeconds});
  table.Add({.what = "there: begin-talk, p99",
             .figure = Percentile(tally.talk_delays, 0.99),
             .most = kFlushSeconds / 2});
}

}  // namespace

void MeasureGame(Run& run) {
  using Message = v1::WatchResponse;
  const GameWorld game(run.size().game_npcs, run.Folder("edited game"));
  const Day day = RunDay(game.folder);
  Check(day.hops > 0 && day.walks - day.hops > game.npcs, "the game's NPCs have hardly moved");
  Table& table = run.table();
  table.Add({"a game of " + Short(game.npcs) + " NPCs: CPU per event over its first day",
             Unit::kSeconds, day.cpu_seconds_per_event()});

  Server server(game.folder,
                {"--talk-lease-seconds", std::to_string(run.size().talk_lease_seconds)});
  const GameTime midnight = floor<std::chrono::days>(server.Pause());
  for (auto hours = 5h; hours <= 34h; ++hours) server.Step(midnight + hours, v1::STEP_RUN);
  std::this_thread::sleep_for(run.size().trimming_time);
  table.Add({"there: memory per NPC", Unit::kBytes, ResidentBytes(server.pid()) / game.npcs});
  server.Stop(SIGTERM);
  table.Add({"there: a restart", Unit::kSeconds, server.Start()});

  const PlayerProfile stroller{.ground = game.ground(), .radius_mm = 30_m};
  std::vector<PlayerProfile> profiles(run.size().game_players, stroller);
  for (size_t i = 0; i < profiles.size(); ++i) profiles[i].sampled = i < 20 || i % 10 == 0;
  Players players(server.endpoint(), profiles);
  MeasureGameLoad(run, server, players);

  const auto measure = [&](const BulkChange& change) {
    MeasureChange(run, server, players, profiles.front(), change);
  };
  measure({"a clock jump in the game", Message::kJumpedFieldNumber, {}, [&] {
             server.Step(midnight + 48h + 18h + 20min, v1::STEP_JUMP);
           }});
  measure(
      {"rain in the game", Message::kPublicFlagsFieldNumber, {}, [&] { server.SetRain(true); }});
  EditFile(game.FirstDistrict(), R"("radius_m": 3)", R"("radius_m": 2)");
  measure(
      {"a reload of one district", Message::kMapChangedFieldNumber, {}, [&] { server.Reload(); }});
}

}  // namespace belfry::bench
