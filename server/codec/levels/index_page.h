#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <cstdint>
#include <string>

#include "codec/encode.h"
#include "codec/request_reader.h"

namespace belfry::codec {

// The most vertices, triangles or tiles in one message, which bounds the time to fill it.
inline constexpr int kMaxShapesPerMessage = 16'384;

// The refusal of a page token or a version that is from other content.
absl::Status MapChanged();

// The index in a page token that TokenAt made with the same `version`, or 0 for an empty token.
size_t ReadIndexToken(RequestReader& read, const std::string& token, uint64_t version);
std::string TokenAt(size_t index, uint64_t version);

// Offset pagination: one page of a list of `count` items that only a reload changes. A page token
// holds the content's version, so the pages of one list are never of two worlds.
class IndexPage {
 public:
  template <typename Request>
  IndexPage(RequestReader& read, const Request& request, size_t count,
            int most_items = kMaxItemsPerMessage)
      : IndexPage(read, request.page_size(), request.page_token(), count, most_items) {}

  // Gives `add` each index of the page in turn, and returns the next page's token. `add` returns
  // about how many bytes it added.
  std::string Fill(absl::FunctionRef<size_t(size_t index)> add) const;

 private:
  IndexPage(RequestReader& read, int32_t size, const std::string& token, size_t count,
            int most_items);

  size_t count_;
  uint64_t version_;
  size_t first_;
  size_t most_items_;
};

}  // namespace belfry::codec
