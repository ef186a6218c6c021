#include "shard/load.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "content/spelling.h"

namespace belfry::shard {
namespace {

using Places = std::vector<std::optional<sim::SavedPlace>>;

std::optional<sim::Point> ToPoint(const store::Coordinates& mm, sim::SpaceIndex space) {
  const auto in_range = [](int64_t value) {
    return value >= -content::kMaxCoordinate && value <= content::kMaxCoordinate;
  };
  if (!std::ranges::all_of(mm, in_range)) return std::nullopt;
  return sim::Point{static_cast<int32_t>(mm[0]), static_cast<int32_t>(mm[1]),
                    static_cast<int32_t>(mm[2]), space};
}

// Where a newcomer starts: at the spot of the entry in force.
sim::SavedPlace NewPlace(const sim::World& world, sim::NpcIndex npc, sim::GameTime now) {
  const sim::Spot spot = sim::Timetable(world, npc).InForceAt(now).spot;
  return {now, spot, spot.point};
}

absl::StatusOr<sim::SavedPlace> ToPlace(const sim::World& world, sim::NpcIndex npc,
                                        const store::PlaceRecord& row,
                                        const store::ClockRecord& clock) {
  const auto anew = [&] { return NewPlace(world, npc, content::FromMillis(clock.time_ms)); };
  const sim::SpaceIndex space = world.markers[world.npcs[npc].home].at.space;
  const std::optional<sim::Point> spot = ToPoint(row.spot_mm, space);
  const std::optional<sim::Point> point = ToPoint(row.point_mm.value_or(row.spot_mm), space);
  if (!spot || !point || row.as_of_ms < clock.last_jump_ms || row.as_of_ms > clock.time_ms) {
    return absl::DataLossError("the place of " + content::Quoted(row.npc_id) + " is out of range");
  }
  if (row.space != world.spaces[space]) return anew();  // The content has moved it to another map.

  // One whose marker has left the content walks from where it stands to where it should be.
  const std::optional<sim::MarkerIndex> known = world.FindMarker(row.marker_id);
  const sim::MarkerIndex marker = known ? *known : anew().place.marker;
  sim::SavedPlace place{content::FromMillis(row.as_of_ms), {marker, *spot}, *point};
  if (row.on_time_arrival_ms) place.on_time_arrival = content::FromMillis(*row.on_time_arrival_ms);
  return place;
}

absl::StatusOr<Places> ReadPlaces(const sim::World& world, const store::ClockRecord& clock,
                                  store::Database::Places rows) {
  Places places(world.npcs.size());
  absl::Status fault;
  rows([&](const store::PlaceRecord& row) {
    const std::optional<sim::NpcIndex> npc = world.FindNpc(row.npc_id);
    if (!npc || row.generation != clock.generation) return;
    absl::StatusOr<sim::SavedPlace> place = ToPlace(world, *npc, row, clock);
    fault.Update(place.status());
    if (place.ok()) places[*npc] = *place;
  });
  if (!fault.ok()) return fault;
  return places;
}

// After an edit no saved arrival can be trusted, and an NPC with no place may be new.
void AllowForNewContent(const sim::World& world, sim::GameTime now, Places& places) {
  for (sim::NpcIndex npc = 0; npc < places.size(); ++npc) {
    std::optional<sim::SavedPlace>& place = places[npc];
    if (place) {
      place->on_time_arrival.reset();
      place->timetable_changed = true;
    } else {
      place = NewPlace(world, npc, now);
    }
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

store::Saved NewWorld(const sim::World& world, const Options& options, Loaded& loaded) {
  const sim::GameTime start = options.start.value_or(world.start);
  loaded.simulation = std::make_unique<sim::Simulation>(world, start);
  const int64_t start_ms = content::ToMillis(start);
  return {.shard = {.world_id = world.id},
          .clock = {.time_ms = start_ms, .last_jump_ms = start_ms}};
}

absl::StatusOr<store::Saved> SavedWorld(const sim::World& world, const Options& options,
                                        store::Saved saved, store::Database::Places rows,
                                        Loaded& loaded) {
  if (saved.shard.world_id != world.id) {
    return absl::FailedPreconditionError("belongs to the world " +
                                         content::Quoted(saved.shard.world_id) + ", not to " +
                                         content::Quoted(world.id));
  }
  store::ClockRecord& clock = saved.clock;
  absl::StatusOr<Places> places = ReadPlaces(world, clock, rows);
  if (!places.ok()) return places.status();
  if (saved.shard.content_digest != static_cast<int64_t>(world.digest)) {
    AllowForNewContent(world, content::FromMillis(clock.time_ms), *places);
  }
  if (options.downtime == Downtime::kRun && KeepTime(world, options.clocks.UnixMillis(), clock)) {
    std::ranges::fill(*places, std::nullopt);
  }
  loaded.simulation = std::make_unique<sim::Simulation>(
      world, content::FromMillis(clock.time_ms), content::FromMillis(clock.last_jump_ms), *places);
  return saved;
}

}  // namespace

absl::StatusOr<Loaded> Load(const sim::World& world, const Options& options) {
  Loaded loaded;
  const auto begin_run = [&](const std::optional<store::Saved>& before,
                             store::Database::Places rows) -> absl::StatusOr<store::Saved> {
    absl::StatusOr<store::Saved> saved = before ? SavedWorld(world, options, *before, rows, loaded)
                                                : NewWorld(world, options, loaded);
    if (!saved.ok()) return saved;
    ++saved->shard.epoch;
    saved->shard.content_digest = static_cast<int64_t>(world.digest);
    saved->clock.paused |= options.start_paused;
    saved->clock.saved_at_unix_ms = options.clocks.UnixMillis();
    return loaded.saved = *saved;
  };
  absl::StatusOr<std::unique_ptr<store::Database>> database =
      store::Database::Open(options.database, begin_run);
  if (!database.ok()) return database.status();
  loaded.database = *std::move(database);
  spdlog::info("{} at {}",
               loaded.saved.shard.epoch == 1 ? "a new world begins" : "the world resumes",
               content::FormatTime(loaded.simulation->now()));
  return loaded;
}

}  // namespace belfry::shard
