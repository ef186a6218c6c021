#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace belfry::base {

// The items in order, without duplicates.
template <typename Item, typename Less = std::ranges::less>
std::vector<Item> SortedSet(std::vector<Item> items, Less less = {}) {
  std::ranges::sort(items, less);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

}  // namespace belfry::base
