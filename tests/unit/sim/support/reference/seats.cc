#include <algorithm>
#include <utility>

#include "unit/sim/support/reference_model.h"

namespace belfry::reference {

// Puts the seat that the NPC would get in `choice`, or else the refusal.
bool ReferenceTown::FindSeat(const Npc& npc, const Option& option, Choice& choice) const {
  const MarkerIndex index = option.spot.marker;
  const content::Marker& marker = world_.markers[index];
  const Mode mode = option.plan->act->mode;
  const auto give = [&](uint32_t number) {
    choice.seat = number;
    choice.stop.spot.point = marker.seats[number].at;
    return true;
  };
  if (npc.seat && npc.seat->marker == index && marker.seats[npc.seat->number].IsFor(mode)) {
    return give(npc.seat->number);
  }
  if (npc.refused_for == choice.entry->start && std::ranges::count(npc.refused_at, index) > 0) {
    return false;
  }
  choice.asks_for_seat = true;
  for (uint32_t number = 0; number < marker.seats.size(); ++number) {
    const auto is_in_the_way = [&](const Npc& other) {
      return other.seat && other.seat->marker == index &&
             (marker.queue ? other.seat->number >= number : other.seat->number == number);
    };
    if (marker.seats[number].IsFor(mode) && std::ranges::none_of(npcs_, is_in_the_way)) {
      return give(number);
    }
  }
  choice.refused_at.push_back(index);
  return false;
}

void ReferenceTown::TakeSeat(Npc& npc, const Choice& choice) {
  std::optional<SeatHeld> seat;
  if (choice.seat) seat = {choice.stop.spot.marker, *choice.seat};
  if (seat && seat != npc.seat) {
    npc.new_in_line = world_.markers[seat->marker].queue;
    Count("a seat is taken for another mode than `sit`",
          choice.option->plan->act->mode != Mode::kSit);
  }
  npc.seat = seat;
  if (std::exchange(npc.refused_for, choice.entry->start) != choice.entry->start) {
    npc.refused_at.clear();
  }
  npc.refused_at.insert(npc.refused_at.end(), choice.refused_at.begin(), choice.refused_at.end());
  Count("a seat is refused", !choice.refused_at.empty());
}

// Those that leave a seat do so before anyone asks for one.
void ReferenceTown::LeaveUnwantedSeat(Npc& npc, const DatedEntry& entry) const {
  if (!npc.seat) return;
  const SeatHeld seat = *npc.seat;
  const auto may_keep = [&](const Option& option) {
    return option.spot.marker == seat.marker &&
           world_.markers[seat.marker].seats[seat.number].IsFor(option.plan->act->mode);
  };
  if (std::ranges::none_of(entry.options, may_keep)) npc.seat.reset();
}

// Front first, with each newcomer ahead of any who are on their way and due later.
std::vector<Npc*> ReferenceTown::LineAt(MarkerIndex marker) {
  std::vector<Npc*> line;
  for (Npc& npc : npcs_) {
    if (npc.seat && npc.seat->marker == marker) line.push_back(&npc);
  }
  std::ranges::sort(line, {}, [](const Npc* npc) { return npc->seat.value_or(SeatHeld()).number; });
  const auto overtakes = [&](const Npc& newcomer, const Npc& ahead) {
    return newcomer.body.walk && ahead.body.walk && !ahead.talking() &&
           ahead.body.place.marker != marker &&
           newcomer.body.walk->deadline < ahead.body.walk->deadline;
  };
  for (size_t last = 0; last < line.size(); ++last) {
    if (!std::exchange(line[last]->new_in_line, false)) continue;
    for (size_t i = last; i > 0 && overtakes(*line[i], *line[i - 1]); --i) {
      Count("a newcomer goes ahead in a queue");
      std::swap(line[i], line[i - 1]);
    }
  }
  return line;
}

void ReferenceTown::MoveUpQueues() {
  for (MarkerIndex marker = 0; marker < world_.markers.size(); ++marker) {
    if (!world_.markers[marker].queue) continue;
    uint32_t next = 0;
    for (Npc* npc : LineAt(marker)) {
      const uint32_t number = npc->seat.value_or(SeatHeld()).number;
      if (number != next && !npc->talking() && IsHeldByFollowers(*npc)) Hold(*npc);
      if (npc->talking()) next = number;
      if (number != next) StepToSeat(*npc, {marker, next});
      ++next;
    }
  }
}

// Without a walking speed, the time of a walk that turns is the simulation's.
void ReferenceTown::StepToSeat(Npc& npc, const SeatHeld& seat) {
  npc.seat = seat;
  if (!npc.body.walk) {
    Count("a queue moves up");
    const Choice choice = Choose(npc, /*due=*/true);
    // One that is about to leave for a seat elsewhere may be excused for that walk too.
    if (!choice.asks_for_seat || oracle_.See(npc.index).on_time) npc.Excuse(choice.stop.start);
    return Act(npc, choice);
  }
  Count("a walker turns toward its new seat");
  Walk& walk = *npc.body.walk;
  npc.goal = {seat.marker, world_.markers[seat.marker].seats[seat.number].at};
  walk.from = npc.body.position;
  walk.to = npc.goal;
  walk.elapsed = 0;
  walk.normal_time =
      std::max<int64_t>(1, TraitsOf(npc).walk_mm_per_minute
                               ? WalkingTime(TraitsOf(npc), npc.body.place, walk.from, walk.to)
                               : oracle_.See(npc.index).walk_left);
  if (!walk.hurried) walk.deadline = std::max(walk.deadline, now_ + walk.normal_time);
}

}  // namespace belfry::reference
