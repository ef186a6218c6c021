#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

struct HeldSeat {
  MarkerIndex marker = 0;
  SeatIndex seat = 0;

  bool operator==(const HeldSeat&) const = default;
};

// The markers that had no seat for an NPC during the task that starts at `task_start`.
struct Refusals {
  GameTime task_start;
  absl::InlinedVector<MarkerIndex, 2> markers;
};

// A seat for a mode at a marker, wanted for the task that starts at `task_start`.
struct SeatWish {
  const World& world;
  MarkerIndex marker = 0;
  Mode mode = Mode::kSit;
  GameTime task_start;
};

using MarkerSet = absl::flat_hash_set<MarkerIndex>;

// The seat table: who holds which seat, and who was refused one where. A seat has at most one
// holder, and an NPC at most one seat.
class Seats {
 public:
  std::optional<HeldSeat> SeatOf(NpcIndex npc) const;
  std::optional<SeatIndex> NumberOf(NpcIndex npc) const;
  Refusals RefusalsOf(NpcIndex npc) const;
  std::optional<NpcIndex> HolderOf(const HeldSeat& seat) const;
  std::vector<NpcIndex> HoldersAt(MarkerIndex marker) const;
  bool HasRecord(NpcIndex npc) const { return held_.contains(npc) || refusals_.contains(npc); }

  // The one that it holds at the marker, if that is for the mode.
  std::optional<SeatIndex> HeldFor(NpcIndex npc, const SeatWish& wish) const;

  // Whether Offer's result is independent of other NPCs: this one holds such a seat, or was refused
  // there.
  bool IsDecided(NpcIndex npc, const SeatWish& wish) const;

  // The seat that it already holds, or else the first free one, or in a queue the one behind the
  // last that is taken. An NPC that was refused at the marker gets none during that task.
  std::optional<SeatIndex> Offer(NpcIndex npc, const SeatWish& wish) const;

  // Gives up the NPC's seat for another or for none, and returns whether that changed anything. It
  // gets no seat if another holds that one.
  bool Hold(NpcIndex npc, const std::optional<HeldSeat>& seat);

  // The markers at which seats have changed hands, or at which a queue may move for another reason.
  bool has_changed_markers() const { return !changed_markers_.empty(); }
  std::vector<MarkerIndex> TakeChangedMarkers() { return std::exchange(changed_markers_, {}); }
  void MarkChanged(MarkerIndex marker) { changed_markers_.push_back(marker); }

  void Refuse(NpcIndex npc, MarkerIndex marker, GameTime task_start);
  void ForgetRefusals(NpcIndex npc);
  void ForgetRefusalsBesides(NpcIndex npc, GameTime task_start);

  // For a jump: frees all seats but those of NPCs for which `stays` holds, and forgets every
  // refusal. If an NPC's next Hold gives it the same seat again, that reports no change.
  void Clear(absl::FunctionRef<bool(NpcIndex)> stays);

  // For a reload: the seats and refusals mapped to `after`. A seat is kept only if its marker's
  // counterpart has one at the same point.
  Seats MigratedTo(const World& before, const World& after,
                   absl::FunctionRef<MarkerIndex(MarkerIndex)> counterpart) const;

  // A copy with only `npcs`, renumbered in this order. In the copy, a seat at a marker in
  // `never_full` may have any number of holders.
  Seats Subset(std::span<const NpcIndex> npcs, MarkerSet never_full) const;

 private:
  static constexpr NpcIndex kNobody = -1;

  bool WasRefused(NpcIndex npc, MarkerIndex marker, GameTime task_start) const;

  absl::flat_hash_map<NpcIndex, HeldSeat> held_;
  absl::flat_hash_map<NpcIndex, HeldSeat> cleared_;
  absl::flat_hash_map<MarkerIndex, std::vector<NpcIndex>> holders_;
  absl::flat_hash_map<NpcIndex, Refusals> refusals_;
  MarkerSet never_full_;
  std::vector<MarkerIndex> changed_markers_;
};

}  // namespace belfry::sim
