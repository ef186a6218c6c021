#include "levels/mesh/bake/bake.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <utility>

#include "levels/mesh/bake/seams.h"
#include "levels/mesh/bake/tile.h"

namespace belfry::levels {
namespace bake {
namespace {

// Of facets with the tiles that their bounding boxes touch.
constexpr int64_t kMaxPairs = 100'000'000;

Error TooLarge(const std::string& how) {
  return {.message = absl::StrCat("this mesh ", how,
                                  R"(; check "unit_mm", leave out the backdrop with "ignored", )"
                                  R"(or give "bounds_mm" or a greater "cell_mm")")};
}

// The box must overlap the facet's own.
bool Touches(const Facet& facet, const Box& box) {
  const auto& [a, b, c] = facet.corners;
  const bool clockwise = ground::Turn(a, b, c) < 0;
  for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
    const auto is_outside = [&, from = from, to = to](ground::Corner corner) {
      const int64_t turn = ground::Turn(from, to, corner);
      return clockwise ? turn > 0 : turn < 0;
    };
    if (std::ranges::all_of(box.Corners(), is_outside)) return false;
  }
  return true;
}

// Sorts facets into tiles. The tiles' grid starts at the origin, wherever the facets are.
class Tiler {
 public:
  explicit Tiler(const BakeSettings& settings)
      : settings_(settings),
        side_(kTileCells * settings.cell),
        margin_((Voxels(settings).border + 1) * settings.cell) {}

  std::optional<Error> Add(const Facet& facet) {
    const Box box = BoxOf(facet).Grown(margin_);
    const int32_t west = IndexOf(std::max(box.low.x, settings_.low.x));
    const int32_t east = IndexOf(std::min(box.high.x, settings_.high.x));
    const int32_t south = IndexOf(std::max(box.low.y, settings_.low.y));
    const int32_t north = IndexOf(std::min(box.high.y, settings_.high.y));
    if (west > east || south > north) return std::nullopt;
    pairs_ += int64_t{east - west + 1} * (north - south + 1);
    for (int32_t row = south; row <= north && !is_too_large(); ++row) {
      for (int32_t column = west; column <= east; ++column) AddTo(row, column, facet);
    }
    if (!is_too_large()) return std::nullopt;
    return TooLarge(absl::StrCat("is too wide to bake: the limit is ", kMaxBakeTiles, " tiles of ",
                                 side_, " mm square"));
  }

  std::vector<Tile> Finish() && {
    std::vector<Tile> tiles;
    tiles.reserve(tiles_.size());
    for (auto& [place, tile] : tiles_) tiles.push_back(std::move(tile));
    return tiles;
  }

 private:
  bool is_too_large() const { return pairs_ > kMaxPairs || tiles_.size() > kMaxBakeTiles; }
  int32_t IndexOf(int32_t mm) const { return mm / side_ - (mm % side_ < 0 ? 1 : 0); }

  void AddTo(int32_t row, int32_t column, const Facet& facet) {
    const Box box = {{column * side_, row * side_}, {(column + 1) * side_, (row + 1) * side_}};
    if (!Touches(facet, box.Grown(margin_))) return;
    tiles_.try_emplace({row, column}, Tile{box}).first->second.facets.push_back(&facet);
  }

  const BakeSettings& settings_;
  int32_t side_;
  int32_t margin_;
  int64_t pairs_ = 0;
  std::map<std::pair<int32_t, int32_t>, Tile> tiles_;
};

// Recast's result depends on the order. A span that is added below the top of another passes its
// surface up if that is the greater, so the greatest must come first.
std::vector<Facet> InBakingOrder(std::span<const Facet> facets) {
  std::vector<Facet> sorted(facets.begin(), facets.end());
  std::ranges::sort(sorted, std::greater<>(), [](const Facet& facet) {
    const auto& [a, b, c] = facet.corners;
    return std::tie(facet.surface, a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
  });
  return sorted;
}

Result<std::vector<BakedFace>> BakeTiles(const std::vector<Tile>& tiles,
                                         const BakeSettings& settings) {
  std::vector<Result<std::vector<BakedFace>>> results(tiles.size(), std::vector<BakedFace>());
  std::atomic<size_t> next = 0;
  std::atomic<size_t> count = 0;
  std::atomic<bool> failed = false;
  const auto work = [&] {
    while (!failed && count <= kMaxBakedFaces) {
      const size_t i = next++;
      if (i >= tiles.size()) return;
      results[i] = BakeTile(tiles[i], settings);
      if (results[i].ok()) count += results[i]->size();
      if (!results[i].ok()) failed = true;
    }
  };
  std::vector<std::jthread> helpers;
  const size_t threads = std::min<size_t>(std::thread::hardware_concurrency(), tiles.size());
  for (size_t i = 1; i < threads; ++i) helpers.emplace_back(work);
  work();
  helpers.clear();

  if (count > kMaxBakedFaces) {
    return TooLarge(absl::StrCat("bakes to over the limit of ", kMaxBakedFaces, " faces"));
  }
  std::vector<BakedFace> faces;
  for (Result<std::vector<BakedFace>>& result : results) {
    if (!result.ok()) return result.error();
    std::ranges::move(*result, std::back_inserter(faces));
  }
  StitchSeams(faces, kTileCells * settings.cell, settings.height / 2);
  return faces;
}

}  // namespace
}  // namespace bake

Result<std::vector<BakedFace>> Bake(std::span<const Facet> facets, const BakeSettings& settings) {
  const std::vector<Facet> sorted = bake::InBakingOrder(facets);
  bake::Tiler tiler(settings);
  for (const Facet& facet : sorted) {
    if (std::optional<Error> error = tiler.Add(facet)) return *std::move(error);
  }
  Result<std::vector<BakedFace>> faces = bake::BakeTiles(std::move(tiler).Finish(), settings);
  if (!faces.ok() || !faces->empty()) return faces;
  return Error{.message = R"(this mesh has no ground that the agent fits on; check "unit_mm" and )"
                          R"("up", and that the floors' faces point up)"};
}

}  // namespace belfry::levels
