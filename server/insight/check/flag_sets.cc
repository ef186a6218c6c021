#include "insight/check/flag_sets.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/sorted_set.h"

namespace belfry::insight {
namespace {

using content::FlagIndex;

// A FlagSet as a sorted list, which is cheaper to make in hundreds.
using FlagList = std::vector<FlagIndex>;

// Limits the one-flag variations tried when there are too many flags for every combination.
constexpr size_t kMaxOneFlagVariations = 1024;

FlagList Toggled(FlagList flags, FlagIndex flag) {
  const auto place = std::ranges::lower_bound(flags, flag);
  place != flags.end() && *place == flag ? flags.erase(place) : flags.insert(place, flag);
  return flags;
}

std::vector<FlagList> EveryCombinationOf(const FlagSet& flags) {
  std::vector<FlagList> lists(1);
  for (const FlagIndex flag : flags) {
    for (size_t i = 0, count = lists.size(); i < count; ++i)
      lists.push_back(Toggled(lists[i], flag));
  }
  return lists;
}

// Each wanted set, and its one-flag variations.
std::vector<FlagList> VariationsOfWanted(const ScheduleInputs& inputs) {
  std::set<FlagList> lists = {{}};
  for (const FlagSet& wanted : inputs.wanted) lists.emplace(wanted.begin(), wanted.end());
  const size_t most = lists.size() + inputs.flags.size() + kMaxOneFlagVariations;
  for (const FlagList& wanted : std::vector(lists.begin(), lists.end())) {
    if (lists.size() >= most) break;
    for (const FlagIndex flag : inputs.flags) lists.insert(Toggled(wanted, flag));
  }
  return {lists.begin(), lists.end()};
}

// All that a timetable can tell of a set of flags: those that are not selectors, and the variants
// that the selectors allow, as far as one that nothing else can rule out.
class EffectOfFlags {
 public:
  explicit EffectOfFlags(const ScheduleInputs& inputs) : selectors_(inputs.selectors) {
    const auto selectors_in = [&](std::vector<FlagIndex> flags) {
      std::erase_if(flags, [&](FlagIndex flag) { return !selectors_.contains(flag); });
      return flags;
    };
    for (const auto& [when, routine] : *inputs.variants) {
      const content::Condition part{.flags = selectors_in(when.flags),
                                    .not_flags = selectors_in(when.not_flags)};
      variants_.emplace_back(part, part == when);
    }
  }

  std::pair<FlagList, FlagList> operator()(const FlagList& on) const {
    FlagList others;
    std::ranges::set_difference(on, selectors_, std::back_inserter(others));
    const auto is_on = [&](FlagIndex flag) { return std::ranges::binary_search(on, flag); };
    FlagList allowed;
    for (FlagIndex i = 0; i < variants_.size(); ++i) {
      const auto& [when, is_whole] = variants_[i];
      if (!std::ranges::all_of(when.flags, is_on) || std::ranges::any_of(when.not_flags, is_on))
        continue;
      allowed.push_back(i);
      if (is_whole) break;
    }
    return {others, allowed};
  }

 private:
  const FlagSet& selectors_;
  std::vector<std::pair<content::Condition, bool>> variants_;
};

// A wanted set stays, since it shows why a variant loses when its own flags hold.
void RemoveEquivalent(const ScheduleInputs& inputs, std::vector<FlagList>& lists) {
  if (inputs.selectors.empty()) return;
  std::ranges::sort(lists, [](const FlagList& a, const FlagList& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  absl::flat_hash_set<FlagList> wanted;
  for (const FlagSet& flags : inputs.wanted) wanted.emplace(flags.begin(), flags.end());
  const EffectOfFlags effect_of(inputs);
  absl::flat_hash_set<std::pair<FlagList, FlagList>> seen;
  for (FlagList& on : std::exchange(lists, {})) {
    if (seen.insert(effect_of(on)).second || wanted.contains(on)) lists.push_back(std::move(on));
  }
}

}  // namespace

FlagSet With(FlagSet flags, const std::vector<FlagIndex>& more) {
  flags.insert(more.begin(), more.end());
  return flags;
}

void ScheduleInputs::Add(const content::Condition& when) {
  flags.insert(when.flags.begin(), when.flags.end());
  flags.insert(when.not_flags.begin(), when.not_flags.end());
  days.insert(when.days.begin(), when.days.end());
  weekdays = weekdays || when.weekdays != 0;
}

void ScheduleInputs::AddWay(const content::Condition& when) {
  Add(content::Condition{.weekdays = when.weekdays, .days = when.days});
  if (!when.flags.empty()) for_ways.insert(With({}, when.flags));
  if (!when.not_flags.empty()) for_ways.insert({when.not_flags.front()});
}

void ScheduleInputs::Add(const ScheduleInputs& other) {
  for_ways.insert(other.for_ways.begin(), other.for_ways.end());
  for_chances.insert(other.for_chances.begin(), other.for_chances.end());
  flags.insert(other.flags.begin(), other.flags.end());
  wanted.insert(other.wanted.begin(), other.wanted.end());
  days.insert(other.days.begin(), other.days.end());
  weekdays = weekdays || other.weekdays;
}

bool ScheduleInputs::operator<(const ScheduleInputs& other) const {
  return std::tie(flags, wanted, for_ways, for_chances, days, weekdays, selectors, variants) <
         std::tie(other.flags, other.wanted, other.for_ways, other.for_chances, other.days,
                  other.weekdays, other.selectors, other.variants);
}

// Ways and chances can be many, so their flags are not combined with each other.
std::vector<FlagSet> FlagSetsFor(const ScheduleInputs& inputs) {
  std::vector<FlagSet> extras(1);
  std::ranges::copy(inputs.for_ways, std::back_inserter(extras));
  std::ranges::copy(inputs.for_chances | std::views::take(ScheduleInputs::kMaxChanceSets),
                    std::back_inserter(extras));
  std::vector<FlagList> lists =
      inputs.is_exhaustive() ? EveryCombinationOf(inputs.flags) : VariationsOfWanted(inputs);
  RemoveEquivalent(inputs, lists);
  std::vector<FlagSet> sets;
  for (const FlagList& without : lists) {
    for (const FlagSet& extra : extras)
      sets.emplace_back(extra).insert(without.begin(), without.end());
  }
  return base::SortedSet(std::move(sets));
}

}  // namespace belfry::insight
