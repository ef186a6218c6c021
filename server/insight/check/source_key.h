#pragma once

#include <cstdint>
#include <tuple>

#include "content/model/diagnostic.h"

namespace belfry::insight {

// Identifies a line of content as it was written, so the repetitions of an entry have the same.
using SourceKey = std::tuple<uint32_t, int32_t, int32_t>;

inline SourceKey KeyOf(const content::Source& source) {
  return {source.file, source.line, source.column};
}

}  // namespace belfry::insight
