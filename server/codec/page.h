#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "codec/request_reader.h"

namespace belfry::codec {

// Keyset pagination: one page of a list that is sorted by some key. A page token holds the key of
// the page's first item.
class Page {
 public:
  template <typename Request>
  Page(RequestReader& read, const Request& request)
      : Page(read, request.page_size(), request.page_token()) {}

  // The key at which it starts. Empty for the first.
  const std::string& start() const { return start_; }

  // How many items to fetch: one more than fits, whose key starts the next page.
  int64_t wanted() const { return items_left_ + 1; }

  // Caps the page at `most` items, which is at least 1.
  void Limit(int most) { items_left_ = std::min(items_left_, most); }

  static std::string TokenFor(const std::string& key);

  // Goes through `rest`, the items from the start on, until the page is full, and returns the next
  // page's token. `add` is given an item, and returns the bytes that it added for it, if any.
  template <typename Range, typename Key, typename Add>
  std::string Fill(Range&& rest, Key key, Add add) {
    for (const auto& item : std::forward<Range>(rest)) {
      if (IsFull()) return TokenFor(std::invoke(key, item));
      Count(add(item));
    }
    return "";
  }

 private:
  Page(RequestReader& read, int32_t size, const std::string& token);

  bool IsFull() const;
  void Count(std::optional<size_t> bytes);

  std::string start_;
  int items_left_;
  size_t bytes_ = 0;
  size_t scanned_ = 0;
};

}  // namespace belfry::codec
