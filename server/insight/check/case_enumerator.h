#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "insight/check/clock_flags.h"
#include "insight/check/draws.h"
#include "insight/check/flag_sets.h"
#include "insight/check/way_dependencies.h"
#include "sim/schedule/schedule_context.h"

namespace belfry::insight {

// An NPC, a time and the flags that reproduce a warning.
struct Example {
  sim::NpcIndex npc = 0;
  base::GameTime time;
  FlagSet flags_on;
  std::string draws;  // What it takes of chance, as "the chance at a.json:9 holds". May be empty.
};

// Enumerates the cases to check for each NPC or marker: every distinct kind of day, with every
// combination of flags that can affect it.
class CaseEnumerator {
 public:
  // The world of `context` is `written`, or what WithChancesAsFlags makes of it. This turns every
  // flag of `context` off, and leaves it so.
  CaseEnumerator(sim::ScheduleContext& context, const sim::World& written, std::stop_token stop);

  const sim::World& written() const { return written_; }
  bool IsChance(sim::FlagIndex flag) const { return flag >= written_.flags.size(); }
  bool HasOwnDraws(sim::NpcIndex npc) const;

  // If it was stopped while being made, it is incomplete, and InputsOf must not be called.
  bool is_stopped() const { return stop_.stop_requested(); }

  const sim::ScheduleContext& context() const { return context_; }
  const WayDependencies& ways() const { return ways_; }

  // The inputs of an NPC's own timetable, of its partners' and leaders', and of the ways that it
  // takes.
  ScheduleInputs InputsOf(sim::NpcIndex npc) const;

  // NPC or marker indices, grouped by the inputs that they depend on.
  using IndicesByInputs = std::map<ScheduleInputs, std::vector<uint32_t>>;
  // Calls `visit` for each index and day, with the flags set. The smallest flag sets come first.
  void Run(const IndicesByInputs& indices,
           absl::FunctionRef<void(uint32_t index, base::GameTime midnight)> visit);

  // These are about the current call of `visit`.
  const FlagSet& flags_on() const { return flags_on_; }
  const ScheduleInputs& inputs() const { return *inputs_; }
  const ClockFlags& clock_flags() const { return clock_flags_; }
  Example ExampleOf(sim::NpcIndex npc, base::GameTime time) const;

 private:
  ScheduleInputs InputsOfRoutines(const sim::Person& npc) const;
  ScheduleInputs OwnInputsOf(const sim::Person& npc) const;
  void AddVariants(const sim::Person& npc, ScheduleInputs& inputs) const;
  void AddWaysOf(const sim::Person& npc, ScheduleInputs& inputs) const;
  void AddDaysOfClockFlags(ScheduleInputs& inputs) const;
  void SeparateChances(ScheduleInputs& inputs) const;
  void SetFlags(const FlagSet& on);

  sim::ScheduleContext& context_;
  const sim::World& written_;
  PersonalDraws draws_;
  std::stop_token stop_;
  WayDependencies ways_;
  std::vector<ScheduleInputs> of_routines_;
  std::vector<std::set<sim::NpcIndex>> partners_of_routines_;
  std::vector<std::vector<const sim::Plan*>> following_of_routines_;
  FlagSet flags_on_;
  const ScheduleInputs* inputs_ = nullptr;
  ClockFlags clock_flags_;
};

}  // namespace belfry::insight
