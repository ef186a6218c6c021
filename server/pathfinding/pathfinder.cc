#include "pathfinding/pathfinder.h"

#include <algorithm>
#include <utility>

namespace belfry::pathfinding {
namespace {

// When the cache has this many, it is cleared, and refills on demand.
constexpr size_t kMaxCachedClosures = 64;
constexpr ptrdiff_t kMaxLandmarkTables = 4;

}  // namespace

Pathfinder::Pathfinder(std::shared_ptr<const Network> network)
    : network_(std::move(network)), sets_(network_->sets()), search_(network_->graph()) {}

bool Pathfinder::HasWay(const Terminal& from, const Terminal& to, WaySet closed) {
  const std::vector<CellIndex> ends = CellsOf(to);
  return std::ranges::any_of(CellsOf(from), [&](CellIndex start) {
    return std::ranges::any_of(ends, [&](CellIndex end) { return HasWay(start, end, closed); });
  });
}

const Path* Pathfinder::Find(const Terminal& from, const Terminal& to, WaySet closed) {
  if (!HasWay(from, to, closed)) return nullptr;
  const std::optional<Visibility::Viewpoint> start = ViewpointOf(from);
  const std::optional<Visibility::Viewpoint> goal = ViewpointOf(to);
  const bool share_a_mesh = start && goal && start->point.space == goal->point.space;
  ListLinks(from, start, share_a_mesh ? &*goal : nullptr, entries_);
  ListLinks(to, goal, nullptr, exits_);

  const uint64_t work_before = work();
  const std::span<const Link* const> links =
      search_.Find({entries_, exits_, LandmarksFor(closed), {sets_, closed}});
  if (closed != WaySet::kEmpty) DataFor(closed).work += work() - work_before;
  if (links.empty()) return nullptr;
  Describe(links, from, to);
  return &path_;
}

Pathfinder::ClosureData& Pathfinder::DataFor(WaySet closed) {
  if (const auto found = closures_.find(closed); found != closures_.end()) return found->second;
  if (closures_.size() == kMaxCachedClosures) closures_.clear();
  return closures_.emplace(closed, ClosureData{network_->cells().Without({sets_, closed})})
      .first->second;
}

// The network's landmarks lead a search toward a closed way, and it then explores widely. So each
// time that the searches round some closed ways have cost as much as measuring from one landmark,
// one more is measured without those ways.
const Landmarks& Pathfinder::LandmarksFor(WaySet closed) {
  if (closed == WaySet::kEmpty) return network_->landmarks();
  ClosureData& data = DataFor(closed);
  if (data.work > network_->graph().all().size() && data.remeasured < Landmarks::kCount) {
    const auto has_table = [](const auto& each) { return each.second.landmarks != nullptr; };
    if (!data.landmarks && std::ranges::count_if(closures_, has_table) == kMaxLandmarkTables) {
      absl::erase_if(closures_, has_table);
    }
    if (!data.landmarks) data.landmarks = std::make_unique<Landmarks>(network_->landmarks());
    data.landmarks->Remeasure(data.remeasured++, network_->landmark_graphs(), {sets_, closed});
    data.work = 0;
  }
  return data.landmarks ? *data.landmarks : network_->landmarks();
}

std::vector<CellIndex> Pathfinder::CellsOf(const Terminal& end) const {
  const Cells& all = network_->cells();
  std::vector<CellIndex> cells;
  if (end.ground) cells.push_back(all.OfGround(end.ground->point.space, end.ground->triangle));
  for (const Access& access : end.accesses) cells.push_back(all.OfMarker(access.marker));
  return cells;
}

std::optional<Visibility::Viewpoint> Pathfinder::ViewpointOf(const Terminal& end) const {
  if (!end.ground) return std::nullopt;
  const Mesh& mesh = network_->VisibilityIn(end.ground->point.space)->mesh();
  return Visibility::Viewpoint{end.ground->point, TrianglesAt(mesh, *end.ground)};
}

// The accesses come first.
void Pathfinder::ListLinks(const Terminal& end, const std::optional<Visibility::Viewpoint>& eye,
                           const Visibility::Viewpoint* goal, std::vector<Link>& links) {
  links.clear();
  for (const auto& [marker, length] : end.accesses) {
    links.push_back({marker, static_cast<uint32_t>(std::clamp<int64_t>(length, 1, kMaxLinkCost))});
  }
  if (!eye) return;
  network_->VisibilityIn(eye->point.space)->Look(*eye, goal, sets_, links);
  const auto is_useless = [&](const Link& link) {
    return link.to != kGoal && !network_->node(link.to).IsTangent(eye->point);
  };
  links.erase(std::remove_if(links.begin() + std::ssize(end.accesses), links.end(), is_useless),
              links.end());
}

void Pathfinder::Describe(std::span<const Link* const> links, const Terminal& from,
                          const Terminal& to) {
  const auto access_of = [](size_t place, const Terminal& end) {
    return place < end.accesses.size() ? std::optional(place) : std::nullopt;
  };
  path_.first_access = access_of(links.front() - entries_.data(), from);
  path_.last_access = links.size() > 1 ? access_of(links.back() - exits_.data(), to) : std::nullopt;
  path_.steps.clear();
  for (size_t i = 0; i + 1 < links.size(); ++i) {
    path_.steps.push_back(
        {links[i]->to, i == 0 ? std::nullopt : network_->RoadOf(links[i - 1]->to, *links[i])});
  }
  std::vector<WayIndex> ways;
  for (const Link* link : links) {
    ways.insert(ways.end(), sets_[link->ways].begin(), sets_[link->ways].end());
  }
  path_.ways = ways.empty() ? WaySet::kEmpty : sets_.Intern(std::move(ways));
}

}  // namespace belfry::pathfinding
