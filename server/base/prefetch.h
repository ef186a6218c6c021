#pragma once

namespace belfry::base {

// Prefetches what a lookup in one of Abseil's hash tables would read. GCC drops the calls of a
// function that only prefetches, so the table's own method has no effect unless it is inlined.
template <typename HashTable>
[[gnu::flatten]] void PrefetchLookup(const HashTable& table,
                                     const typename HashTable::key_type& key) {
  table.prefetch(key);
  asm volatile("");  // A side effect, so that the calls of this function stay.
}

}  // namespace belfry::base
