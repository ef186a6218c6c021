#include <absl/strings/str_format.h>

#include "bench/colyseus.h"
#include "bench/run.h"
#include "bench/server.h"
#include "bench/town_players.h"

namespace belfry::bench {
namespace {

void MeasureTraffic(Run& run, Server& server, const std::string& what,
                    std::vector<PlayerProfile> profiles, std::optional<double> most_times) {
  for (PlayerProfile& profile : profiles) profile.sampled = profile.recorded = true;
  server.LeadUpTo(FindStretch(run.day(), 1).start);
  Players players(server.endpoint(), profiles);
  const ClockReading clock = server.Resume();
  Tally tally = players.Play(run.size().load_time, clock);
  const GameTime end = clock.game + duration_cast<GameDuration>(run.size().load_time * kRate);
  const Patches patches = ColyseusPatches(players.Samples(), clock.game, end);
  players.Finish(tally);
  server.CheckViews(players);

  const auto seconds = static_cast<double>(run.size().load_time.count() * std::ssize(profiles));
  run.table().Add({"bytes a second to " + what, Unit::kBytes,
                   static_cast<double>(tally.bytes) / seconds, "Colyseus patches at 20 Hz",
                   patches.bytes / seconds, most_times});
  Check(tally.walks > 0, "no walk was seen");
  if (profiles.front().compact) return;
  const auto per = [](int64_t total, int64_t count) {
    return static_cast<double>(total) / static_cast<double>(count);
  };
  run.table().Add({.what = "there: a walk",
                   .unit = Unit::kBytes,
                   .figure = per(tally.walk_bytes - tally.waypoint_bytes, tally.walks),
                   .most = 80});
  run.table().Add({.what = "there: each further waypoint",
                   .unit = Unit::kBytes,
                   .figure = per(tally.waypoint_bytes, tally.waypoints),
                   .most = 12});
  run.table().Note(absl::StrFormat(
      "To %s, a walk has %.1f further waypoints. Colyseus takes %.1f B a mover a patch.", what,
      per(tally.waypoints, tally.walks), patches.bytes / patches.moves));
}

}  // namespace

void MeasureBytes(Run& run) {
  Server server(run.world());
  std::vector<PlayerProfile> overseers = TownPlayers(run.size().country, 10);
  for (PlayerProfile& profile : overseers) {
    profile.radius_mm = 1000_m;
    profile.strolls = false;
  }
  MeasureTraffic(run, server, "a watcher of a whole town", overseers, 1.0 / 20);
  std::vector<PlayerProfile> strollers = TownPlayers(run.size().country, 100);
  MeasureTraffic(run, server, "a strolling watcher", strollers, std::nullopt);
  for (PlayerProfile& profile : strollers) profile.compact = true;
  MeasureTraffic(run, server, "one with a compact stream", strollers, 1.0 / 10);
}

}  // namespace belfry::bench
