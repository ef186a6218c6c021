#include "codec/levels/index_page.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <utility>

#include "codec/errors.h"

namespace belfry::codec {

absl::Status MapChanged() {
  return Refusal(v1::ERROR_REASON_MAP_CHANGED,
                 "the content has changed meanwhile; start again from the first page");
}

size_t ReadIndexToken(RequestReader& read, const std::string& token, uint64_t version) {
  if (token.empty()) return 0;
  const std::pair<std::string, std::string> parts = absl::StrSplit(token, absl::MaxSplits('/', 1));
  uint64_t its_version = 0;
  uint32_t index = 0;
  read.Require(
      absl::SimpleAtoi(parts.first, &its_version) && absl::SimpleAtoi(parts.second, &index),
      "page_token", "must be the next_page_token of an earlier reply");
  if (its_version != version) read.Refuse(MapChanged());
  return index;
}

std::string TokenAt(size_t index, uint64_t version) { return absl::StrCat(version, "/", index); }

// The count is part of the version, since another release may build other triangles from the same
// files.
IndexPage::IndexPage(RequestReader& read, int32_t size, const std::string& token, size_t count,
                     int most_items)
    : count_(count),
      version_(read.world().digest + count),
      first_(ReadIndexToken(read, token, version_)),
      most_items_(size > 0 ? std::min(size, most_items) : most_items) {
  read.Require(size >= 0, "page_size", "must not be negative");
}

std::string IndexPage::Fill(absl::FunctionRef<size_t(size_t)> add) const {
  size_t bytes = 0;
  for (size_t index = first_; index < count_; ++index) {
    if (index - first_ == most_items_ || bytes >= kMaxBytesPerMessage)
      return TokenAt(index, version_);
    bytes += add(index);
  }
  return "";
}

}  // namespace belfry::codec
