#include "sim/state/seats.h"

#include <absl/container/btree_map.h>

#include <algorithm>
#include <utility>

#include "base/compact_containers.h"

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

std::optional<NpcIndex> Seats::HolderOf(const HeldSeat& seat) const {
  const auto found = holders_.find(seat.marker);
  if (found == holders_.end() || seat.seat >= found->second.size()) return std::nullopt;
  const NpcIndex holder = found->second[seat.seat];
  return holder == kNobody ? std::nullopt : std::optional(holder);
}

std::vector<NpcIndex> Seats::HoldersAt(MarkerIndex marker) const {
  const auto found = holders_.find(marker);
  if (found == holders_.end()) return {};
  std::vector<NpcIndex> holders = found->second;
  std::erase(holders, kNobody);
  return holders;
}

std::optional<SeatIndex> Seats::HeldFor(NpcIndex npc, const SeatWish& wish) const {
  const std::optional<HeldSeat> own = SeatOf(npc);
  if (!own || own->marker != wish.marker) return std::nullopt;
  if (!wish.world.markers[wish.marker].seats[own->seat].IsFor(wish.mode)) return std::nullopt;
  return own->seat;
}

bool Seats::IsDecided(NpcIndex npc, const SeatWish& wish) const {
  return HeldFor(npc, wish) || WasRefused(npc, wish.marker, wish.task_start);
}

std::optional<SeatIndex> Seats::Offer(NpcIndex npc, const SeatWish& wish) const {
  if (const std::optional<SeatIndex> own = HeldFor(npc, wish)) return own;
  if (WasRefused(npc, wish.marker, wish.task_start)) return std::nullopt;
  const content::Marker& marker = wish.world.markers[wish.marker];
  std::span<const NpcIndex> holders;
  if (const auto found = holders_.find(wish.marker); found != holders_.end()) {
    holders = found->second;
  }
  while (!holders.empty() && holders.back() == kNobody) holders = holders.first(holders.size() - 1);
  for (SeatIndex seat = marker.queue ? holders.size() : 0; seat < marker.seats.size(); ++seat) {
    const bool is_free = seat >= holders.size() || holders[seat] == kNobody;
    if (is_free && marker.seats[seat].IsFor(wish.mode)) return seat;
  }
  return std::nullopt;
}

bool Seats::Hold(NpcIndex npc, const std::optional<HeldSeat>& seat) {
  if (const auto cleared = cleared_.extract(npc)) {
    Hold(npc, seat);
    return SeatOf(npc) != cleared.mapped();
  }
  const std::optional<HeldSeat> own = SeatOf(npc);
  if (own == seat) return false;
  if (own) {
    holders_.at(own->marker)[own->seat] = kNobody;
    MarkChanged(own->marker);
  }
  held_.erase(npc);
  if (!seat) return true;
  std::vector<NpcIndex>& holders = holders_[seat->marker];
  if (holders.size() <= seat->seat) holders.resize(seat->seat + 1, kNobody);
  if (holders[seat->seat] != kNobody) return true;
  held_[npc] = *seat;
  MarkChanged(seat->marker);
  if (!never_full_.contains(seat->marker)) holders[seat->seat] = npc;
  return true;
}

void Seats::Refuse(NpcIndex npc, MarkerIndex marker, GameTime task_start) {
  if (WasRefused(npc, marker, task_start)) return;
  ForgetRefusalsBesides(npc, task_start);
  Refusals& refusals = refusals_[npc];
  refusals.task_start = task_start;
  refusals.markers.push_back(marker);
}

void Seats::ForgetRefusals(NpcIndex npc) { base::EraseAndShrink(refusals_, npc); }

void Seats::ForgetRefusalsBesides(NpcIndex npc, GameTime task_start) {
  const auto found = refusals_.find(npc);
  if (found != refusals_.end() && found->second.task_start != task_start) ForgetRefusals(npc);
}

void Seats::Clear(absl::FunctionRef<bool(NpcIndex)> stays) {
  const Seats before = std::exchange(*this, {});
  never_full_ = before.never_full_;
  for (const auto& [npc, seat] : before.held_) {
    if (stays(npc)) {
      Hold(npc, seat);
    } else {
      cleared_[npc] = seat;
    }
  }
}

Seats Seats::MigratedTo(const World& before, const World& after,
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
      moved.Refuse(npc, counterpart(marker), refusals.task_start);
    }
  }
  return moved;
}

Seats Seats::Subset(std::span<const NpcIndex> npcs, MarkerSet never_full) const {
  Seats subset;
  subset.never_full_ = std::move(never_full);
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    subset.Hold(index, SeatOf(npcs[index]));
    if (refusals_.contains(npcs[index])) subset.refusals_[index] = RefusalsOf(npcs[index]);
  }
  return subset;
}

bool Seats::WasRefused(NpcIndex npc, MarkerIndex marker, GameTime task_start) const {
  const auto found = refusals_.find(npc);
  return found != refusals_.end() && found->second.task_start == task_start &&
         std::ranges::count(found->second.markers, marker) > 0;
}

}  // namespace belfry::sim
