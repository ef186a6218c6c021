#include "codec/problems/direction_problems.h"

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "codec/decode_directions.h"
#include "codec/problems/problem_list.h"
#include "codec/problems/why_not.h"
#include "sim/behaviour/company/leader_lookup.h"

namespace belfry::codec {
namespace {

constexpr size_t kMostPlansExplained = 3;

// The planner's last resort, going home, is not among a task's plans.
bool IsPlanOf(const sim::Task& task, const sim::Choice& choice) {
  return std::ranges::any_of(task.plans,
                             [&](const sim::Plan& plan) { return &plan == choice.plan; });
}

std::string WhyNoPlan(const sim::Planner& planner, const sim::Task& task,
                      absl::FunctionRef<sim::Obstacle(const sim::Plan&)> obstacle_to) {
  const sim::ScheduleContext& context = planner.context();
  std::vector<std::string> reasons;
  for (const sim::Plan& plan : task.plans.first(std::min(task.plans.size(), kMostPlansExplained))) {
    std::string why = WhyNot(planner, plan, task, obstacle_to(plan));
    if (why.empty()) why = WhyPassedOver(planner, plan, task);
    reasons.push_back(task.plans.size() == 1 ? why : InWords(context.world(), plan) + ": " + why);
  }
  if (reasons.size() < task.plans.size()) reasons.emplace_back("its other plans fail too");
  return absl::StrJoin(reasons, "; ");
}

// With any leaders where their timetables have them.
std::string WhyNoPlan(const sim::Planner& planner, const sim::Task& task) {
  return WhyNoPlan(planner, task,
                   [&](const sim::Plan& plan) { return planner.ObstacleTo(plan, task); });
}

// A new driver ends any walk, so the NPC decides from where it is.
sim::Planner PlannerAtPosition(const sim::Simulation& simulation, sim::NpcIndex npc,
                               const sim::Task& task) {
  const sim::Planner planner(simulation.context(), npc);
  if (simulation.state().closure() == sim::kAllOpen) return planner;
  return planner.From(simulation.ViewOf(npc).PresentOrigin(), task, simulation.now());
}

// An NPC with no plan goes home, if it has a way there.
ProblemList::Turn TurnOf(const sim::Planner& planner, const sim::Task& task) {
  const sim::MarkerIndex home = planner.HomeUnder(task.routine);
  const bool goes_home = planner.CanReach({home, planner.context().world().markers[home].at}, task);
  return goes_home ? ProblemList::Turn::kAtStart : ProblemList::Turn::kStranded;
}

// Judges one order for each of its NPCs. They must be given in order of id, as they ask for seats.
class OrderJudge {
 public:
  // `owner` has the order, which the simulation may not have yet.
  OrderJudge(const sim::Simulation& simulation, const sim::Drivers& owner, sim::Serial serial,
             std::optional<sim::Serial> replaced)
      : simulation_(simulation),
        owner_(owner),
        order_(*owner.orders().at(serial)),
        replaced_(replaced),
        start_(std::max(order_.start.value_or(simulation.now()), simulation.now())) {}

  void Judge(const std::string& id, ProblemList& problems) {
    const std::optional<sim::NpcIndex> npc = simulation_.roster().Find(id);
    if (!npc) return AddMissing(id, problems);
    if (!std::ranges::binary_search(order_.npc_ids, id)) {
      return problems.Add(v1::PROBLEM_KIND_DORMANT, "there is no way to any of its places", id);
    }
    if (const std::optional<Delay> delay = DelayOf(*npc)) {
      problems.Add(v1::PROBLEM_KIND_OUTRANKED, delay->reason, id, delay->turn);
      return JudgePlansOfOutranked(*npc, id, delay->start, problems);
    }
    JudgePlans(*npc, id, problems);
  }

 private:
  using Turn = ProblemList::Turn;

  // How stronger drivers keep an NPC from the order when that starts.
  struct Delay {
    std::string reason;
    Turn turn;
    base::GameTime start;  // When the order takes over, if that is known, or else its own start.
  };

  void AddMissing(const std::string& id, ProblemList& problems) const {
    const std::optional<base::GameTime> back = simulation_.ReturnOf(id);
    if (!back) return problems.Add(v1::PROBLEM_KIND_NO_NPC, "there is no such NPC", id);
    if (*back <= start_) return;
    problems.Add(v1::PROBLEM_KIND_NO_NPC, "it is removed until " + base::FormatTime(*back), id,
                 *back < order_.until ? Turn::kLater : Turn::kNever);
  }

  void JudgePlans(sim::NpcIndex npc, const std::string& id, ProblemList& problems) {
    const sim::Slot slot = owner_.SlotOf(AssignmentOf(npc), simulation_.ViewOf(npc));
    const sim::Task& task = slot.task;
    const sim::Planner planner = PlannerFor(npc, task);
    sim::LeaderLookup leaders(simulation_.state(), planner, task,
                              Drives(npc) ? simulation_.now() : start_, sim::EntryLookup::kDue);
    const auto find_leader = [&](sim::NpcIndex leader, const sim::Plan& plan) {
      return leaders.Find(leader, plan);
    };
    const auto find_seat = [&](sim::MarkerIndex marker, sim::Mode mode) {
      return TakeSeat(npc, {simulation_.world(), marker, mode, task.start});
    };
    if (IsPlanOf(task, planner.Choose(task, find_seat, find_leader))) return;
    const auto obstacle_to = [&](const sim::Plan& plan) {
      return planner.ObstacleTo(plan, task, find_leader);
    };
    problems.Add(v1::PROBLEM_KIND_NO_PLAN, WhyNoPlan(planner, task, obstacle_to), id,
                 TurnOf(planner, task));
  }

  // It takes no seat from the order's other NPCs, and any may be free by the time that it comes.
  void JudgePlansOfOutranked(sim::NpcIndex npc, const std::string& id, base::GameTime start,
                             ProblemList& problems) const {
    const sim::Slot slot =
        owner_.SlotOf({sim::Driver::kOrder, order_.serial, start}, simulation_.ViewOf(npc));
    if (IsPlanOf(slot.task, slot.first_choice)) return;
    problems.Add(v1::PROBLEM_KIND_NO_PLAN,
                 WhyNoPlan(sim::Planner(simulation_.context(), npc), slot.task), id, Turn::kLater);
  }

  bool HasStarted() const { return start_ == simulation_.now(); }

  // Where an NPC will be at a later start is not known, so that is judged from its home.
  sim::Planner PlannerFor(sim::NpcIndex npc, const sim::Task& task) const {
    if (!HasStarted() && !Drives(npc)) return {simulation_.context(), npc};
    return PlannerAtPosition(simulation_, npc, task);
  }

  bool Drives(sim::NpcIndex npc) const {
    return simulation_.drivers().AssignmentOf(npc).serial == order_.serial;
  }

  // Only a `with` depends on when the NPC gets there, which takes a route to find.
  sim::Assignment AssignmentOf(sim::NpcIndex npc) const {
    if (Drives(npc)) return simulation_.drivers().AssignmentOf(npc);
    sim::Assignment assignment{sim::Driver::kOrder, order_.serial, start_};
    const auto has_with = [](const sim::Plan& plan) { return !plan.act->with.empty(); };
    if (std::ranges::any_of(order_.plans, has_with))
      assignment.start = owner_.StartOf(assignment, simulation_.ViewOf(npc));
    return assignment;
  }

  std::optional<Delay> DelayOf(sim::NpcIndex npc) const {
    if (Drives(npc)) return std::nullopt;
    const sim::Drivers& drivers = simulation_.drivers();
    const std::optional<sim::Serial> last = LastStrongerDriverOf(npc);
    const base::GameTime end = last ? drivers.EndOf(*last) : start_;
    if (last && order_.until != base::kNever && end >= order_.until) {
      return Delay{absl::StrCat(ComesFirst(*last), ", and this order expires at ",
                                base::FormatTime(order_.until)),
                   Turn::kNever, start_};
    }
    if (drivers.AssignmentOf(npc).driver == sim::Driver::kGame && HasStarted())
      return Delay{"the game has control", Turn::kLater, start_};
    if (!last) return std::nullopt;
    return Delay{ComesFirst(*last), Turn::kLater, end == base::kNever ? start_ : end};
  }

  // Of the raids and stronger orders that drive the NPC without a gap from the order's start, the
  // one that ends last.
  std::optional<sim::Serial> LastStrongerDriverOf(sim::NpcIndex npc) const {
    const sim::Drivers& drivers = simulation_.drivers();
    std::vector<std::pair<base::GameTime, sim::Serial>> by_start;
    for (const sim::Serial raid : drivers.RaidsOf(npc)) by_start.emplace_back(start_, raid);
    for (const auto& other : drivers.OrdersOf(simulation_.roster()[npc])) {
      if (std::pair(other->priority, other->serial) <= std::pair(order_.priority, order_.serial))
        break;
      if (other->serial == replaced_) continue;
      const bool drives = other->serial == drivers.AssignmentOf(npc).serial;
      by_start.emplace_back(drives ? start_ : other->start.value_or(start_), other->serial);
    }
    std::ranges::sort(by_start);
    std::optional<sim::Serial> last;
    base::GameTime end = start_;
    for (const auto& [start, serial] : by_start) {
      if (start > end || end >= order_.until) break;
      if (drivers.EndOf(serial) <= end) continue;
      last = serial;
      end = drivers.EndOf(serial);
    }
    return last;
  }

  std::string ComesFirst(sim::Serial serial) const {
    const sim::Drivers& drivers = simulation_.drivers();
    const base::GameTime end = drivers.EndOf(serial);
    return absl::StrCat(drivers.raids().contains(serial) ? "the raid " : "the order ",
                        base::Quoted(drivers.IdOf(serial)), " comes first until ",
                        end == base::kNever ? "it is cancelled" : base::FormatTime(end));
  }

  // The seat that the NPC gets, given those that the NPCs before it have taken.
  std::optional<sim::SeatIndex> TakeSeat(sim::NpcIndex npc, const sim::SeatWish& wish) {
    const sim::Seats& seats = simulation_.seats();
    const std::optional<sim::SeatIndex> held = seats.HeldFor(npc, wish);
    if (held && (HasStarted() || Drives(npc))) return held;
    if (Drives(npc) && seats.IsDecided(npc, wish)) return std::nullopt;
    std::vector<sim::SeatIndex>& free = FreeSeatsAt(wish.marker);
    const auto found = std::ranges::find_if(free, [&](sim::SeatIndex seat) {
      return wish.world.markers[wish.marker].seats[seat].IsFor(wish.mode);
    });
    if (found == free.end()) return std::nullopt;
    const sim::SeatIndex seat = *found;
    free.erase(found);
    return seat;
  }

  std::vector<sim::SeatIndex>& FreeSeatsAt(sim::MarkerIndex marker) {
    const auto [entry, is_new] = free_seats_.try_emplace(marker);
    std::vector<sim::SeatIndex>& free = entry->second;
    if (!is_new) return free;
    free.resize(simulation_.world().markers[marker].seats.size());
    std::iota(free.begin(), free.end(), 0);
    for (const sim::NpcIndex holder : simulation_.seats().HoldersAt(marker)) {
      if (KeepsSeat(holder)) std::erase(free, simulation_.seats().NumberOf(holder));
    }
    return free;
  }

  // Whoever has a seat now may have left it by a later start, and so does one that the replaced
  // order lets go.
  bool KeepsSeat(sim::NpcIndex holder) const {
    if (!HasStarted()) return Drives(holder);
    return simulation_.drivers().AssignmentOf(holder).serial != replaced_ ||
           std::ranges::binary_search(order_.npc_ids, simulation_.roster().IdOf(holder));
  }

  const sim::Simulation& simulation_;
  const sim::Drivers& owner_;
  const sim::Order& order_;
  std::optional<sim::Serial> replaced_;
  base::GameTime start_;  // The order's, or now if that is later.
  absl::flat_hash_map<sim::MarkerIndex, std::vector<sim::SeatIndex>> free_seats_;
};

}  // namespace

void FindProblemsOfNew(const sim::Simulation& simulation, const sim::Order& order,
                       std::optional<sim::Serial> replaced, v1::Order& out) {
  sim::Drivers proposed;
  proposed.Add(order);
  OrderJudge judge(simulation, proposed, order.serial, replaced);
  ProblemList problems("carry out the order");
  for (const std::string& id : order.npc_ids) judge.Judge(id, problems);
  *out.mutable_problems() = std::move(problems).Finish();
}

void FindProblemsOfNew(const sim::Simulation& simulation, const sim::Raid& raid,
                       std::span<const sim::NpcIndex> candidates, absl::FunctionRef<void()> pause,
                       v1::Raid& out) {
  if (raid.defence.empty()) return;
  const sim::Drivers& drivers = simulation.drivers();
  const content::Date today = simulation.world().calendar.DateOf(simulation.now());
  ProblemList problems("reach the rally");
  for (const sim::NpcIndex npc : candidates) {
    pause();
    const sim::RoutineIndex routine = sim::Agenda(simulation.context(), npc).RoutineOn(today);
    if (!simulation.world().routines[routine].habits->defends) continue;
    const sim::Task task{
        .plans = raid.defence, .routine = routine, .date = today, .start = simulation.now()};
    const sim::Planner planner = PlannerAtPosition(simulation, npc, task);
    if (planner.ObstacleTo(raid.defence.front(), task) == sim::Obstacle::kNone) continue;
    const bool is_caught = drivers.AssignmentOf(npc).serial == raid.serial ||
                           drivers.CatchTime(raid, simulation.ViewOf(npc)) < raid.until;
    if (!is_caught) continue;
    problems.Add(v1::PROBLEM_KIND_NO_PLAN, WhyNoPlan(planner, task), simulation.roster().IdOf(npc),
                 TurnOf(planner, task));
  }
  *out.mutable_problems() = std::move(problems).Finish();
}

void FindProblems(const sim::Simulation& simulation, sim::Serial serial, v1::Order& out) {
  RequestReader read(simulation.world());
  const sim::Order stored = ReadOrder(read, out);
  ProblemList problems("carry out the order");
  if (read.ok()) {
    OrderJudge judge(simulation, simulation.drivers(), serial, std::nullopt);
    for (const std::string& id : stored.npc_ids) judge.Judge(id, problems);
  } else {
    const std::string reason = WhyDormant(read.status());
    for (const std::string& id : out.npc_ids()) problems.Add(v1::PROBLEM_KIND_DORMANT, reason, id);
  }
  *out.mutable_problems() = std::move(problems).Finish();
}

void FindProblems(const sim::World& world, v1::Raid& out) {
  const auto add = [&](const RequestReader& read, const char* outcome) {
    if (read.ok()) return;
    v1::DirectionProblem& problem = *out.add_problems();
    problem.set_kind(v1::PROBLEM_KIND_DORMANT);
    problem.set_reason(WhyDormant(read.status()));
    problem.set_message(absl::StrCat(outcome, ": ", problem.reason()));
  };
  RequestReader read_area(world);
  ReadRaidArea(read_area, out);
  add(read_area, "The raid catches nobody");
  RequestReader read_rally(world);
  ReadDefence(read_rally, out);
  add(read_rally, "The raid has no rally, so defenders go home");
}

}  // namespace belfry::codec
