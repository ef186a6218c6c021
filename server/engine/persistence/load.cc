#include "engine/persistence/load.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random_id.h"
#include "base/spelling.h"
#include "content/model/zones.h"
#include "engine/clock/shared_clock.h"
#include "engine/commands/marker_renames.h"
#include "engine/persistence/places.h"

namespace belfry::engine {
namespace {

using SharedWorld = std::shared_ptr<const sim::World>;

// If the content was edited, NPCs walk to where they now belong without hurrying. One with no saved
// place may be new, so it starts at the spot of its entry in force, as after a jump.
void AdaptToEditedContent(base::GameTime now, sim::Snapshot& snapshot) {
  snapshot.last_jump = now;
  for (std::optional<sim::SavedPlace>& place : snapshot.places) {
    if (!place) continue;
    place->excused = true;
    place->excused_through.reset();
  }
}

// For `--downtime run`: the clock catches up in one step. Returns whether that was a jump.
bool CatchUpDowntime(const sim::World& world, int64_t now_unix_ms, store::ClockRecord& clock) {
  if (clock.paused || now_unix_ms <= clock.saved_at_unix_ms) return false;
  const double down_ms = static_cast<double>(now_unix_ms - clock.saved_at_unix_ms);
  const int64_t max_step = std::max<int64_t>(0, base::kTimeLimit.count() - clock.time_ms);
  const int64_t step = std::llround(
      std::min(down_ms * clock.rate.value_or(world.rate), static_cast<double>(max_step)));
  clock.time_ms += step;
  if (step <= world.tuning.skip.count()) return false;
  clock.last_jump_ms = clock.time_ms;
  ++clock.generation;
  return true;
}

void DropExpired(base::GameTime now, Loaded& loaded) {
  std::ranges::move(loaded.direction_table.TakeExpired(now), std::back_inserter(loaded.expired));
}

// Applies marker renames to the table. Returns those edits, with the edited content's markers.
store::Edits MigrateMarkers(const store::Saved& saved, const sim::World& world,
                            DirectionTable& direction_table) {
  std::vector<store::MarkerRecord> previous_markers = saved.markers;
  std::erase_if(previous_markers, [&](const store::MarkerRecord& marker) {
    return marker.content_digest != saved.shard.content_digest;
  });
  std::vector<store::MarkerRecord> markers = MarkersOf(world);
  store::Edits edits = MarkerRenames(previous_markers, markers).EditsTo(direction_table);
  edits.markers = std::move(markers);
  direction_table.Apply(edits);
  return edits;
}

// Whether the world has moved from its start. It has not if its only start was refused by etcd.
bool HasRun(const store::Saved& saved) {
  return saved.clock.generation > 0 || saved.clock.time_ms != saved.clock.last_jump_ms ||
         !saved.directions.empty();
}

// Both of these return what has to be written for the database to agree with `loaded`.

store::Edits BeginWorld(const SharedWorld& world, const Options& options, Loaded& loaded) {
  const base::GameTime start = options.start.value_or(world->start);
  loaded.simulation = std::make_unique<sim::Simulation>(world, start);
  loaded.clock = {.time_ms = base::ToMillis(start), .last_jump_ms = base::ToMillis(start)};
  return {.markers = MarkersOf(*world)};
}

absl::StatusOr<store::Edits> ResumeWorld(const SharedWorld& world, const Options& options,
                                         const store::Saved& saved, store::Database::Places rows,
                                         Loaded& loaded) {
  if (saved.shard.world_id != world->id) {
    return absl::FailedPreconditionError("belongs to the world " +
                                         base::Quoted(saved.shard.world_id) + ", not to " +
                                         base::Quoted(world->id));
  }
  // A copy of a whole world's file may become a zone's, which is how a running world is split.
  if (!saved.shard.zone.empty() && saved.shard.zone != world->zone) {
    return absl::FailedPreconditionError("belongs to " + content::ZoneInWords(saved.shard.zone) +
                                         ", and needs that as --zone");
  }
  if (!saved.clock.shared.empty() && !ParseSharedClock(saved.clock.shared))
    return absl::DataLossError("its shared clock cannot be read");
  absl::StatusOr<DirectionTable> direction_table = DirectionTable::Read(saved.directions);
  if (!direction_table.ok()) return direction_table.status();
  loaded.direction_table = *std::move(direction_table);
  loaded.clock = saved.clock;
  if (options.cluster == nullptr && !std::exchange(loaded.clock.shared, {}).empty())
    spdlog::warn("this shard last ran with --etcd; without it, its clock and flags are its own");
  const bool jumped = options.cluster == nullptr && options.downtime == Downtime::kRun &&
                      CatchUpDowntime(*world, options.clocks.UnixMillis(), loaded.clock);
  const store::ClockRecord& clock = jumped ? loaded.clock : saved.clock;
  const base::GameTime time = base::FromMillis(clock.time_ms);
  DropExpired(time, loaded);
  const bool edited = saved.shard.content_digest != static_cast<int64_t>(world->digest);
  store::Edits edits =
      edited ? MigrateMarkers(saved, *world, loaded.direction_table) : store::Edits();

  std::vector<std::string> warnings;
  const sim::Directions directions = loaded.direction_table.Compile(*world, warnings);
  for (const std::string& warning : warnings) spdlog::warn("{}", warning);
  sim::ScheduleContext context(world, directions);
  PlaceReader places(context, clock, saved);
  absl::Status read_status;
  rows([&](const store::PlaceRecord& row) { read_status.Update(places.Read(row)); });
  if (!read_status.ok()) return read_status;
  if (edited) AdaptToEditedContent(time, places.snapshot());

  loaded.simulation = std::make_unique<sim::Simulation>(
      sim::Restore(std::move(context), directions, places.snapshot(), time));
  loaded.simulation->RunTo(base::FromMillis(loaded.clock.time_ms));
  DropExpired(loaded.simulation->now(), loaded);
  loaded.places_outdated = edited || !loaded.expired.empty() || !places.snapshot().extras.empty() ||
                           !directions.orders.empty() || !directions.raids.empty();
  return edits;
}

}  // namespace

absl::StatusOr<Loaded> Load(const SharedWorld& world, const Options& options) {
  Loaded loaded;
  const auto begin_run = [&](const std::optional<store::Saved>& before,
                             store::Database::Places rows) -> absl::StatusOr<store::Opening> {
    absl::StatusOr<store::Edits> edits = before ? ResumeWorld(world, options, *before, rows, loaded)
                                                : BeginWorld(world, options, loaded);
    if (!edits.ok()) return edits.status();
    loaded.epoch = before ? before->shard.epoch + 1 : 1;
    loaded.clock.paused |= options.start_paused;
    loaded.clock.saved_at_unix_ms = options.clocks.UnixMillis();
    loaded.database_id = before ? before->shard.database_id : base::NewRandomId();
    if (before && HasRun(*before)) loaded.last_ran_unix_ms = before->clock.saved_at_unix_ms;
    const auto digest = static_cast<int64_t>(world->digest);
    return store::Opening{{world->id, digest, loaded.epoch, world->zone, loaded.database_id},
                          loaded.clock,
                          *std::move(edits)};
  };
  absl::StatusOr<std::unique_ptr<store::Database>> database =
      store::Database::Open(options.database, begin_run);
  if (!database.ok()) return database.status();
  loaded.database = *std::move(database);
  loaded.database->set_commit_observer(options.on_commit);
  spdlog::info("{} at {}", loaded.epoch == 1 ? "a new world begins" : "the world resumes",
               base::FormatTime(loaded.simulation->now()));
  return loaded;
}

}  // namespace belfry::engine
