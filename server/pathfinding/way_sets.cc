#include "pathfinding/way_sets.h"

#include <algorithm>
#include <iterator>

#include "base/sorted_set.h"

namespace belfry::pathfinding {

WaySet WaySets::Intern(std::vector<WayIndex> ways) {
  const auto [found, is_new] =
      indices_.try_emplace(base::SortedSet(std::move(ways)), static_cast<WaySet>(sets_.size()));
  if (is_new) sets_.push_back(found->first);
  return found->second;
}

WaySet WaySets::Union(WaySet a, WaySet b) {
  if (a == b || b == WaySet::kEmpty) return a;
  if (a == WaySet::kEmpty) return b;
  const auto [found, is_new] = unions_.try_emplace({a, b});
  if (is_new) {
    std::vector<WayIndex> both((*this)[a].begin(), (*this)[a].end());
    both.insert(both.end(), (*this)[b].begin(), (*this)[b].end());
    found->second = Intern(std::move(both));
  }
  return found->second;
}

WaySet WaySets::Difference(WaySet many, WaySet few) {
  if (!Intersect(few, many)) return many;
  std::vector<WayIndex> rest;
  std::ranges::set_difference((*this)[many], (*this)[few], std::back_inserter(rest));
  return Intern(std::move(rest));
}

bool WaySets::Intersect(WaySet few, WaySet many) const {
  return std::ranges::any_of(
      (*this)[few], [&](WayIndex way) { return std::ranges::binary_search((*this)[many], way); });
}

}  // namespace belfry::pathfinding
