#pragma once

#include <set>
#include <vector>

#include "content/model/world.h"

namespace belfry::insight {

using FlagSet = std::set<content::FlagIndex>;

FlagSet With(FlagSet flags, const std::vector<content::FlagIndex>& more);

// The flags and calendar fields on which some NPCs' timetables depend.
struct ScheduleInputs {
  // With no more flags than this, every combination is tried.
  static constexpr size_t kMaxExhaustiveFlags = 8;
  static constexpr size_t kMaxChanceSets = 64;

  FlagSet flags;
  std::set<FlagSet> wanted;    // What must be on for some variant, entry or plan to win.
  std::set<FlagSet> for_ways;  // What opens or closes one of their ways. Each is tried by itself.
  std::set<FlagSet> for_chances;  // The same, of the flags that stand for chances.
  std::set<int> days;             // Of the season.
  bool weekdays = false;

  // Those of `flags` that do nothing but choose among `variants`, as a quest's flag does. Adding
  // other inputs does not carry them over.
  FlagSet selectors;
  const std::vector<content::Variant>* variants = nullptr;

  bool is_exhaustive() const { return flags.size() <= kMaxExhaustiveFlags; }
  bool tries_every_chance() const { return for_chances.size() <= kMaxChanceSets; }
  void Add(const content::Condition& when);
  void AddWay(const content::Condition& when);
  void Add(const ScheduleInputs& other);

  bool operator<(const ScheduleInputs& other) const;
};

// The sets of flags to try, in no order. Of those that can only lead to the same timetable, it has
// the smallest.
std::vector<FlagSet> FlagSetsFor(const ScheduleInputs& inputs);

}  // namespace belfry::insight
