#include "ground/builder/overlay.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "ground/build.h"
#include "ground/builder/triangulation.h"
#include "ground/half_edges.h"

namespace belfry::ground {
namespace {

// Finds each triangle's winding numbers, by a flood fill from outside all the outlines.
class WindingFill {
 public:
  WindingFill(const Arrangement& arrangement, Triangulation triangulation)
      : segments_(arrangement.segments),
        mesh_(std::move(triangulation.mesh)),
        first_segment_(mesh_.origins.size(), kNone),
        next_segment_(segments_.size()) {
    for (uint32_t i = 0; i < segments_.size(); ++i) {
      next_segment_[i] = std::exchange(first_segment_[triangulation.segment_sides[i]], i);
    }
  }

  absl::StatusOr<Overlay> Run() && {
    result_.pieces.resize(mesh_.origins.size() / 3, {.layers = kNone});
    Reach(mesh_.leaving.back() / 3, Intern());
    while (!stack_.empty()) {
      const TriangleIndex triangle = stack_.back();
      stack_.pop_back();
      for (Side side = 3 * triangle; side < 3 * triangle + 3; ++side) Cross(side);
      if (current_.size() > kMaxOverlap + 2) {  // The floor and the walls are layers too.
        return absl::InvalidArgumentError(
            absl::StrCat("more than ", kMaxOverlap, " gates and areas with a cost overlap"));
      }
    }
    result_.vertices = std::move(mesh_.vertices);
    return std::move(result_);
  }

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

  using Windings = std::vector<std::pair<Layer, int32_t>>;  // Sorted, and with no zeros.

  void Reach(TriangleIndex triangle, uint32_t layers) {
    const Side first = 3 * triangle;
    result_.pieces[triangle] = {
        {mesh_.origins[first], mesh_.origins[first + 1], mesh_.origins[first + 2]}, layers};
    stack_.push_back(triangle);
  }

  void Cross(Side side) {
    const Side twin = mesh_.twins[side];
    if (twin == kNoSide || result_.pieces[twin / 3].layers != kNone) return;
    uint32_t layers = result_.pieces[side / 3].layers;
    if (first_segment_[side] != kNone || first_segment_[twin] != kNone) {
      current_ = windings_[layers];
      AddSegmentsOn(side, -1);
      AddSegmentsOn(twin, 1);
      layers = Intern();
    }
    Reach(twin / 3, layers);
  }

  void AddSegmentsOn(Side side, int32_t change) {
    for (uint32_t i = first_segment_[side]; i != kNone; i = next_segment_[i]) {
      const Layer layer = segments_[i].layer;
      auto at = std::ranges::lower_bound(current_, layer, {}, &Windings::value_type::first);
      if (at == current_.end() || at->first != layer) at = current_.emplace(at, layer, 0);
      at->second += change;
      if (at->second == 0) current_.erase(at);
    }
  }

  uint32_t Intern() {
    const auto [entry, is_new] = indices_.try_emplace(current_, windings_.size());
    if (is_new) {
      windings_.push_back(current_);
      std::vector<Layer>& layers = result_.layer_sets.emplace_back();
      for (const auto& [layer, winding] : current_) layers.push_back(layer);
    }
    return entry->second;
  }

  const std::vector<Arrangement::Segment>& segments_;
  HalfEdges mesh_;
  std::vector<uint32_t> first_segment_;  // By side: a linked list of the segments on it.
  std::vector<uint32_t> next_segment_;
  Windings current_;
  std::vector<Windings> windings_;  // By layer set.
  absl::flat_hash_map<Windings, uint32_t> indices_;
  std::vector<TriangleIndex> stack_;
  Overlay result_;
};

}  // namespace

absl::StatusOr<Overlay> OverlayLayers(std::span<const Edge> edges) {
  if (edges.empty()) return Overlay();
  const auto arrangement = SnapRound(edges);
  if (!arrangement.ok()) return arrangement.status();
  auto triangulation = Triangulate(*arrangement);
  if (!triangulation.ok()) return triangulation.status();
  return WindingFill(*arrangement, *std::move(triangulation)).Run();
}

}  // namespace belfry::ground
