#include <absl/strings/str_format.h>

#include <csignal>

#include "bench/parts.h"
#include "bench/run.h"
#include "bench/server.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr double kFlushPeriod = 0.05;

// A server under a load.
struct Trial {
  Tally tally;
  double seconds = 0;
  double cores = 0;
  double load_cores = 0;

  double PerSecond(int64_t count) const { return static_cast<double>(count) / seconds; }
};

Trial Observe(pid_t server, const std::function<Tally()>& load) {
  const RealTime began = Now();
  const double server_before = CpuSeconds(server);
  const double load_before = CpuSeconds();
  Trial trial{load(), SecondsSince(began)};
  trial.cores = (CpuSeconds(server) - server_before) / trial.seconds;
  trial.load_cores = (CpuSeconds() - load_before) / trial.seconds;
  return trial;
}

// The same players on a server that sends as much as Belfry did, and does nothing else.
Trial TryBare(const Trial& belfry, const std::vector<Part>& parts,
              const std::function<Tally(Players&)>& load) {
  const int64_t bytes = belfry.tally.bytes / std::max<int64_t>(1, belfry.tally.messages);
  test::Program bare(
      {std::to_string(parts.size()), std::to_string(belfry.PerSecond(belfry.tally.messages)),
       std::to_string(bytes)},
      {}, BELFRY_BARE_SERVER);
  Players players({PortOf(LoggedAddress(bare))}, parts);
  players.Listen(1s);
  return Observe(bare.pid(), [&] { return load(players); });
}

Row CpuRow(const std::string& load, const Trial& belfry, const Trial& bare,
           std::optional<double> most_times) {
  const auto rate = [](const Trial& trial) { return trial.PerSecond(trial.tally.messages); };
  return {absl::StrFormat("server CPU, %s (%.0f messages/s)", load, rate(belfry)),
          Unit::kCores,
          belfry.cores,
          absl::StrFormat("bare gRPC (%.0f messages/s)", rate(bare)),
          bare.cores,
          most_times};
}

double MeanInView(const Players& players) {
  size_t total = 0;
  for (const Sight* sight : players.Samples()) total += sight->npcs.size();
  return static_cast<double>(total) / static_cast<double>(players.Samples().size());
}

struct Load {
  std::string name;
  std::filesystem::path world;
  Stretch stretch;
  std::vector<Part> parts;
  bool has_targets = true;
  const Guarding* guarding = nullptr;
};

Trial TryBelfry(Run& run, const Load& load) {
  Server server(load.world, {}, load.guarding);
  server.LeadUpTo(load.stretch.start - duration_cast<GameDuration>(run.size().warm_up * kRate));
  const double resident = ResidentBytes(server.pid());
  const RealTime began = Now();
  Players players(server.entrance(), load.parts);
  const double joining = SecondsSince(began);
  const ClockReading clock = server.Resume();
  players.Play(run.size().warm_up, clock);
  const double in_view = MeanInView(players);
  Trial trial = Observe(server.pid(), [&] { return players.Play(run.size().load_time, clock); });
  players.Finish(trial.tally);
  const double each =
      (ResidentBytes(server.pid()) - resident) / static_cast<double>(load.parts.size());
  Check(trial.tally.talks_begun > 0, "every talk was refused");
  server.CheckViews(players);
  run.table().Note(absl::StrFormat(
      "%s: %.1f times the average events, %.0f NPCs in view, %.0f messages and %.0f calls a "
      "second, %s a second. A watcher takes %s, and all have joined in %s. The load takes %s.",
      load.name, load.stretch.busyness, (in_view + MeanInView(players)) / 2,
      trial.PerSecond(trial.tally.messages), trial.PerSecond(trial.tally.calls),
      Format(trial.PerSecond(trial.tally.bytes), Unit::kBytes), Format(each, Unit::kBytes),
      Format(joining, Unit::kSeconds), Format(trial.load_cores, Unit::kCores)));
  server.Stop(SIGKILL);
  run.table().Note("After a kill -9 there, the shard serves again in " +
                   Format(server.Start(), Unit::kSeconds) + ".");
  return trial;
}

double P99(const std::vector<double>& delays) { return Percentile(delays, 0.99); }

Trial Measure(Run& run, const Load& load) {
  const Trial belfry = TryBelfry(run, load);
  const Trial bare = TryBare(belfry, load.parts, [&](Players& players) {
    return players.Play(run.size().load_time, std::nullopt);
  });
  const auto target = [&](double times) {
    return load.has_targets ? std::optional(times) : std::nullopt;
  };
  Table& table = run.table();
  table.Add(CpuRow(load.name, belfry, bare, target(2)));
  table.Add({"there: event to client, p99", Unit::kSeconds, P99(belfry.tally.event_delays),
             "the flush period", kFlushPeriod, target(2)});
  if (!belfry.tally.crossing_delays.empty()) {  // In the square, everyone sees everyone.
    table.Add({"there: a walker's coming into view to client, p99", Unit::kSeconds,
               P99(belfry.tally.crossing_delays), "the flush period", kFlushPeriod});
  }
  table.Add({"there: begin-talk, p99", Unit::kSeconds, P99(belfry.tally.talk_delays),
             "the flush period", kFlushPeriod, target(0.5)});
  table.Add({"there: a health check, p99", Unit::kSeconds, P99(belfry.tally.health_delays),
             "bare gRPC", P99(bare.tally.health_delays)});
  return belfry;
}

// The same load again, as it would come from the internet.
void MeasureGuarded(Run& run, Load load, const Trial& open) {
  const Guarding guarding;
  load.name += ", with TLS and a token each";
  load.guarding = &guarding;
  const Trial guarded = TryBelfry(run, load);
  Table& table = run.table();
  table.Add({"server CPU, " + load.name, Unit::kCores, guarded.cores, "with neither", open.cores});
  table.Add({"there: event to client, p99", Unit::kSeconds, P99(guarded.tally.event_delays),
             "with neither", P99(open.tally.event_delays)});
  table.Add({"there: begin-talk, p99", Unit::kSeconds, P99(guarded.tally.talk_delays),
             "with neither", P99(open.tally.talk_delays)});
}

}  // namespace

void MeasureLoad(Run& run) {
  const Size& size = run.size();
  const Load load{Short(size.watchers) + " watchers at an average hour", run.world(),
                  FindStretch(run.day(), 1), Townsfolk(size.country, size.watchers)};
  MeasureGuarded(run, load, Measure(run, load));
}

void MeasureRush(Run& run) {
  const Size& size = run.size();
  const Load load{Short(size.rush_watchers) + " watchers in the rush", run.world(),
                  FindStretch(run.day(), 5), Townsfolk(size.country, size.rush_watchers)};
  MeasureGuarded(run, load, Measure(run, load));
}

void MeasureSquare(Run& run) {
  const Size& size = run.size();
  const std::filesystem::path world = run.Folder("square");
  WriteSquare(size.square_npcs, world);
  std::vector<Part> parts(size.square_watchers, {GroundOfSquare(), 100_m});
  for (size_t i = 0; i < 10; ++i) parts.at(i).sampled = true;
  const std::string name = absl::StrFormat("%s watchers of %s NPCs in one square, in the rush",
                                           Short(size.square_watchers), Short(size.square_npcs));
  Measure(run, {name, world, FindStretch(RunDay(world), 5), parts, /*has_targets=*/false});
}

void MeasurePause(Run& run) {
  const Size& size = run.size();
  const std::vector<Part> parts = Townsfolk(size.country, size.watchers);
  const auto listen = [&](Players& players) { return players.Listen(size.paused_time); };
  const Trial belfry = [&] {
    Server server(run.world());
    server.LeadUpTo(FindStretch(run.day(), 1).start);
    Players players(server.entrance(), parts);
    players.Listen(size.warm_up);
    const Trial trial = Observe(server.pid(), [&] { return listen(players); });
    server.CheckViews(players);
    return trial;
  }();
  const Trial bare = TryBare(belfry, parts, listen);
  run.table().Add(CpuRow("paused, with " + Short(size.watchers) + " watchers", belfry, bare, 1.5));
}

}  // namespace belfry::bench
