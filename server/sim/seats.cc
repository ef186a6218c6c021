#include "sim/seats.h"

#include <absl/container/btree_map.h>

#include <algorithm>
#include <utility>

#include "sim/thrift.h"

namespace belfry::sim {

std::optional<HeldSeat> Seats::SeatOf(NpcIndex npc) const {
  const auto found = held_.find(npc);
  if (found == held_.end()) return std::nullopt;
  return found->second;
}

std::optional<SeatIndex> Seats::NumberOf(NpcIndex npc) const {
  const std::optional<HeldSeat> held = SeatOf(npc);
  return held ? std::optional(held->seat) : std::nullopt;
}

Refusals Seats::RefusalsOf(NpcIndex npc) const {
  const auto found = refusals_.find(npc);
  return found == refusals_.end() ? Refusals() : found->second;
}

bool Seats::IsSettled(NpcIndex npc, MarkerIndex marker, GameTime task_start) const {
  const std::optional<HeldSeat> own = SeatOf(npc);
  return (own && own->marker == marker) || WasTurnedAway(npc, marker, task_start);
}

std::optional<SeatIndex> Seats::Offer(NpcIndex npc, MarkerIndex marker, size_t count,
                                      GameTime task_start) const {
  const std::optional<HeldSeat> own = SeatOf(npc);
  if (own && own->marker == marker) return own->seat;
  if (WasTurnedAway(npc, marker, task_start)) return std::nullopt;
  const auto found = taken_.find(marker);
  if (found == taken_.end()) return 0;
  const std::vector<bool>& taken = found->second;
  const size_t first_free = std::find(taken.begin(), taken.end(), false) - taken.begin();
  if (first_free == count) return std::nullopt;
  return first_free;
}

bool Seats::Hold(NpcIndex npc, const std::optional<HeldSeat>& seat) {
  if (const auto cleared = cleared_.extract(npc)) {
    Hold(npc, seat);
    return SeatOf(npc) != cleared.mapped();
  }
  const std::optional<HeldSeat> own = SeatOf(npc);
  if (own == seat) return false;
  if (own) taken_.at(own->marker)[own->seat] = false;
  held_.erase(npc);
  if (!seat) return true;
  std::vector<bool>& taken = taken_[seat->marker];
  if (taken.size() <= seat->seat) taken.resize(seat->seat + 1);
  if (!taken[seat->seat]) held_[npc] = *seat;
  taken[seat->seat] = true;
  return true;
}

void Seats::TurnAway(NpcIndex npc, MarkerIndex marker, GameTime task_start) {
  if (WasTurnedAway(npc, marker, task_start)) return;
  ForgetRefusalsBesides(npc, task_start);
  Refusals& refusals = refusals_[npc];
  refusals.task_start = task_start;
  refusals.markers.push_back(marker);
}

void Seats::ForgetRefusals(NpcIndex npc) { EraseThriftily(refusals_, npc); }

void Seats::ForgetRefusalsBesides(NpcIndex npc, GameTime task_start) {
  const auto found = refusals_.find(npc);
  if (found != refusals_.end() && found->second.task_start != task_start) ForgetRefusals(npc);
}

void Seats::Clear(absl::FunctionRef<bool(NpcIndex)> stays) {
  const Seats before = std::exchange(*this, {});
  for (const auto& [npc, seat] : before.held_) {
    if (stays(npc)) {
      Hold(npc, seat);
    } else {
      cleared_[npc] = seat;
    }
  }
}

Seats Seats::MovedTo(const World& before, const World& after,
                     absl::FunctionRef<MarkerIndex(MarkerIndex)> counterpart) const {
  Seats moved;
  // In a fixed order, since two seats may have become one.
  for (const auto& [npc, held] : absl::btree_map<NpcIndex, HeldSeat>(held_.begin(), held_.end())) {
    const MarkerIndex marker = counterpart(held.marker);
    const Point& point = before.markers[held.marker].seats[held.seat].at;
    const std::vector<content::Seat>& seats = after.markers[marker].seats;
    for (SeatIndex seat = 0; seat < seats.size() && !moved.SeatOf(npc); ++seat) {
      if (seats[seat].at == point) moved.Hold(npc, HeldSeat{marker, seat});
    }
  }
  for (const auto& [npc, refusals] : refusals_) {
    for (const MarkerIndex marker : refusals.markers) {
      // Where seats have been added, those who found none may ask again.
      const size_t seats_now = after.markers[counterpart(marker)].seats.size();
      if (seats_now > before.markers[marker].seats.size()) continue;
      moved.TurnAway(npc, counterpart(marker), refusals.task_start);
    }
  }
  return moved;
}

bool Seats::WasTurnedAway(NpcIndex npc, MarkerIndex marker, GameTime task_start) const {
  const auto found = refusals_.find(npc);
  return found != refusals_.end() && found->second.task_start == task_start &&
         std::ranges::count(found->second.markers, marker) > 0;
}

}  // namespace belfry::sim
