#include "ground/builder/input_limits.h"

#include <absl/strings/str_cat.h>

#include <cstdlib>

#include "base/point.h"

namespace belfry::ground {
namespace {

// Keeps the first fault of what it is shown.
class LimitChecker {
 public:
  explicit LimitChecker(const Markings& markings) {
    if (markings.agent_radius_mm < 0 || markings.agent_radius_mm > kMaxAgentRadiusMm) {
      Fail("the agent's radius must be from 0 to ", kMaxAgentRadiusMm, " mm");
    }
    for (const CostRegion& cost : markings.costs) {
      CheckCost(cost.cost);
      CheckOutlines(cost.region.outlines);
    }
    for (const GateRegion& gate : markings.gates) CheckOutlines(gate.region.outlines);
  }

  void CheckCost(Cost cost) {
    if (cost == 0) Fail("the cost of ground must be above 0");
  }

  void CheckCoordinate(int64_t mm) {
    if (std::abs(mm) <= base::kMaxCoordinate) return;
    Fail("a corner is at ", mm, " mm, and the limit is ", base::kMaxCoordinate,
         " mm from the origin");
  }

  void CheckCorners(const auto& corners) {
    if (corners.size() > kMaxOutlineCorners) {
      Fail("a shape has ", corners.size(), " corners, and the limit is ", kMaxOutlineCorners);
    }
    corner_count_ += corners.size();
    for (const auto& corner : corners) {
      CheckCoordinate(corner.x);
      CheckCoordinate(corner.y);
    }
  }

  void CheckOutlines(const std::vector<Outline>& outlines) {
    for (const Outline& outline : outlines) CheckCorners(outline);
  }

  absl::Status status() const {
    return corner_count_ > kMaxGroundCorners ? TooManyCorners() : status_;
  }

 private:
  void Fail(const auto&... words) {
    if (status_.ok()) status_ = absl::InvalidArgumentError(absl::StrCat(words...));
  }

  absl::Status status_;
  size_t corner_count_ = 0;
};

}  // namespace

absl::Status CheckLimits(const FlatMap& map, const Markings& markings) {
  LimitChecker checker(markings);
  checker.CheckCost(map.cost);
  checker.CheckCoordinate(map.z);
  checker.CheckOutlines(map.floor);
  checker.CheckOutlines(map.walls);
  checker.CheckOutlines(map.thin_walls);
  return checker.status();
}

absl::Status CheckLimits(const std::vector<Face>& faces, const Markings& markings) {
  LimitChecker checker(markings);
  for (const Face& face : faces) {
    checker.CheckCost(face.cost);
    checker.CheckCorners(face.corners);
    for (const Vertex& corner : face.corners) checker.CheckCoordinate(corner.z);
  }
  return checker.status();
}

absl::Status TooManyCorners() {
  return absl::InvalidArgumentError(
      absl::StrCat("the ground has more than ", kMaxGroundCorners, " corners; split the level"));
}

absl::Status WorkLimit::Error() {
  return absl::InvalidArgumentError(
      "too many shapes cross or lie on top of one another; merge or simplify them");
}

}  // namespace belfry::ground
