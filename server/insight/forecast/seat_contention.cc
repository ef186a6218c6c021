#include "insight/forecast/seat_contention.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/sorted_set.h"

namespace belfry::insight {
namespace {

using content::Choices;
using sim::MarkerIndex;
using sim::NpcIndex;

Choices BitOf(sim::Mode mode) { return Choices{1} << static_cast<int>(mode); }

bool HasSeatFor(const content::Marker& marker, Choices modes) {
  return std::ranges::any_of(marker.seats,
                             [&](const content::Seat& seat) { return (seat.modes & modes) != 0; });
}

// The seats that some plans may take, whoever has those plans.
struct SeatNeeds {
  std::vector<MarkerIndex> markers;
  Choices at_home = 0;  // The modes of the plans that name no marker.

  void Add(const sim::World& world, std::span<const sim::Plan> plans) {
    for (const sim::Plan& plan : plans) {
      for (const content::Place& place : plan.places) {
        const sim::Mode mode = plan.act->mode;
        if (!place.marker && mode < sim::Mode::kPatrol) at_home |= BitOf(mode);
        if (place.marker && world.markers[*place.marker].FirstSeatFor(mode))
          markers.push_back(*place.marker);
      }
    }
  }
};

// Builds, for each marker, a list of up to `most` distinct NPCs that may want a seat there.
template <typename Key>
class CandidateLists {
 public:
  CandidateLists(const sim::World& world, size_t most)
      : world_(world), most_(most), by_routine_(world.routines.size()) {
    for (size_t routine = 0; routine < by_routine_.size(); ++routine) {
      SeatNeeds& needs = by_routine_[routine];
      for (const content::Entry& entry : world.routines[routine].entries)
        needs.Add(world, entry.plans);
      needs.markers = base::SortedSet(std::move(needs.markers));
    }
  }

  void AddByRoutines(const Key& key, const sim::Person& npc) {
    ForEachRoutineOf(npc, [&](sim::RoutineIndex routine) {
      Add(npc, routine, by_routine_[routine], [&](std::vector<Key>& list) {
        if (list.empty() || list.back() != key) list.push_back(key);
      });
    });
  }

  // The NPC may be anywhere in a list already.
  void AddByOrder(const Key& key, const sim::Person& npc, SeatNeeds& needs) {
    ForEachRoutineOf(npc, [&](sim::RoutineIndex routine) {
      Add(npc, routine, needs, [&](std::vector<Key>& list) {
        if (std::ranges::count(list, key) == 0) list.push_back(key);
      });
    });
  }

  absl::flat_hash_map<MarkerIndex, std::vector<Key>> Finish() && { return std::move(lists_); }

 private:
  // Drops from `needs` the markers whose lists are full, so that a crowd costs little.
  void Add(const sim::Person& npc, sim::RoutineIndex routine, SeatNeeds& needs,
           absl::FunctionRef<void(std::vector<Key>&)> append) {
    const auto try_append = [&](MarkerIndex marker) {
      std::vector<Key>& list = lists_[marker];
      const bool has_room = list.size() < most_;
      if (has_room) append(list);
      return has_room;
    };
    std::erase_if(needs.markers, [&](MarkerIndex marker) { return !try_append(marker); });
    if (needs.at_home == 0) return;
    const MarkerIndex home = sim::HomeOf(world_, npc, routine);
    if (HasSeatFor(world_.markers[home], needs.at_home)) try_append(home);
  }

  const sim::World& world_;
  size_t most_;
  std::vector<SeatNeeds> by_routine_;
  absl::flat_hash_map<MarkerIndex, std::vector<Key>> lists_;
};

}  // namespace

absl::InlinedVector<MarkerIndex, 1> SeatMarkersOf(const sim::World& world, const sim::Plan& plan,
                                                  MarkerIndex home) {
  absl::InlinedVector<MarkerIndex, 1> markers;
  for (const content::Place& place : plan.places) {
    const MarkerIndex marker = place.marker.value_or(home);
    if (world.markers[marker].FirstSeatFor(plan.act->mode)) markers.push_back(marker);
  }
  return markers;
}

SeatWishes SeatWishesOf(const sim::Simulation& simulation, const KnownNpc& npc) {
  const sim::World& world = simulation.world();
  SeatWishes wishes;
  ForEachPlanOf(simulation, *npc.person, [&](const sim::Plan& plan, MarkerIndex home) {
    for (const MarkerIndex marker : SeatMarkersOf(world, plan, home))
      wishes[marker] |= BitOf(plan.act->mode);
  });
  if (const auto held = npc.index ? simulation.seats().SeatOf(*npc.index) : std::nullopt)
    wishes[held->marker] |= world.markers[held->marker].seats[held->seat].modes;
  return wishes;
}

bool IsContested(const content::Marker& marker, std::span<const Choices> wishes) {
  const auto count_wanting = [&](Choices modes) {
    return std::ranges::count_if(wishes, [&](Choices each) { return (each & modes) != 0; });
  };
  for (Choices mode = 1; mode < BitOf(sim::Mode::kPatrol); mode <<= 1) {
    if (count_wanting(mode) == 0) continue;
    int seats = 0;
    Choices rivals = 0;  // The modes that can take one of those seats.
    for (const content::Seat& seat : marker.seats) {
      if ((seat.modes & mode) == 0) continue;
      ++seats;
      rivals |= seat.modes;
    }
    if (count_wanting(rivals) > seats) return true;
  }
  return false;
}

absl::InlinedVector<sim::Choice, 2> OutcomesOf(const sim::Planner& planner, const sim::Task& task,
                                               absl::FunctionRef<bool(MarkerIndex)> may_be_full) {
  absl::InlinedVector<sim::Choice, 2> outcomes;
  sim::MarkerSet full;
  const auto find_seat = [&](MarkerIndex marker, sim::Mode mode) {
    return full.contains(marker) ? std::nullopt
                                 : sim::Planner::EverySeatFree{planner}(marker, mode);
  };
  while (true) {
    const sim::Stop& stop = outcomes.emplace_back(planner.Choose(task, find_seat)).stop;
    if (!stop.seat || !may_be_full(stop.spot.marker)) return outcomes;
    full.insert(stop.spot.marker);
  }
}

absl::flat_hash_map<MarkerIndex, std::vector<NpcIndex>> SeatCandidatesOf(
    const sim::ScheduleContext& context, size_t most) {
  CandidateLists<NpcIndex> lists(context.world(), most);
  for (const NpcIndex npc : context.roster().by_id())
    lists.AddByRoutines(npc, context.roster()[npc]);
  return std::move(lists).Finish();
}

absl::flat_hash_map<MarkerIndex, std::vector<std::string>> OtherSeatCandidatesOf(
    const sim::Simulation& simulation, size_t most) {
  CandidateLists<std::string> lists(simulation.world(), most);
  for (const auto& [id, removal] : simulation.returns().by_id()) {
    if (removal.entry) lists.AddByRoutines(id, removal.entry->person);
  }
  for (const auto& [serial, order] : simulation.drivers().orders()) {
    SeatNeeds needs;
    needs.Add(simulation.world(), order->plans);
    for (const std::string& id : order->npc_ids) {
      if (needs.markers.empty() && needs.at_home == 0) break;
      if (const auto npc = FindKnownNpc(simulation, id)) lists.AddByOrder(id, *npc->person, needs);
    }
  }
  return std::move(lists).Finish();
}

}  // namespace belfry::insight
