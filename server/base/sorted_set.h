#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>
#include <vector>

namespace belfry::base {

// The items in order, without duplicates.
template <typename Item, typename Less = std::ranges::less>
std::vector<Item> SortedSet(std::vector<Item> items, Less less = {}) {
  if (!std::ranges::is_sorted(items, less)) std::ranges::sort(items, less);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

// Of an ordered set of pairs of numbers, the second parts of those that begin with `first`.
template <typename Pairs>
auto PairedWith(const Pairs& pairs, typename Pairs::value_type::first_type first) {
  using Second = Pairs::value_type::second_type;
  const auto begin = pairs.lower_bound({first, std::numeric_limits<Second>::min()});
  return std::ranges::subrange(begin, pairs.end()) |
         std::views::take_while([first](const auto& pair) { return pair.first == first; }) |
         std::views::values;
}

}  // namespace belfry::base
