#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <set>
#include <stop_token>
#include <vector>

#include "insight/check/way_dependencies.h"
#include "sim/schedule/schedule_context.h"

namespace belfry::insight {

using FlagSet = std::set<sim::FlagIndex>;

// The flags and calendar fields on which some NPCs' timetables depend.
struct ScheduleInputs {
  // With no more flags than this, every combination is tried.
  static constexpr size_t kMaxExhaustiveFlags = 8;

  FlagSet flags;
  std::set<FlagSet> wanted;    // What must be on for some variant, entry or plan to win.
  std::set<FlagSet> for_ways;  // What opens or closes one of their ways. Each is tried by itself.
  std::set<int> days;          // Of the season.
  bool weekdays = false;

  bool is_exhaustive() const { return flags.size() <= kMaxExhaustiveFlags; }
  void Add(const content::Condition& when);
  void AddWay(const content::Condition& when);
  void Add(const ScheduleInputs& other);

  bool operator<(const ScheduleInputs& other) const;
};

// Enumerates the cases to check for each NPC or marker: every distinct kind of day, with every
// combination of flags that can affect it.
class CaseEnumerator {
 public:
  // Every flag of `context` is off, and is left so.
  CaseEnumerator(sim::ScheduleContext& context, std::stop_token stop);

  const sim::ScheduleContext& context() const { return context_; }
  const WayDependencies& ways() const { return ways_; }

  // The inputs of an NPC's own timetable, of its partners', and of the ways that it takes.
  ScheduleInputs InputsOf(sim::NpcIndex npc) const;

  // NPC or marker indices, grouped by the inputs that they depend on.
  using IndicesByInputs = std::map<ScheduleInputs, std::vector<uint32_t>>;
  // Calls `visit` for each index and day, with the flags set. The smallest flag sets come first.
  void Run(const IndicesByInputs& indices,
           absl::FunctionRef<void(uint32_t index, base::GameTime midnight)> visit);

  // The flags that are on during the current call of `visit`.
  const FlagSet& flags_on() const { return flags_on_; }

 private:
  ScheduleInputs OwnInputsOf(const sim::Person& npc) const;
  void AddWaysOf(const sim::Person& npc, ScheduleInputs& inputs) const;
  void SetFlags(const FlagSet& on);

  sim::ScheduleContext& context_;
  std::stop_token stop_;
  WayDependencies ways_;
  std::vector<ScheduleInputs> of_routines_;
  std::vector<std::set<sim::NpcIndex>> partners_of_routines_;
  FlagSet flags_on_;
};

}  // namespace belfry::insight
