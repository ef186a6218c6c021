#include <absl/strings/str_format.h>

#include <csignal>
#include <thread>

#include "bench/baselines.h"
#include "bench/colyseus.h"
#include "bench/run.h"
#include "bench/server.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

struct Footprint {
  double npcs = 0;
  double resident = 0;  // After a day.
  double day_peak = 0;
  double peak = 0;  // Of the restart.
  double day_cpu = 0;
  double stop = 0;
  double restart = 0;
  double select = 0;
  double database = 0;
};

// Where each NPC is, and where it is going.
size_t Digest(Server& server) {
  size_t digest = 0;
  server.ForEachNpc([&](const v1::Npc& npc) {
    const v1::Activity& now = npc.activity();
    const std::string facts = npc.id() + now.place() + now.position().SerializeAsString();
    digest = digest * 31 + std::hash<std::string>()(facts);
  });
  return digest;
}

// Runs a whole day, and on to an average hour. There it stops and starts again.
Footprint FootprintOf(Run& run, const Country& country) {
  Server server(run.WorldOf(country));
  Footprint footprint{static_cast<double>(country.npcs())};
  const double cpu_before = CpuSeconds(server.pid());
  for (auto hours = 1h; hours <= 24h; ++hours) {
    server.Step(run.day().start + hours, v1::STEP_RUN);
  }
  footprint.day_cpu = CpuSeconds(server.pid()) - cpu_before;
  server.Step(FindStretch(run.day(), 1).start + 24h, v1::STEP_RUN);
  std::this_thread::sleep_for(run.size().trimming_time);
  footprint.resident = ResidentBytes(server.pid());
  footprint.day_peak = PeakResidentBytes(server.pid());
  const size_t digest = Digest(server);

  footprint.stop = server.Stop(SIGTERM);
  footprint.database = static_cast<double>(file_size(server.database()));
  footprint.select = PlainSelect(server.database(), country.npcs());
  footprint.restart = server.Start();
  footprint.peak = PeakResidentBytes(server.pid());
  Check(Digest(server) == digest, "a restart has moved an NPC");
  return footprint;
}

std::string Describe(const std::string& which, const Footprint& footprint) {
  return absl::StrFormat(
      "%s: a day takes the whole server %s of CPU, with a peak of %s. A clean stop takes %s, and "
      "leaves a database of %s. A restart takes %s, with a peak of %s.",
      which, Format(footprint.day_cpu, Unit::kSeconds), Format(footprint.day_peak, Unit::kBytes),
      Format(footprint.stop, Unit::kSeconds), Format(footprint.database, Unit::kBytes),
      Format(footprint.restart, Unit::kSeconds), Format(footprint.peak, Unit::kBytes));
}

}  // namespace

void MeasureFootprint(Run& run) {
  Table& table = run.table();
  const Country& country = run.size().country;
  const std::string usual_size = Short(country.npcs());
  const double colyseus = ColyseusEntityBytes(country.npcs());
  const auto add_memory = [&](const std::string& what, const Footprint& footprint, double most) {
    table.Add({what,
               Unit::kBytes,
               footprint.resident / footprint.npcs,
               "a Colyseus entity",
               colyseus,
               {},
               most});
  };

  const Footprint usual = FootprintOf(run, country);
  add_memory("resident memory per NPC at " + usual_size + ", whole server", usual, 256);
  const Footprint written = FootprintOf(run, {country.towns, country.npcs_per_town, true});
  add_memory("the same, with NPCs written out one by one", written, 512);
  table.Add({"restart to serving at " + usual_size, Unit::kSeconds, usual.restart,
             "a plain SELECT of the places", usual.select, 20});
  table.Add({"the same, with NPCs written out one by one", Unit::kSeconds, written.restart,
             "a plain SELECT of the places", written.select, 15});
  table.Add({.what = "there: peak memory per NPC",
             .unit = Unit::kBytes,
             .figure = written.peak / written.npcs,
             .most = 512});

  const Footprint large = FootprintOf(run, {country.towns, 4 * country.npcs_per_town});
  const std::string large_size = Short(4 * country.npcs());
  table.Add({"memory per NPC at " + large_size, Unit::kBytes, large.resident / large.npcs,
             "at " + usual_size, usual.resident / usual.npcs, 1.5});
  table.Add({"restart per NPC at " + large_size, Unit::kSeconds, large.restart / large.npcs,
             "at " + usual_size, usual.restart / usual.npcs, 1.5});
  table.Add({.what = "a clean stop at " + large_size, .figure = large.stop, .most = 5});
  table.Note(Describe(usual_size + " in crowds", usual));
  table.Note(Describe(usual_size + " one by one", written));
  table.Note(Describe(large_size + " in crowds", large));
}

}  // namespace belfry::bench
