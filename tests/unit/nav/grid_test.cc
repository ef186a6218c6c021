#include "nav/grid.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "base/point.h"
#include "support/seeded_random.h"

namespace belfry::nav {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Grid::Id> Found(const Grid& grid, const Box& box) {
  std::vector<Grid::Id> found;
  grid.ForEachOverlapping(box, [&](Grid::Id id) { found.push_back(id); });
  std::ranges::sort(found);
  return found;
}

TEST(Grid, FindsABoxThatOnlyTouchesButNotOneInAnotherSpace) {
  Grid grid;
  grid.Put(4, {0, 0, 0, 10, 10});
  EXPECT_THAT(Found(grid, {0, 10, 10, 20, 20}), ElementsAre(4));
  EXPECT_THAT(Found(grid, {0, 512, 10, 600, 20}), IsEmpty());
  EXPECT_THAT(Found(grid, {1, 0, 0, 10, 10}), IsEmpty());
}

TEST(Grid, IsEmptyOnceAMovedBoxIsRemoved) {
  Grid grid;
  const Box moved{0, 900'000, 0, 2'000'000, 10};
  grid.Put(4, {0, 0, 0, 10, 10});
  grid.Put(4, moved);
  grid.Remove(3);
  grid.Remove(99);
  EXPECT_EQ(grid.BoxOf(4), (Box{0, 884'736, 0, 2'031'615, 32'767}));
  EXPECT_FALSE(grid.empty());
  grid.Remove(4);
  EXPECT_TRUE(grid.empty());
}

// Boxes of every size, many with an edge on that of a cell, around the origin and the far corners.
Box RandomBox(test::SeededRandom& rng) {
  constexpr int64_t kEdge = int64_t{2} * base::kMaxCoordinate;  // An area may overhang the map.
  const int64_t centre = rng.Pick<int64_t>({0, 0, -kEdge, -kEdge / 2, kEdge / 2, kEdge});
  const auto side = [&] {
    const int64_t low = centre + rng.Uniform(-6, 6) * 65'536 + rng.Pick({-1, 0, 1, 30'000});
    const int64_t size =
        (int64_t{1} << rng.Uniform(0, rng.Pick({17, 17, 22, 31}))) + rng.Uniform(-1, 1);
    return std::pair(static_cast<int32_t>(std::clamp(low, -kEdge, kEdge)),
                     static_cast<int32_t>(std::clamp(low + size, -kEdge, kEdge)));
  };
  const auto [min_x, max_x] = side();
  const auto [min_y, max_y] = side();
  return {rng.Uniform<base::SpaceIndex>(0, 1), min_x, min_y, max_x, max_y};
}

std::vector<Grid::Id> Found(const std::map<Grid::Id, Box>& boxes, const Box& area) {
  std::vector<Grid::Id> found;
  for (const auto& [id, box] : boxes) {
    const bool apart = box.max_x < area.min_x || box.min_x > area.max_x || box.max_y < area.min_y ||
                       box.min_y > area.max_y;
    if (box.space == area.space && !apart) found.push_back(id);
  }
  return found;
}

bool IsCloseAround(const Box& kept, const Box& box) {
  const int64_t size = std::max(int64_t{box.max_x} - box.min_x, int64_t{box.max_y} - box.min_y);
  const auto is_close = [&](int64_t gap) {
    return gap >= 0 && gap <= std::max<int64_t>(512, size / 30);
  };
  return kept.space == box.space && is_close(box.min_x - kept.min_x) &&
         is_close(box.min_y - kept.min_y) && is_close(kept.max_x - box.max_x) &&
         is_close(kept.max_y - box.max_y);
}

TEST(Grid, AgreesWithASearchOfEveryBox) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    test::SeededRandom rng(seed);
    Grid grid;
    std::map<Grid::Id, Box> boxes;
    for (int step = 0; step < 2000; ++step) {
      const auto id = rng.Uniform<Grid::Id>(0, 500);
      if (rng.OneIn(4)) {
        grid.Remove(id);
        boxes.erase(id);
      } else {
        const Box box = RandomBox(rng);
        grid.Put(id, box);
        boxes[id] = grid.BoxOf(id).value_or(Box());
        ASSERT_TRUE(IsCloseAround(boxes[id], box)) << "seed " << seed << ", step " << step;
      }
      const Box area = RandomBox(rng);
      ASSERT_EQ(Found(grid, area), Found(boxes, area)) << "seed " << seed << ", step " << step;
    }
  }
}

}  // namespace
}  // namespace belfry::nav
