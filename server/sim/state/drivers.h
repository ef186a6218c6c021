#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/schedule/timetable.h"
#include "sim/state/npc_view.h"
#include "sim/state/raid_index.h"

namespace belfry::sim {

// What drives one NPC: its timetable, one order, one raid, or the game.
struct Assignment {
  Driver driver = Driver::kTimetable;
  Serial serial = 0;  // Of the order or the raid.
  GameTime start;     // When that starts for this NPC, as an entry would.

  bool IsSameAs(const Assignment& other) const {
    return driver == other.driver && serial == other.serial;
  }
};

// When an NPC will next be free to go somewhere, and where it will be then.
struct NextFree {
  GameDuration busy{};
  Spot place;
  Origin origin;
};

NextFree NextFreeOf(const NpcView& view);

// The planner with which an NPC decides on a task at `time`, from where it will next be free.
Planner PlannerOf(const NpcView& view, const Task& task, GameTime time);

// The NPC's timetable, with closed ways judged from where it will next be free.
Timetable TimetableOf(const NpcView& view);

// The orders and raids, whom they apply to, and which drives each NPC. It only answers
// questions: behaviour/driver_changes.h acts on the answers.
class Drivers {
 public:
  bool empty() const { return orders_.empty() && raids_.empty(); }

  void Add(Order order);
  void Add(Raid raid);  // One that replaces a raid of the same serial keeps those that it caught.

  // Those that an order names, or that a raid has caught, in order of index.
  std::vector<NpcIndex> NpcsOf(Serial serial, const Roster& roster) const;
  size_t CountNpcsOf(Serial serial) const;  // It may count some that do not exist.

  // Returns the NPCs that it applied to.
  std::vector<NpcIndex> Remove(Serial serial, const Roster& roster,
                               absl::FunctionRef<void()> pause);

  // After a reload: `directions` has all the present orders and raids, in the new world's indices.
  void Replace(const Directions& directions);

  // What applies to some NPCs, numbered in this order.
  Drivers Subset(const Roster& roster, std::span<const NpcIndex> npcs) const;
  void CopyOrdersOf(const Person& npc, const Drivers& whole);

  // A copy in which every NPC keeps its present assignment for ever: each has only the order or the
  // raid that drives it, no raid catches anyone else, and nothing expires.
  Drivers Pinned(const Roster& roster) const;

  const absl::btree_map<Serial, std::shared_ptr<const Order>>& orders() const { return orders_; }
  const absl::btree_map<Serial, Raid>& raids() const { return raids_; }

  // Those that name the NPC, strongest first.
  std::span<const std::shared_ptr<const Order>> OrdersOf(const Person& npc) const;

  bool Has(Serial serial) const { return orders_.contains(serial) || raids_.contains(serial); }
  const std::string& IdOf(Serial serial) const;
  GameTime EndOf(Serial serial) const;

  // The order or raid that expires first, and when.
  std::optional<std::pair<GameTime, Serial>> FirstExpiry() const;

  // Whether an assignment is that of a raid which is on, or of an order which names the NPC.
  bool Drives(const Assignment& assignment, const std::string& npc_id) const;

  // How many NPCs the orders and raids have that expire by `time`.
  size_t CountNpcsExpiringBy(GameTime time) const;

  // Adds the orders whose `with` or `leader` has an id with this seed.
  void AddOrdersNaming(uint32_t seed, std::vector<Serial>& orders) const;

  // Whether an order names the NPC, a raid has caught it, or one may before its next transition. It
  // is quick, and errs toward true.
  bool MayConcern(const NpcView& view) const;

  Assignment AssignmentOf(NpcIndex npc) const;
  void Assign(NpcIndex npc, const Assignment& assignment);

  // The raids that have caught an NPC, oldest first.
  std::vector<Serial> RaidsOf(NpcIndex npc) const;
  void MarkCaught(NpcIndex npc, Serial raid);
  void Forget(NpcIndex npc);

  // Marks the NPC as caught by each raid whose area it is in. Returns whether any had not caught it
  // yet.
  bool Catch(const NpcView& view);

  // When a raid will catch the NPC if it goes on as it is. Never, if it has already.
  GameTime CatchTime(const Raid& raid, const NpcView& view) const;

  // The strongest raid or order that applies, with no start yet, or else the timetable. An order
  // with a start applies once an NPC that is next free as `next_free` says has to leave for it.
  Assignment Strongest(const NpcView& view, const NextFree& next_free) const;

  // The same, with its start, for an NPC that a jump or a spawn puts straight on its spot.
  Assignment InForce(const NpcView& view) const;

  // When an assignment starts for an NPC that takes it up now, from where it stands.
  GameTime StartOf(const Assignment& assignment, const NpcView& view) const;

  // Whether an assignment is that of an order which names its start.
  bool HasStart(const Assignment& assignment) const {
    return assignment.driver == Driver::kOrder && orders_.at(assignment.serial)->start.has_value();
  }

  // When the NPC's assignment may next change without a command or an event of its own, such as
  // crossing a door.
  GameTime NextChange(const NpcView& view) const;

  // An order or a raid, in the form of the timetable entry that it replaces.
  Slot SlotOf(const Assignment& assignment, const NpcView& view) const;

 private:
  using OrderList = std::vector<std::shared_ptr<const Order>>;

  void Index(const std::shared_ptr<const Order>& order, const std::string& npc_id);
  std::optional<Assignment> RaidAssignment(const NpcView& view) const;
  GameDuration WalkTo(const Assignment& assignment, const NpcView& view,
                      const NextFree& next_free) const;
  GameTime LatestSetOff(const Order& order, const NpcView& view, const NextFree& next_free) const;

  absl::btree_map<Serial, std::shared_ptr<const Order>> orders_;
  absl::flat_hash_map<std::string, OrderList> orders_of_;  // By NPC id, strongest first.
  absl::flat_hash_map<uint32_t, int> ordered_seeds_;       // How many of those ids have each seed.
  absl::btree_set<std::pair<uint32_t, Serial>> named_seeds_;  // Of partners and leaders.
  absl::btree_map<Serial, Raid> raids_;
  RaidIndex raid_index_;
  absl::btree_set<std::pair<Serial, NpcIndex>> caught_;
  absl::btree_set<std::pair<NpcIndex, Serial>> caught_by_;  // The same pairs.
  absl::btree_set<std::pair<GameTime, Serial>> expiries_;
  // Of those that their timetables do not drive. A hash table of a million would stall as it grew.
  absl::btree_map<NpcIndex, Assignment> assignments_;
};

}  // namespace belfry::sim
