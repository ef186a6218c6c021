#include "shard/load.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "content/spelling.h"
#include "content/zones.h"
#include "shard/places.h"
#include "shard/renamings.h"
#include "shard/shared_clock.h"

namespace belfry::shard {
namespace {

using SharedWorld = std::shared_ptr<const sim::World>;

// After an edit nobody is late for a walk that it has to make, and one with no place may be new.
void AllowForNewContent(sim::GameTime now, sim::Past& past) {
  past.last_jump = now;
  for (std::optional<sim::SavedPlace>& place : past.places) {
    if (place) place->excused = true;
  }
}

// Takes the time for which the shard was down as one step. Returns whether that was a jump.
bool KeepTime(const sim::World& world, int64_t now_unix_ms, store::ClockRecord& clock) {
  if (clock.paused || now_unix_ms <= clock.saved_at_unix_ms) return false;
  const double down_ms = static_cast<double>(now_unix_ms - clock.saved_at_unix_ms);
  const int64_t room = std::max<int64_t>(0, content::kTimeLimit.count() - clock.time_ms);
  const int64_t step =
      std::llround(std::min(down_ms * clock.rate.value_or(world.rate), static_cast<double>(room)));
  clock.time_ms += step;
  if (step <= world.tuning.skip.count()) return false;
  clock.last_jump_ms = clock.time_ms;
  ++clock.generation;
  return true;
}

void DropExpired(sim::GameTime now, Loaded& loaded) {
  std::ranges::move(loaded.ledger.TakeExpired(now), std::back_inserter(loaded.expired));
}

// Returns the markers of edited content, with the ledger's changes for those that are renamed.
store::Edits TakeUpMarkers(const store::Saved& saved, const sim::World& world, Ledger& ledger) {
  std::vector<store::MarkerRecord> last_had = saved.markers;
  std::erase_if(last_had, [&](const store::MarkerRecord& marker) {
    return marker.content_digest != saved.shard.content_digest;
  });
  std::vector<store::MarkerRecord> markers = MarkersOf(world);
  store::Edits edits = Renamings(last_had, markers).EditsTo(ledger);
  edits.markers = std::move(markers);
  ledger.Apply(edits);
  return edits;
}

// Both of these return what has to be written for the database to agree with `loaded`.

store::Edits BeginWorld(const SharedWorld& world, const Options& options, Loaded& loaded) {
  const sim::GameTime start = options.start.value_or(world->start);
  loaded.simulation = std::make_unique<sim::Simulation>(world, start);
  loaded.clock = {.time_ms = content::ToMillis(start), .last_jump_ms = content::ToMillis(start)};
  return {.markers = MarkersOf(*world)};
}

absl::StatusOr<store::Edits> ResumeWorld(const SharedWorld& world, const Options& options,
                                         const store::Saved& saved, store::Database::Places rows,
                                         Loaded& loaded) {
  if (saved.shard.world_id != world->id) {
    return absl::FailedPreconditionError("belongs to the world " +
                                         content::Quoted(saved.shard.world_id) + ", not to " +
                                         content::Quoted(world->id));
  }
  // A copy of a whole world's file may become a zone's, which is how a running world is split.
  if (!saved.shard.zone.empty() && saved.shard.zone != world->zone) {
    return absl::FailedPreconditionError("belongs to " + content::ZoneInWords(saved.shard.zone) +
                                         ", and needs that as --zone");
  }
  if (!saved.clock.shared.empty() && !ParseSharedClock(saved.clock.shared))
    return absl::DataLossError("its shared clock cannot be read");
  absl::StatusOr<Ledger> ledger = Ledger::Read(saved.directions);
  if (!ledger.ok()) return ledger.status();
  loaded.ledger = *std::move(ledger);
  loaded.clock = saved.clock;
  if (options.commons == nullptr && !std::exchange(loaded.clock.shared, {}).empty())
    spdlog::warn("this shard last ran with --etcd; without it, its clock and flags are its own");
  const bool jumped = options.commons == nullptr && options.downtime == Downtime::kRun &&
                      KeepTime(*world, options.clocks.UnixMillis(), loaded.clock);
  const store::ClockRecord& clock = jumped ? loaded.clock : saved.clock;
  const sim::GameTime time = content::FromMillis(clock.time_ms);
  DropExpired(time, loaded);
  const bool edited = saved.shard.content_digest != static_cast<int64_t>(world->digest);
  store::Edits edits = edited ? TakeUpMarkers(saved, *world, loaded.ledger) : store::Edits();

  std::vector<std::string> warnings;
  const sim::Directions directions = loaded.ledger.Compile(*world, warnings);
  for (const std::string& warning : warnings) spdlog::warn("{}", warning);
  sim::Setting setting(world, directions);
  PlaceReader places(setting, clock, saved);
  absl::Status fault;
  rows([&](const store::PlaceRecord& row) { fault.Update(places.Read(row)); });
  if (!fault.ok()) return fault;
  if (edited) AllowForNewContent(time, places.past());

  loaded.simulation =
      std::make_unique<sim::Simulation>(std::move(setting), directions, places.past(), time);
  loaded.simulation->RunTo(content::FromMillis(loaded.clock.time_ms));
  DropExpired(loaded.simulation->now(), loaded);
  loaded.places_outdated = edited || !places.past().ties.empty() || !directions.orders.empty() ||
                           !directions.raids.empty();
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
    const auto digest = static_cast<int64_t>(world->digest);
    return store::Opening{
        {world->id, digest, loaded.epoch, world->zone}, loaded.clock, *std::move(edits)};
  };
  absl::StatusOr<std::unique_ptr<store::Database>> database =
      store::Database::Open(options.database, begin_run);
  if (!database.ok()) return database.status();
  loaded.database = *std::move(database);
  loaded.database->set_stopwatch(options.on_commit);
  spdlog::info("{} at {}", loaded.epoch == 1 ? "a new world begins" : "the world resumes",
               content::FormatTime(loaded.simulation->now()));
  return loaded;
}

}  // namespace belfry::shard
