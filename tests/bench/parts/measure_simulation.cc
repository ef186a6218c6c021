#include <absl/strings/str_format.h>

#include "bench/baselines.h"
#include "bench/metrics.h"
#include "bench/run.h"
#include "content/load.h"

namespace belfry::bench {
namespace {

constexpr int kFramesPerDay = 24 * 60 * 20;  // At rate 60.

}  // namespace

void MeasureSimulation(Run& run) {
  Table& table = run.table();
  const Day& day = run.day();
  const int64_t npcs = run.size().country.npcs();
  table.Add({.what = "simulation CPU per event, " + Short(npcs) + " NPCs, a whole day",
             .figure = day.cpu_seconds_per_event(),
             .against = "a bare timing wheel",
             .baseline = run.wheel_event(),
             .most_times = 5});

  const double reading = TimetableScan(*content::LoadWorld(run.world()).world);
  const double scanning = DueTimeScan(npcs);
  table.Add({.what = "the same day",
             .figure = day.cpu_seconds,
             .against = "reading every timetable at 20 Hz",
             .baseline = reading * kFramesPerDay});
  table.Add({.what = "the same day",
             .figure = day.cpu_seconds,
             .against = "scanning due times at 20 Hz, plus the same events",
             .baseline = scanning * kFramesPerDay + day.cpu_seconds});
  table.Note(
      absl::StrFormat("The day has %.1f million events. One pass over the timetables takes "
                      "%s, and one over the due times %s.",
                      static_cast<double>(day.events) / 1e6, Format(reading, Unit::kSeconds),
                      Format(scanning, Unit::kSeconds)));

  Country large = run.size().country;
  large.npcs_per_town *= 4;
  table.Add({.what = "CPU per event at " + Short(large.npcs()),
             .figure = RunDay(run.WorldOf(large)).cpu_seconds_per_event(),
             .against = "at " + Short(npcs),
             .baseline = day.cpu_seconds_per_event(),
             .most_times = 1.5});
}

}  // namespace belfry::bench
