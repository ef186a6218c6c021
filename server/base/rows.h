#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace belfry::base {

// A list of items for each of some owners, in compressed sparse row (CSR) form.
template <typename Item>
class Rows {
 public:
  Rows() = default;

  // `produce(add)` must call `add(owner, item)` for every item. It is run twice.
  Rows(size_t owners, const auto& produce) : starts_(owners + 2) {
    produce([&](uint32_t owner, const Item& /*item*/) { ++starts_[owner + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    produce([&](uint32_t owner, const Item& item) { items_[starts_[owner + 1]++] = item; });
    starts_.pop_back();
  }

  std::span<const Item> operator[](uint32_t owner) const {
    return {items_.data() + starts_[owner], items_.data() + starts_[owner + 1]};
  }

  std::span<Item> operator[](uint32_t owner) {
    return {items_.data() + starts_[owner], items_.data() + starts_[owner + 1]};
  }

  size_t owner_count() const { return starts_.size() - 1; }
  std::span<const Item> all() const { return items_; }

 private:
  std::vector<uint32_t> starts_ = {0};
  std::vector<Item> items_;
};

}  // namespace belfry::base
