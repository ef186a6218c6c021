#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ground/build.h"

namespace belfry::ground {

// Whether the input is within the limits of build.h and base::kMaxCoordinate.
absl::Status CheckLimits(const FlatMap& map, const Markings& markings);
absl::Status CheckLimits(const std::vector<Face>& faces, const Markings& markings);

absl::Status TooManyCorners();

// Stops an algorithm that is linear on real levels from going quadratic on a tangle of outlines.
class WorkLimit {
 public:
  explicit WorkLimit(size_t input_size)
      : left_(20'000'000 + 32 * static_cast<int64_t>(input_size)) {}

  void Spend(size_t steps = 1) { left_ -= static_cast<int64_t>(steps); }
  bool exceeded() const { return left_ < 0; }

  static absl::Status Error();

 private:
  int64_t left_;
};

}  // namespace belfry::ground
