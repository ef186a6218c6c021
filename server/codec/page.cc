#include "codec/page.h"

#include <algorithm>
#include <string_view>

#include "codec/encode.h"

namespace belfry::codec {
namespace {

constexpr std::string_view kTokenPrefix = "from/";

// Bounds the scan, so that a filter which matches nothing does not block the loop.
constexpr size_t kMaxScanned = 100'000;

}  // namespace

Page::Page(RequestReader& read, int32_t size, const std::string& token)
    : items_left_(size > 0 ? std::min(size, kMaxItemsPerMessage) : kMaxItemsPerMessage) {
  read.Require(size >= 0, "page_size", "must not be negative");
  if (token.starts_with(kTokenPrefix)) {
    start_ = token.substr(kTokenPrefix.size());
  } else {
    read.Require(token.empty(), "page_token", "must be the next_page_token of an earlier reply");
  }
}

std::string Page::TokenFor(const std::string& key) { return std::string(kTokenPrefix) + key; }

bool Page::IsFull() const {
  return items_left_ == 0 || bytes_ >= kMaxBytesPerMessage || scanned_ == kMaxScanned;
}

void Page::Count(std::optional<size_t> bytes) {
  ++scanned_;
  if (!bytes) return;
  --items_left_;
  bytes_ += *bytes;
}

}  // namespace belfry::codec
