#include "unit/sim/support/random_days.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;

content::Chance EvenChance(test::SeededRandom& rng) { return {500'000, content::Draw(rng.Seed())}; }

content::Condition RandomCondition(test::SeededRandom& rng) {
  content::Condition when;
  if (rng.OneIn(3)) {
    when.chance = EvenChance(rng);
  } else {
    std::vector<FlagIndex>& flags = rng.OneIn(2) ? when.flags : when.not_flags;
    flags.push_back(rng.Pick<FlagIndex>({0, 0, 1}));
  }
  return when;
}

// The clock sets "dark" around midnight, and the game sets "rain".
void AddFlags(World& world, test::SeededRandom& rng, GameDuration beat) {
  world.flags = {"dark", "rain"};
  content::FlagSchedule dark{.from = (base::kDay + Beats(rng, -1200, 600, beat)) % base::kDay};
  dark.until = dark.from + beat + Beats(rng, 0, 1200, beat);
  if (rng.OneIn(4)) dark.when.chance = EvenChance(rng);
  if (rng.OneIn(4)) dark.when.not_flags = {1};
  world.flag_schedules = {dark};
}

content::Choices RandomSeatModes(test::SeededRandom& rng) {
  const auto bit = [](Mode mode) { return 1U << static_cast<int>(mode); };
  return rng.Pick({bit(Mode::kSit), bit(Mode::kWork), bit(Mode::kSit) | bit(Mode::kSleep)});
}

// The first marker is a queue, and the second has seats.
void Furnish(World& world, test::SeededRandom& rng) {
  for (content::Marker& marker : world.markers) {
    marker.facing = rng.Pick<Facing>({0, 90, 225});
    if (rng.OneIn(5)) marker.when = RandomCondition(rng);
  }
  world.markers[0].queue = true;
  for (const MarkerIndex index : {0, 1}) {
    content::Marker& marker = world.markers[index];
    for (int32_t i = rng.Between(index == 0 ? 2 : 1, 3); i > 0; --i) {
      content::Seat seat{.at = {marker.at.x + 900 * i, marker.at.y + 400, marker.at.z}};
      if (!marker.queue) seat.modes = RandomSeatModes(rng);
      marker.seats.push_back(seat);
    }
  }
}

// At different markers.
std::vector<content::Place> RandomPlaces(test::SeededRandom& rng, int count) {
  const auto first = rng.Uniform<MarkerIndex>(0, 3);
  std::vector<content::Place> places(count);
  for (int i = 0; i < count; ++i) places[i].marker = (first + i) % 4;
  return places;
}

Plan RandomLivelyPlan(test::SeededRandom& rng, GameDuration beat) {
  using enum Mode;
  using enum TalkPolicy;
  const Act act{
      .mode = rng.Pick({kSit, kSit, kSit, kWork, kSleep, kPatrol, kWander, kWander, kAway}),
      .talk = rng.Pick({kHold, kHold, kHold, kServe, kNever})};
  const bool has_several = act.mode == kPatrol || rng.OneIn(4);
  std::vector<content::Place> places = RandomPlaces(rng, has_several ? rng.Between(2, 3) : 1);
  if (act.mode == kSit && !has_several) places[0].marker = 0;
  content::Waits waits;
  for (content::Place& place : places) {
    if (act.mode == kPatrol) waits.at_stops.push_back(Beats(rng, 0, 400, beat));
    if (act.mode == kWander) place.radius = rng.Pick({500, 6000});
  }
  waits.shortest = Beats(rng, 0, 150, beat);
  waits.longest = waits.shortest + Beats(rng, 0, 150, beat);
  Plan plan{.act = act, .places = places, .waits = waits};
  if (rng.OneIn(4)) plan.when = RandomCondition(rng);
  return plan;
}

// One repetition, unless another entry has that time.
void Repeat(content::Routine& routine, content::Entry entry, GameDuration interval) {
  entry.start += interval;
  if (entry.until) *entry.until += interval;
  entry.repeats = true;
  const auto at =
      std::ranges::lower_bound(routine.entries, entry.start, {}, &content::Entry::start);
  if (entry.start >= base::kDay || (at != routine.entries.end() && at->start == entry.start))
    return;
  routine.entries.insert(at, std::move(entry));
}

void EnlivenRoutine(content::Routine& routine, test::SeededRandom& rng, GameDuration beat) {
  for (content::Entry& entry : routine.entries) {
    std::vector<Plan> plans = entry.plans.ToVector();
    for (int i = rng.Pick({0, 1, 1, 2}); i > 0; --i) {
      plans.insert(plans.begin(), RandomLivelyPlan(rng, beat));
    }
    entry.plans = plans;
    if (rng.OneIn(3)) entry.until = entry.start + beat + Beats(rng, 0, 500, beat);
    if (rng.OneIn(4)) entry.vary = rng.Pick({1s, 2s});
    if (rng.OneIn(5) && &entry != routine.entries.data()) entry.when = RandomCondition(rng);
  }
  if (rng.OneIn(3)) Repeat(routine, rng.Pick(routine.entries), beat + Beats(rng, 0, 400, beat));
}

// Most entries follow, and each lasts until the next.
void MakeFollower(content::Routine& routine, const std::string& leader, test::SeededRandom& rng) {
  const auto act = Act{.mode = Mode::kFollow, .leader = leader};
  const auto visit = Act{.mode = Mode::kVisit};
  const content::Offset offset{rng.Pick({-1000, 0, 1500}), rng.Pick({0, -800})};
  std::vector<content::Entry>& entries = routine.entries;
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i].until =
        i + 1 < entries.size() ? GameDuration(entries[i + 1].start) : entries[0].start + base::kDay;
    if (rng.OneIn(5)) continue;
    entries[i].plans = {{.act = act, .places = {{.offset = offset}}},
                        {.act = visit, .places = RandomPlaces(rng, 1)}};
  }
}

}  // namespace

GameDuration Beats(test::SeededRandom& rng, int64_t low, int64_t high, GameDuration beat) {
  const GameDuration time(rng.Uniform(low * beat.count(), high * beat.count()));
  return rng.OneIn(2) ? time : time - time % (50 * beat);
}

void Enliven(World& world, test::SeededRandom& rng, GameDuration beat) {
  world.seed = rng.Seed();
  AddFlags(world, rng, beat);
  Furnish(world, rng);
  const int64_t count = std::ssize(world.npcs);
  const int64_t first_follower = count - rng.Pick({0, 1, 2, 2});
  for (int64_t i = 0; i < count; ++i) {
    content::Routine& routine = world.routines[world.npcs[i].routine];
    routine.id = world.npcs[i].id;
    for (content::Entry& entry : routine.entries) {
      Plan plan = entry.plans.front();  // It has no other.
      content::Place place = plan.places.front();
      if (!place.marker && plan.act->mode > Mode::kSleep) place.marker = 0;  // As content requires.
      plan.places = {place};
      entry.plans = {plan};
    }
    if (i < first_follower) {
      EnlivenRoutine(routine, rng, beat);
    } else {
      MakeFollower(routine, world.npcs[i - rng.Uniform(1, 2)].id, rng);
      content::Traits traits = *world.npcs[i].traits;
      traits.travel = std::max(traits.travel, 50 * beat);
      world.npcs[i].traits = std::make_shared<const content::Traits>(traits);
    }
  }
}

}  // namespace belfry::sim
