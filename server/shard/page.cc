#include "shard/page.h"

#include <algorithm>
#include <string_view>

#include "watch/describe.h"

namespace belfry::shard {
namespace {

constexpr std::string_view kTokenPrefix = "from/";

// So that a filter which matches nothing does not hold up the loop.
constexpr size_t kMostRead = 100'000;

}  // namespace

Page::Page(Arguments& read, int32_t size, const std::string& token)
    : room_(size > 0 ? std::min(size, watch::kMaxItemsPerMessage) : watch::kMaxItemsPerMessage) {
  read.Require(size >= 0, "page_size", "must not be negative");
  if (token.starts_with(kTokenPrefix)) {
    start_ = token.substr(kTokenPrefix.size());
  } else {
    read.Require(token.empty(), "page_token", "must be the next_page_token of an earlier reply");
  }
}

std::string Page::TokenFor(const std::string& key) { return std::string(kTokenPrefix) + key; }

bool Page::IsFull() const {
  return room_ == 0 || bytes_ >= watch::kMaxBytesPerMessage || read_ == kMostRead;
}

void Page::Count(std::optional<size_t> bytes) {
  ++read_;
  if (!bytes) return;
  --room_;
  bytes_ += *bytes;
}

}  // namespace belfry::shard
