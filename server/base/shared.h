#pragma once

#include <algorithm>
#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

// Immutable values whose copies share one allocation (flyweights). Each is the size of a pointer,
// and allocates nothing while it is empty. Any thread may copy or drop one.
namespace belfry::base {

template <typename Item>
class SharedList {
 public:
  using value_type = Item;
  using const_iterator = const Item*;

  SharedList() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for a constant vector.
  SharedList(std::span<const Item> items) : block_(items.empty() ? nullptr : Block::Of(items)) {}
  SharedList(const std::vector<Item>& items) : SharedList(std::span(items)) {}
  SharedList(std::initializer_list<Item> items) : SharedList(std::span(items)) {}
  // NOLINTEND(google-explicit-constructor)

  bool empty() const { return !block_; }
  size_t size() const { return block_ ? block_->size : 0; }
  const Item* data() const { return block_ ? block_->items() : nullptr; }
  const Item* begin() const { return data(); }
  const Item* end() const { return data() + size(); }
  const Item& operator[](size_t index) const { return block_->items()[index]; }
  const Item& front() const { return (*this)[0]; }

  std::vector<Item> ToVector() const { return {begin(), end()}; }

  bool operator==(const SharedList& other) const {
    return block_ == other.block_ || std::ranges::equal(*this, other);
  }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const SharedList& list) {
    return Hash::combine(Hash::combine_contiguous(std::move(hash), list.data(), list.size()),
                         list.size());
  }

 private:
  // The items follow it in its allocation.
  struct Block {
    std::atomic<uint32_t> references = 0;
    uint32_t size = 0;

    Item* items() { return reinterpret_cast<Item*>(this + 1); }

    static Block* Of(std::span<const Item> items) {
      static_assert(alignof(Item) <= sizeof(Block));
      auto* block = new (::operator new(sizeof(Block) + items.size_bytes()))
          Block{.size = static_cast<uint32_t>(items.size())};
      std::ranges::uninitialized_copy(items, std::span(block->items(), items.size()));
      return block;
    }

    [[gnu::noinline]] void Free() {
      std::destroy_n(items(), size);
      ::operator delete(this);
    }

    friend void intrusive_ptr_add_ref(Block* block) { ++block->references; }
    friend void intrusive_ptr_release(Block* block) {
      if (--block->references == 0) block->Free();
    }
  };

  boost::intrusive_ptr<Block> block_;
};

// One value. It is empty if that equals `Value()`.
template <typename Value>
class Shared {
 public:
  Shared() = default;
  // NOLINTBEGIN(google-explicit-constructor): it stands in for a constant value.
  Shared(const Value& value) : one_(std::span(&value, value == Default() ? 0 : 1)) {}
  operator const Value&() const { return *get(); }
  // NOLINTEND(google-explicit-constructor)

  const Value* get() const { return one_.empty() ? &Default() : one_.data(); }
  const Value& operator*() const { return *get(); }
  const Value* operator->() const { return get(); }
  bool empty() const { return one_.empty(); }

  bool operator==(const Shared&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Shared& shared) {
    return Hash::combine(std::move(hash), shared.one_);
  }

 private:
  static const Value& Default() {
    static const Value value{};
    return value;
  }

  SharedList<Value> one_;
};

}  // namespace belfry::base
