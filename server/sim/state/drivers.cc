#include "sim/state/drivers.h"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "base/sorted_set.h"

namespace belfry::sim {
namespace {

std::pair<int32_t, Serial> StrengthOf(const std::shared_ptr<const Order>& order) {
  return {order->priority, order->serial};
}

void ForEachNamedSeed(const Order& order, absl::FunctionRef<void(uint32_t)> visit) {
  for (const Plan& plan : order.plans) {
    for (const std::string_view id : plan.act->with) visit(content::SeedOf(id));
    if (!plan.act->leader.empty()) visit(content::SeedOf(*plan.act->leader));
  }
}

}  // namespace

NextFree NextFreeOf(const NpcView& view) {
  const Npc& npc = view.npc;
  if (!npc.has_walk()) return {{}, npc.place, view.origin()};
  return {npc.moving() ? npc.arrival - view.now : npc.walk_left, npc.goal, npc.OriginAtGoal()};
}

Planner PlannerOf(const NpcView& view, const Task& task, GameTime time) {
  const Planner planner(view.context, view.index);
  return view.context.has_closables() ? planner.From(NextFreeOf(view).origin, task, time) : planner;
}

Timetable TimetableOf(const NpcView& view) {
  if (!view.context.has_closables()) return {view.context, view.index};
  return {view.context, view.index, NextFreeOf(view).origin};
}

void Drivers::Add(Order order) {
  const auto added = std::make_shared<const Order>(std::move(order));
  orders_[added->serial] = added;
  if (added->until != kNever) expiries_.emplace(added->until, added->serial);
  for (const std::string& id : added->npc_ids) Index(added, id);
}

void Drivers::Index(const std::shared_ptr<const Order>& order, const std::string& npc_id) {
  OrderList& list = orders_of_[npc_id];
  if (list.empty()) ++ordered_seeds_[content::SeedOf(npc_id)];
  list.insert(std::ranges::upper_bound(list, StrengthOf(order), std::greater(), StrengthOf), order);
  ForEachNamedSeed(*order, [&](uint32_t seed) { named_seeds_.emplace(seed, order->serial); });
}

void Drivers::Add(Raid raid) {
  const Serial serial = raid.serial;
  if (Has(serial)) {
    expiries_.erase({EndOf(serial), serial});
    raid_index_.Remove(raids_.at(serial));
  }
  expiries_.emplace(raid.until, serial);
  raid_index_.Add(raid);
  raids_[serial] = std::move(raid);
}

std::vector<NpcIndex> Drivers::NpcsOf(Serial serial, const Roster& roster) const {
  std::vector<NpcIndex> npcs;
  std::ranges::copy(base::PairedWith(caught_, serial), std::back_inserter(npcs));
  if (!orders_.contains(serial)) return npcs;
  for (const std::string& id : orders_.at(serial)->npc_ids) {
    if (const std::optional<NpcIndex> npc = roster.Find(id)) npcs.push_back(*npc);
  }
  std::ranges::sort(npcs);
  return npcs;
}

size_t Drivers::CountNpcsOf(Serial serial) const {
  if (orders_.contains(serial)) return orders_.at(serial)->npc_ids.size();
  return std::ranges::distance(base::PairedWith(caught_, serial));
}

std::vector<NpcIndex> Drivers::Remove(Serial serial, const Roster& roster,
                                      absl::FunctionRef<void()> pause) {
  std::vector<NpcIndex> npcs = NpcsOf(serial, roster);
  expiries_.erase({EndOf(serial), serial});
  if (const auto raid = raids_.extract(serial)) {
    raid_index_.Remove(raid.mapped());
    for (const NpcIndex npc : npcs) {
      caught_.erase({serial, npc});
      caught_by_.erase({npc, serial});
      pause();
    }
    return npcs;
  }
  const std::shared_ptr<const Order> order = orders_.extract(serial).mapped();
  ForEachNamedSeed(*order, [&](uint32_t seed) { named_seeds_.erase({seed, serial}); });
  for (const std::string& id : order->npc_ids) {
    const auto list = orders_of_.find(id);
    if (list == orders_of_.end() || std::erase(list->second, order) == 0) continue;
    if (!list->second.empty()) continue;
    orders_of_.erase(list);
    if (--ordered_seeds_.at(content::SeedOf(id)) == 0) ordered_seeds_.erase(content::SeedOf(id));
  }
  return npcs;
}

void Drivers::Replace(const Directions& directions) {
  orders_of_.clear();
  ordered_seeds_.clear();
  named_seeds_.clear();
  for (const Order& order : directions.orders) Add(order);
  for (const Raid& raid : directions.raids) Add(raid);
}

Drivers Drivers::Subset(const Roster& roster, std::span<const NpcIndex> npcs) const {
  Drivers subset;
  for (const auto& [serial, raid] : raids_) subset.Add(raid);
  for (NpcIndex index = 0; index < npcs.size(); ++index) {
    subset.CopyOrdersOf(roster[npcs[index]], *this);
    for (const Serial raid : RaidsOf(npcs[index])) subset.MarkCaught(index, raid);
    subset.Assign(index, AssignmentOf(npcs[index]));
  }
  return subset;
}

void Drivers::CopyOrdersOf(const Person& npc, const Drivers& whole) {
  for (const auto& order : whole.OrdersOf(npc)) {
    orders_[order->serial] = order;
    Index(order, npc.id());
    if (order->until != kNever) expiries_.emplace(order->until, order->serial);
  }
}

Drivers Drivers::Pinned(const Roster& roster) const {
  Drivers pinned;
  pinned.assignments_ = assignments_;
  for (const auto& [npc, assignment] : assignments_) {
    const Serial serial = assignment.serial;
    if (assignment.driver == Driver::kOrder) {
      pinned.Index(pinned.orders_[serial] = orders_.at(serial), roster.IdOf(npc));
    } else if (assignment.driver == Driver::kRaid) {
      const auto [raid, is_new] = pinned.raids_.try_emplace(serial, raids_.at(serial));
      if (is_new) raid->second.area = nav::NamedNpcs();
      pinned.MarkCaught(npc, serial);
    }
  }
  return pinned;
}

const std::string& Drivers::IdOf(Serial serial) const {
  return orders_.contains(serial) ? orders_.at(serial)->id : raids_.at(serial).id;
}

GameTime Drivers::EndOf(Serial serial) const {
  return orders_.contains(serial) ? orders_.at(serial)->until : raids_.at(serial).until;
}

std::optional<std::pair<GameTime, Serial>> Drivers::FirstExpiry() const {
  if (expiries_.empty()) return std::nullopt;
  return *expiries_.begin();
}

bool Drivers::Drives(const Assignment& assignment, const std::string& npc_id) const {
  if (assignment.driver == Driver::kRaid) return raids_.contains(assignment.serial);
  const auto order = orders_.find(assignment.serial);
  return assignment.driver == Driver::kOrder && order != orders_.end() &&
         std::ranges::binary_search(order->second->npc_ids, npc_id);
}

size_t Drivers::CountNpcsExpiringBy(GameTime time) const {
  size_t count = 0;
  for (const auto& [expiry, serial] : expiries_) {
    if (expiry > time) break;
    count += CountNpcsOf(serial);
  }
  return count;
}

void Drivers::AddOrdersNaming(uint32_t seed, std::vector<Serial>& orders) const {
  std::ranges::copy(base::PairedWith(named_seeds_, seed), std::back_inserter(orders));
}

bool Drivers::MayConcern(const NpcView& view) const {
  if (ordered_seeds_.contains(view.person().seed())) return true;
  return !raids_.empty() &&
         (!raid_index_.Near(view).empty() || !base::PairedWith(caught_by_, view.index).empty());
}

Assignment Drivers::AssignmentOf(NpcIndex npc) const {
  const auto found = assignments_.find(npc);
  return found == assignments_.end() ? Assignment() : found->second;
}

void Drivers::Assign(NpcIndex npc, const Assignment& assignment) {
  if (assignment.driver == Driver::kTimetable) {
    assignments_.erase(npc);
  } else {
    assignments_[npc] = assignment;
  }
}

std::vector<Serial> Drivers::RaidsOf(NpcIndex npc) const {
  std::vector<Serial> raids;
  std::ranges::copy(base::PairedWith(caught_by_, npc), std::back_inserter(raids));
  return raids;
}

void Drivers::MarkCaught(NpcIndex npc, Serial raid) {
  if (!raids_.contains(raid)) return;
  caught_.emplace(raid, npc);
  caught_by_.emplace(npc, raid);
}

void Drivers::Forget(NpcIndex npc) {
  assignments_.erase(npc);
  for (const Serial raid : RaidsOf(npc)) {
    caught_.erase({raid, npc});
    caught_by_.erase({npc, raid});
  }
}

bool Drivers::Catch(const NpcView& view) {
  const size_t before = caught_.size();
  for (const Serial raid : raid_index_.Near(view)) {
    if (CatchTime(raids_.at(raid), view) == view.now) MarkCaught(view.index, raid);
  }
  return caught_.size() > before;
}

Assignment Drivers::Strongest(const NpcView& view, const NextFree& next_free) const {
  if (const std::optional<Assignment> raid = RaidAssignment(view)) return *raid;
  const Serial present = AssignmentOf(view.index).serial;
  for (const auto& order : OrdersOf(view.person())) {
    if (order->serial == present || LatestSetOff(*order, view, next_free) <= view.now) {
      return {Driver::kOrder, order->serial};
    }
  }
  return {};
}

Assignment Drivers::InForce(const NpcView& view) const {
  if (const std::optional<Assignment> raid = RaidAssignment(view)) return *raid;
  for (const auto& order : OrdersOf(view.person())) {
    const GameTime start = order->start.value_or(view.now);
    if (start <= view.now) return {Driver::kOrder, order->serial, start};
  }
  return {};
}

GameTime Drivers::StartOf(const Assignment& assignment, const NpcView& view) const {
  if (assignment.driver != Driver::kOrder) return view.now;
  const Order& order = *orders_.at(assignment.serial);
  const GameTime start = order.start.value_or(view.now);
  GameDuration walk = WalkTo({assignment.driver, assignment.serial, start}, view, NextFreeOf(view));
  if (order.hurry)
    walk = nav::ShareRoundedUp(walk, 1000, view.context.world().tuning.hurry_permille);
  return std::max(start, view.now + walk);
}

GameTime Drivers::NextChange(const NpcView& view) const {
  const Assignment assignment = AssignmentOf(view.index);
  GameTime next = kNever;
  for (const Serial raid : raid_index_.Near(view)) {
    next = std::min(next, CatchTime(raids_.at(raid), view));
  }
  if (assignment.driver == Driver::kGame || assignment.driver == Driver::kRaid ||
      view.npc.moving()) {
    return next;
  }
  for (const auto& order : OrdersOf(view.person())) {
    if (order->serial == assignment.serial) break;
    next = std::min(next, LatestSetOff(*order, view, NextFreeOf(view)));
  }
  return next;
}

Slot Drivers::SlotOf(const Assignment& assignment, const NpcView& view) const {
  const World& world = view.context.world();
  const Timetable timetable(view.context, view.index);
  const Order* order =
      assignment.driver == Driver::kOrder ? orders_.at(assignment.serial).get() : nullptr;
  Slot slot;
  Task& task = slot.task;
  task.start = assignment.start;
  task.date = world.calendar.DateOf(order ? order->start.value_or(order->given) : assignment.start);
  task.routine = timetable.agenda().RoutineOn(task.date);
  if (order != nullptr) {
    task.plans = order->plans;
    task.same_order = order->npc_ids;
    if (order->hurry) slot.hurry_after = order->start.value_or(kLongAgo);
  } else {
    if (world.routines[task.routine].habits->defends)
      task.plans = raids_.at(assignment.serial).defence;
    slot.hurry_after = kLongAgo;
  }
  slot.may_follow = MayFollow(task);
  slot.first_choice = timetable.planner().ChooseWithSeatsFree(task);
  return slot;
}

std::span<const std::shared_ptr<const Order>> Drivers::OrdersOf(const Person& npc) const {
  if (!ordered_seeds_.contains(npc.seed())) return {};
  const auto found = orders_of_.find(npc.id());
  if (found == orders_of_.end()) return {};
  return found->second;
}

std::optional<Assignment> Drivers::RaidAssignment(const NpcView& view) const {
  const std::vector<Serial> raids = RaidsOf(view.index);
  if (raids.empty()) return std::nullopt;
  return Assignment{Driver::kRaid, raids.back(), view.now};
}

GameTime Drivers::CatchTime(const Raid& raid, const NpcView& view) const {
  const Npc& npc = view.npc;
  if (npc.driver == Driver::kGame || npc.away() || caught_.contains({raid.serial, view.index}))
    return kNever;
  if (nav::Includes(raid.area, view.person(), view.position())) return view.now;
  return npc.moving() ? view.walk().FirstTimeIn(raid.area, view.now) : kNever;
}

GameDuration Drivers::WalkTo(const Assignment& assignment, const NpcView& view,
                             const NextFree& next_free) const {
  const Slot slot = SlotOf(assignment, view);
  const Planner planner =
      Planner(view.context, view.index).From(next_free.origin, slot.task, view.now);
  const Spot spot = FirstChoiceFor(planner, slot).stop.spot;
  return planner.TripTo(spot, next_free.place, next_free.origin, view.context.ClosureAt(view.now))
      .time;
}

// The last moment at which the NPC could still be on time for an order. It keeps a walk that leaves
// it just enough time.
GameTime Drivers::LatestSetOff(const Order& order, const NpcView& view,
                               const NextFree& next_free) const {
  if (!order.start) return kLongAgo;
  const Assignment assignment{Driver::kOrder, order.serial, *order.start};
  const GameTime set_off = *order.start - WalkTo(assignment, view, next_free);
  return next_free.busy == GameDuration(0) ? set_off : set_off - next_free.busy + GameDuration(1);
}

}  // namespace belfry::sim
