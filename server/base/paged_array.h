#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace belfry::base {

// A sparse array of nullable values, such as pointers, in small pages that exist only while they
// hold one. Unlike a hash table it keeps neighbours together, and never stops to rehash.
template <typename Value>
class PagedArray {
 public:
  // Null if it has no value there.
  const Value* Find(size_t index) const {
    const Value* slot = SlotOf(index);
    return slot != nullptr && *slot ? slot : nullptr;
  }

  void Prefetch(size_t index) const { __builtin_prefetch(SlotOf(index)); }

  // A null value erases.
  void Set(size_t index, Value value) {
    if (!value && Find(index) == nullptr) return;
    if (index / kPageSize >= pages_.size()) pages_.resize(index / kPageSize + 1);
    Page& page = pages_[index / kPageSize];
    page.slots.resize(kPageSize);
    if (value) ++page.count;
    if (std::exchange(page.slots[index % kPageSize], std::move(value))) --page.count;
    if (page.count == 0) page = {};
  }

 private:
  static constexpr size_t kPageSize = 32;

  struct Page {
    std::vector<Value> slots;
    size_t count = 0;
  };

  const Value* SlotOf(size_t index) const {
    if (index / kPageSize >= pages_.size()) return nullptr;
    const Page& page = pages_[index / kPageSize];
    return page.count == 0 ? nullptr : &page.slots[index % kPageSize];
  }

  std::vector<Page> pages_;
};

}  // namespace belfry::base
