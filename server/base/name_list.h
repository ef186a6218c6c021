#pragma once

#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/shared.h"

namespace belfry::base {

// A few names, none with a NUL, packed into one shared allocation.
class NameList {
 public:
  class const_iterator {  // NOLINT(readability-identifier-naming): the standard name.
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::string_view;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = std::string_view;

    const_iterator() = default;
    explicit const_iterator(const char* name) : name_(name) {}

    std::string_view operator*() const { return name_; }
    const_iterator& operator++() { return *this = const_iterator(name_ + (**this).size() + 1); }
    const_iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    bool operator==(const const_iterator&) const = default;

   private:
    const char* name_ = nullptr;
  };
  using value_type = std::string_view;

  NameList() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for a constant vector.
  NameList(const std::vector<std::string>& names) {
    std::vector<char> bytes;
    for (const std::string& name : names) {
      bytes.insert(bytes.end(), name.c_str(), name.c_str() + name.size() + 1);
    }
    bytes_ = bytes;
  }
  NameList(std::initializer_list<std::string> names) : NameList(std::vector(names)) {}

  bool empty() const { return bytes_.empty(); }
  size_t size() const { return std::distance(begin(), end()); }
  const_iterator begin() const { return const_iterator(bytes_.begin()); }
  const_iterator end() const { return const_iterator(bytes_.end()); }

  std::vector<std::string> ToVector() const { return {begin(), end()}; }

  bool operator==(const NameList&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const NameList& list) {
    return Hash::combine(std::move(hash), list.bytes_);
  }

 private:
  SharedList<char> bytes_;  // Each name ends with a NUL.
};

}  // namespace belfry::base
