#include "insight/check/case_enumerator.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <utility>

#include "content/model/leaders.h"
#include "insight/forecast/seat_contention.h"

namespace belfry::insight {
namespace {

// The schedule cache is emptied this often, or it would come to hold every day of every routine.
constexpr size_t kVisitsPerCache = 20'000;

ScheduleInputs InputsOfRoutine(const sim::World& world, const content::Routine& routine) {
  ScheduleInputs inputs;
  for (const content::Entry& entry : routine.entries) {
    inputs.Add(entry.when);
    for (const sim::Plan& plan : entry.plans) {
      inputs.Add(plan.when);
      const FlagSet wanted = With(With({}, entry.when->flags), plan.when->flags);
      for (const content::Place& place : plan.places) {
        const content::Condition open =
            place.marker ? world.markers[*place.marker].when : content::Condition();
        inputs.Add(open);
        inputs.wanted.insert(With(wanted, open.flags));
      }
    }
  }
  return inputs;
}

std::set<sim::NpcIndex> PartnersIn(const content::Routine& routine, const sim::Roster& roster) {
  std::set<sim::NpcIndex> partners;
  ForEachPlanOf(routine, [&](const sim::Plan& plan) {
    for (const std::string_view id : plan.act->with) {
      if (const std::optional<sim::NpcIndex> npc = roster.Find(id)) partners.insert(*npc);
    }
  });
  return partners;
}

// One day from each class of equivalent days. An entry can extend into the days beside its own, so
// those are part of the class.
std::vector<base::GameTime> DaysFor(const content::Calendar& calendar,
                                    const ScheduleInputs& inputs) {
  const int64_t year = std::ssize(calendar.seasons) * calendar.days_per_season;
  const int64_t cycle = inputs.weekdays ? std::lcm(year, std::ssize(calendar.weekdays)) : year;
  const auto kind_of = [&](base::GameTime midnight) {
    const auto [season, day, weekday, number] = calendar.DateOf(midnight);
    return std::tuple(season, inputs.days.contains(day) ? day : 0, inputs.weekdays ? weekday : 0);
  };
  absl::flat_hash_set<std::array<std::tuple<int, int, int>, 3>> seen;
  std::vector<base::GameTime> days;
  for (base::GameTime day; day < base::GameTime(cycle * base::kDay); day += base::kDay) {
    if (seen.insert({kind_of(day - base::kDay), kind_of(day), kind_of(day + base::kDay)}).second) {
      days.push_back(day);
    }
  }
  return days;
}

}  // namespace

CaseEnumerator::CaseEnumerator(sim::ScheduleContext& context, const sim::World& written,
                               std::stop_token stop)
    : context_(context),
      written_(written),
      draws_(written),
      stop_(std::move(stop)),
      ways_(context) {
  for (const content::Routine& routine : context.world().routines) {
    if (is_stopped()) return;
    of_routines_.push_back(InputsOfRoutine(context.world(), routine));
    partners_of_routines_.push_back(PartnersIn(routine, context.roster()));
    following_of_routines_.push_back(content::FollowingPlansOf(routine));
  }
  // The cases set these too, so the clock must not.
  for (const content::FlagSchedule& schedule : written.flag_schedules)
    flags_on_.insert(schedule.flag);
  SetFlags({});
}

bool CaseEnumerator::HasOwnDraws(sim::NpcIndex npc) const {
  const sim::Person& person = context_.roster()[npc];
  if (&written_ == &context_.world()) return draws_.Affect(person);
  return draws_.Affect(content::FindPerson(written_, person.id()).value_or(person));
}

Example CaseEnumerator::ExampleOf(sim::NpcIndex npc, base::GameTime time) const {
  Example example{npc, time};
  for (const sim::FlagIndex flag : flags_on_) {
    if (IsChance(flag)) {
      absl::StrAppend(&example.draws, example.draws.empty() ? "" : " and ",
                      context_.world().flags[flag]);
    } else {
      example.flags_on.insert(flag);
    }
  }
  return example;
}

ScheduleInputs CaseEnumerator::InputsOf(sim::NpcIndex npc) const {
  const sim::Roster& roster = context_.roster();
  ScheduleInputs inputs = InputsOfRoutines(roster[npc]);
  ForEachRoutineOf(roster[npc], [&](sim::RoutineIndex routine) {
    for (const sim::NpcIndex partner : partners_of_routines_[routine]) {
      inputs.Add(OwnInputsOf(roster[partner]));
    }
    for (const sim::Plan* plan : following_of_routines_[routine]) {
      if (const auto leader = context_.LeaderOf(npc, *plan->act))
        inputs.Add(OwnInputsOf(roster[*leader]));
    }
  });
  if (context_.has_closables()) AddWaysOf(roster[npc], inputs);
  const FlagSet named_elsewhere = inputs.flags;
  AddVariants(roster[npc], inputs);
  for (const sim::FlagIndex flag : inputs.flags) {
    const bool has_other_effects = named_elsewhere.contains(flag) || IsChance(flag) ||
                                   written_.ScheduleOf(flag) != nullptr ||
                                   context_.dependencies().OpensWays(flag);
    if (has_other_effects) continue;
    inputs.selectors.insert(flag);
    inputs.variants = &roster.TraitsOf(npc).variants;
  }
  AddDaysOfClockFlags(inputs);
  SeparateChances(inputs);
  return inputs;
}

void CaseEnumerator::Run(const IndicesByInputs& indices,
                         absl::FunctionRef<void(uint32_t, base::GameTime)> visit) {
  // Changing a flag clears the schedule cache, so the cases are grouped by flag set.
  std::map<std::pair<size_t, FlagSet>, std::vector<const IndicesByInputs::value_type*>> rounds;
  std::map<std::pair<std::set<int>, bool>, std::vector<base::GameTime>> days;
  for (const IndicesByInputs::value_type& group : indices) {
    if (is_stopped()) return;
    for (const FlagSet& flags : FlagSetsFor(group.first))
      rounds[{flags.size(), flags}].push_back(&group);
    std::vector<base::GameTime>& its_days = days[{group.first.days, group.first.weekdays}];
    if (its_days.empty()) its_days = DaysFor(context_.world().calendar, group.first);
  }
  size_t visits = 0;
  // Returns false once it has been stopped.
  const auto visit_group = [&](const auto& indices, base::GameTime midnight) {
    for (const uint32_t index : indices) {
      if (is_stopped()) return false;
      if (++visits % kVisitsPerCache == 0) context_.cache().Clear();
      visit(index, midnight);
    }
    return true;
  };
  for (const auto& [flags, groups] : rounds) {
    SetFlags(flags.second);
    for (const IndicesByInputs::value_type* group : groups) {
      inputs_ = &group->first;
      clock_flags_ = ClockFlags(written_, inputs_->flags, flags_on_);
      for (const base::GameTime midnight : days[{inputs_->days, inputs_->weekdays}]) {
        if (!visit_group(group->second, midnight)) return SetFlags({});
      }
    }
  }
  SetFlags({});
}

ScheduleInputs CaseEnumerator::InputsOfRoutines(const sim::Person& npc) const {
  ScheduleInputs inputs;
  ForEachRoutineOf(npc, [&](sim::RoutineIndex routine) { inputs.Add(of_routines_[routine]); });
  return inputs;
}

ScheduleInputs CaseEnumerator::OwnInputsOf(const sim::Person& npc) const {
  ScheduleInputs inputs = InputsOfRoutines(npc);
  AddVariants(npc, inputs);
  return inputs;
}

void CaseEnumerator::AddVariants(const sim::Person& npc, ScheduleInputs& inputs) const {
  for (const content::Variant& variant : npc.traits().variants) {
    inputs.Add(variant.when);
    for (const FlagSet& wanted : of_routines_[variant.routine].wanted) {
      inputs.wanted.insert(With(wanted, variant.when.flags));
    }
  }
}

// A place may lie behind several ways that each need a flag, so those are also tried together.
void CaseEnumerator::AddWaysOf(const sim::Person& npc, ScheduleInputs& inputs) const {
  FlagSet opening;
  for (const content::ClosableIndex way : ways_.WaysOf(npc)) {
    const content::Condition& when = context_.world().closables[way].when;
    inputs.AddWay(when);
    // The clock allows only some combinations, so each of its flags must be tried with the others.
    for (const sim::FlagIndex flag : With(With({}, when.flags), when.not_flags)) {
      if (IsChance(flag) || written_.ScheduleOf(flag) != nullptr) inputs.flags.insert(flag);
    }
    opening.insert(when.flags.begin(), when.flags.end());
  }
  if (!opening.empty()) inputs.for_ways.insert(std::move(opening));
}

void CaseEnumerator::AddDaysOfClockFlags(ScheduleInputs& inputs) const {
  for (const sim::FlagIndex flag : inputs.flags) {
    const content::FlagSchedule* schedule = written_.ScheduleOf(flag);
    if (schedule == nullptr) continue;
    inputs.days.insert(schedule->when.days.begin(), schedule->when.days.end());
    inputs.weekdays = inputs.weekdays || schedule->when.weekdays != 0;
  }
}

// Chances are tried each alone, as many as some line needs together, and all together.
void CaseEnumerator::SeparateChances(ScheduleInputs& inputs) const {
  const auto extract_chances = [&](FlagSet& flags) {
    const auto first = flags.lower_bound(written_.flags.size());
    FlagSet chances(first, flags.end());
    flags.erase(first, flags.end());
    return chances;
  };
  const FlagSet all = extract_chances(inputs.flags);
  if (all.empty()) return;
  inputs.for_chances.insert(all);
  for (const sim::FlagIndex flag : all) inputs.for_chances.insert({flag});
  for (FlagSet wanted : std::exchange(inputs.wanted, {})) {
    if (FlagSet chances = extract_chances(wanted); !chances.empty())
      inputs.for_chances.insert(std::move(chances));
    inputs.wanted.insert(std::move(wanted));
  }
}

void CaseEnumerator::SetFlags(const FlagSet& on) {
  std::vector<sim::FlagChange> changes;
  for (const sim::FlagIndex flag : std::exchange(flags_on_, on)) {
    if (!on.contains(flag)) changes.push_back({flag, false});
  }
  for (const sim::FlagIndex flag : on) changes.push_back({flag, true});
  context_.ChangeFlags(changes);
}

}  // namespace belfry::insight
