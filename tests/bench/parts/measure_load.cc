#include <absl/strings/str_format.h>

#include <csignal>

#include "bench/run.h"
#include "bench/server.h"
#include "bench/town_players.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

// A server under a load.
struct LoadSample {
  Tally tally;
  double seconds = 0;
  double cores = 0;
  double load_cores = 0;

  double PerSecond(int64_t count) const { return static_cast<double>(count) / seconds; }
};

LoadSample Observe(pid_t server, const std::function<Tally()>& load) {
  const RealTime began = Now();
  const double server_before = CpuSeconds(server);
  const double load_before = CpuSeconds();
  LoadSample sample{load(), SecondsSince(began)};
  sample.cores = (CpuSeconds(server) - server_before) / sample.seconds;
  sample.load_cores = (CpuSeconds() - load_before) / sample.seconds;
  return sample;
}

// The same players on a server that sends as much as Belfry did, and does nothing else.
LoadSample TryBare(const LoadSample& belfry, const std::vector<PlayerProfile>& profiles,
                   const std::function<Tally(Players&)>& load) {
  const int64_t bytes = belfry.tally.bytes / std::max<int64_t>(1, belfry.tally.messages);
  test::Program bare(
      {std::to_string(profiles.size()), std::to_string(belfry.PerSecond(belfry.tally.messages)),
       std::to_string(bytes)},
      {}, BELFRY_BARE_SERVER);
  Players players({PortOf(LoggedAddress(bare))}, profiles);
  players.Listen(1s);
  return Observe(bare.pid(), [&] { return load(players); });
}

Row CpuRow(const std::string& load, const LoadSample& belfry, const LoadSample& bare,
           std::optional<double> most_times) {
  const auto rate = [](const LoadSample& sample) {
    return sample.PerSecond(sample.tally.messages);
  };
  return {absl::StrFormat("server CPU, %s (%.0f messages/s)", load, rate(belfry)),
          Unit::kCores,
          belfry.cores,
          absl::StrFormat("bare gRPC (%.0f messages/s)", rate(bare)),
          bare.cores,
          most_times};
}

double MeanInView(const Players& players) {
  size_t total = 0;
  for (const PlayerView* player_view : players.Samples()) total += player_view->npcs.size();
  return static_cast<double>(total) / static_cast<double>(players.Samples().size());
}

struct Load {
  std::string name;
  std::filesystem::path world;
  Stretch stretch;
  std::vector<PlayerProfile> profiles;
  std::optional<double> most_cpu;  // Times that of bare gRPC. Unset if it has no targets.
  const Credentials* secrets = nullptr;
  Protocol protocol = Protocol::kGrpc;
};

LoadSample TryBelfry(Run& run, const Load& load) {
  Server server(load.world, {}, load.secrets, load.protocol);
  server.LeadUpTo(load.stretch.start - duration_cast<GameDuration>(run.size().warm_up * kRate));
  const double resident = ResidentBytes(server.pid());
  const RealTime began = Now();
  Players players(server.endpoint(), load.profiles);
  const double joining = SecondsSince(began);
  const ClockReading clock = server.Resume();
  players.Play(run.size().warm_up, clock);
  const double in_view = MeanInView(players);
  LoadSample sample =
      Observe(server.pid(), [&] { return players.Play(run.size().load_time, clock); });
  players.Finish(sample.tally);
  const double each =
      (ResidentBytes(server.pid()) - resident) / static_cast<double>(load.profiles.size());
  Check(sample.tally.talks_begun > 0, "every talk was refused");
  server.CheckViews(players);
  run.table().Note(absl::StrFormat(
      "%s: %.1f times the average events, %.0f NPCs in view, %.0f messages and %.0f calls a "
      "second, %s a second. A watcher takes %s, and all have joined in %s. The load takes %s.",
      load.name, load.stretch.busyness, (in_view + MeanInView(players)) / 2,
      sample.PerSecond(sample.tally.messages), sample.PerSecond(sample.tally.calls),
      Format(sample.PerSecond(sample.tally.bytes), Unit::kBytes), Format(each, Unit::kBytes),
      Format(joining, Unit::kSeconds), Format(sample.load_cores, Unit::kCores)));
  server.Stop(SIGKILL);
  run.table().Note("After a kill -9 there, the shard serves again in " +
                   Format(server.Start(), Unit::kSeconds) + ".");
  return sample;
}

double P99(const std::vector<double>& delays) { return Percentile(delays, 0.99); }

LoadSample MeasureAgainstBare(Run& run, const Load& load) {
  const LoadSample belfry = TryBelfry(run, load);
  const LoadSample bare = TryBare(belfry, load.profiles, [&](Players& players) {
    return players.Play(run.size().load_time, std::nullopt);
  });
  const auto target = [&](double times) {
    return load.most_cpu ? std::optional(times) : std::nullopt;
  };
  Table& table = run.table();
  table.Add(CpuRow(load.name, belfry, bare, load.most_cpu));
  table.Add({"there: event to client, p99", Unit::kSeconds, P99(belfry.tally.event_delays),
             "the flush period", kFlushSeconds, target(2)});
  if (!belfry.tally.crossing_delays.empty()) {  // In the square, everyone sees everyone.
    table.Add({"there: a walker's coming into view to client, p99", Unit::kSeconds,
               P99(belfry.tally.crossing_delays), "the flush period", kFlushSeconds});
  }
  table.Add({"there: begin-talk, p99", Unit::kSeconds, P99(belfry.tally.talk_delays),
             "the flush period", kFlushSeconds, target(0.5)});
  table.Add({"there: a health check, p99", Unit::kSeconds, P99(belfry.tally.health_delays),
             "bare gRPC", P99(bare.tally.health_delays)});
  return belfry;
}

// `load` is that of `usual`, but for how it reaches the server.
void CompareWith(Run& run, const LoadSample& usual, const std::string& against, const Load& load,
                 std::optional<double> most_cpu) {
  const LoadSample other = TryBelfry(run, load);
  Table& table = run.table();
  table.Add(
      {"server CPU, " + load.name, Unit::kCores, other.cores, against, usual.cores, most_cpu});
  table.Add({"there: event to client, p99", Unit::kSeconds, P99(other.tally.event_delays), against,
             P99(usual.tally.event_delays)});
  table.Add({"there: begin-talk, p99", Unit::kSeconds, P99(other.tally.talk_delays), against,
             P99(usual.tally.talk_delays)});
}

void MeasureByEachProtocol(Run& run, const Load& load) {
  const LoadSample usual = MeasureAgainstBare(run, load);
  const auto variant = [&](const char* how, Protocol protocol, const Credentials* secrets) {
    Load other = load;
    other.name += how;
    other.protocol = protocol;
    other.secrets = secrets;
    return other;
  };
  CompareWith(run, usual, "by gRPC", variant(", by HTTP in binary", Protocol::kBinary, nullptr), 1);
  CompareWith(run, usual, "by gRPC", variant(", by HTTP in JSON", Protocol::kJson, nullptr), 1.5);
  const Credentials secrets;
  CompareWith(run, usual, "with neither",
              variant(", with TLS and a token each", Protocol::kGrpc, &secrets), std::nullopt);
}

}  // namespace

void MeasureLoad(Run& run) {
  const Size& size = run.size();
  const Load load{Short(size.watchers) + " watchers at an average hour", run.world(),
                  FindStretch(run.day(), 1), TownPlayers(size.country, size.watchers), 1.5};
  MeasureByEachProtocol(run, load);
}

void MeasureRush(Run& run) {
  const Size& size = run.size();
  const Load load{Short(size.rush_watchers) + " watchers in the rush", run.world(),
                  FindStretch(run.day(), 5), TownPlayers(size.country, size.rush_watchers), 2};
  MeasureByEachProtocol(run, load);
}

void MeasureSquare(Run& run) {
  const Size& size = run.size();
  const std::filesystem::path world = run.Folder("square");
  WriteSquare(size.square_npcs, world);
  std::vector<PlayerProfile> profiles(size.square_watchers, {GroundOfSquare(), 100_m});
  for (size_t i = 0; i < 10; ++i) profiles.at(i).sampled = true;
  const std::string name = absl::StrFormat("%s watchers of %s NPCs in one square, in the rush",
                                           Short(size.square_watchers), Short(size.square_npcs));
  MeasureAgainstBare(run, {name, world, FindStretch(RunDay(world), 5), profiles});
}

void MeasurePause(Run& run) {
  const Size& size = run.size();
  const std::vector<PlayerProfile> profiles = TownPlayers(size.country, size.watchers);
  const auto listen = [&](Players& players) { return players.Listen(size.paused_time); };
  const LoadSample belfry = [&] {
    Server server(run.world());
    server.LeadUpTo(FindStretch(run.day(), 1).start);
    Players players(server.endpoint(), profiles);
    players.Listen(size.warm_up);
    const LoadSample sample = Observe(server.pid(), [&] { return listen(players); });
    server.CheckViews(players);
    return sample;
  }();
  const LoadSample bare = TryBare(belfry, profiles, listen);
  run.table().Add(CpuRow("paused, with " + Short(size.watchers) + " watchers", belfry, bare, 1.5));
}

}  // namespace belfry::bench
