#pragma once

#include <cstddef>
#include <vector>

// Memory savers for the containers that hold much of a large world's data.
namespace belfry::base {

// Grows `items` by a quarter when it is full, and not to double.
template <typename Item>
void AppendWithSlowGrowth(std::vector<Item>& items, const Item& item) {
  if (items.size() == items.capacity()) items.reserve(items.size() + items.size() / 4 + 2);
  items.push_back(item);
}

// Erases a key, and shrinks the table once it is mostly empty.
template <typename HashMap>
void EraseAndShrink(HashMap& map, const typename HashMap::key_type& key) {
  constexpr size_t kWorthKeeping = 1024;
  map.erase(key);
  if (map.capacity() > kWorthKeeping && map.size() < map.capacity() / 8) map.rehash(0);
}

}  // namespace belfry::base
