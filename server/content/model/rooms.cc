#include "content/model/rooms.h"

#include <boost/geometry/algorithms/correct.hpp>
#include <boost/geometry/algorithms/covered_by.hpp>
#include <boost/geometry/algorithms/envelope.hpp>
#include <boost/geometry/algorithms/is_valid.hpp>
#include <boost/geometry/algorithms/relate.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/geometries/ring.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/geometry/util/promote_integral.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <utility>

// Finding where two walls cross multiplies three lengths, and Boost would do that in 64 bits.
template <>
class boost::geometry::promote_integral<int64_t> {
 public:
  using type = long double;
};

namespace belfry::content {
namespace {

namespace bg = boost::geometry;

// Whole numbers, so that a point on a slanting wall is exactly on it.
using Point2d = bg::model::point<int64_t, 2, bg::cs::cartesian>;
using Ring = bg::model::ring<Point2d>;
using Bounds = bg::model::box<Point2d>;
using Item = std::pair<Bounds, size_t>;
using Tree = bg::index::rtree<Item, bg::index::quadratic<16>>;

Ring RingOf(const std::vector<Corner>& outline) {
  Ring ring;
  for (const auto [x, y] : outline) ring.emplace_back(x, y);
  bg::correct(ring);
  return ring;
}

bool ShareHeight(const Room& a, const Room& b) {
  return !a.height || !b.height ||
         (a.height->low < b.height->high && b.height->low < a.height->high);
}

bool HasHeight(const Room& room, int32_t z) {
  return !room.height || (room.height->low <= z && z < room.height->high);
}

}  // namespace

std::string OutlineProblem(const std::vector<Corner>& outline) {
  bg::validity_failure_type failure = bg::no_failure;
  if (bg::is_valid(RingOf(outline), failure)) return "";
  if (failure == bg::failure_spikes) return "this outline doubles back on itself";
  if (failure == bg::failure_few_points || failure == bg::failure_wrong_topological_dimension) {
    return "this outline needs three different corners";
  }
  return "this outline crosses or touches itself; list the corners in order around the room";
}

struct Rooms::Index {
  // The lowest index among the rooms whose bounding box meets `bounds` and that are `wanted`.
  template <typename Wanted>
  std::optional<size_t> First(SpaceIndex space, const Bounds& bounds, Wanted wanted) const {
    std::optional<size_t> first;
    if (space >= trees.size()) return first;
    trees[space].query(bg::index::intersects(bounds),
                       boost::make_function_output_iterator([&](const Item& item) {
                         if ((!first || item.second < *first) && wanted(item.second)) {
                           first = item.second;
                         }
                       }));
    return first;
  }

  std::vector<Ring> rings;
  std::vector<Tree> trees;  // By space.
};

Rooms::Rooms(std::vector<Room> rooms) : rooms_(std::move(rooms)) {
  auto index = std::make_shared<Index>();
  std::vector<std::vector<Item>> items;
  for (const Room& room : rooms_) {
    const Ring& ring = index->rings.emplace_back(RingOf(room.outline));
    if (ring.empty()) continue;
    if (room.space >= items.size()) items.resize(room.space + 1);
    items[room.space].emplace_back(bg::return_envelope<Bounds>(ring), index->rings.size() - 1);
  }
  for (const std::vector<Item>& of_space : items) index->trees.emplace_back(of_space);
  index_ = std::move(index);
}

const Room* Rooms::Find(const Point& point) const {
  const Point2d point_2d(point.x, point.y);
  const std::optional<size_t> found =
      index_->First(point.space, {point_2d, point_2d}, [&](size_t i) {
        return HasHeight(rooms_[i], point.z) && bg::covered_by(point_2d, index_->rings[i]);
      });
  return found ? &rooms_[*found] : nullptr;
}

std::vector<const Room*> Rooms::Near(const Point& point, int64_t distance_mm) const {
  std::vector<const Room*> near;
  if (rooms_.empty() || point.space >= index_->trees.size()) return near;
  const Bounds bounds({point.x - distance_mm, point.y - distance_mm},
                      {point.x + distance_mm, point.y + distance_mm});
  const auto add = [&](const Item& item) {
    if (HasHeight(rooms_[item.second], point.z)) near.push_back(&rooms_[item.second]);
  };
  index_->trees[point.space].query(bg::index::intersects(bounds),
                                   boost::make_function_output_iterator(add));
  return near;
}

std::optional<size_t> Rooms::FirstOverlapping(size_t room) const {
  const Ring& ring = index_->rings[room];
  if (ring.empty()) return std::nullopt;
  return index_->First(rooms_[room].space, bg::return_envelope<Bounds>(ring), [&](size_t other) {
    return other < room && ShareHeight(rooms_[room], rooms_[other]) &&
           bg::relate(ring, index_->rings[other], bg::de9im::static_mask<'T'>());
  });
}

}  // namespace belfry::content
