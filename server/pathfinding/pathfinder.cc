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
    : network_(std::move(network)), sets_(network_->sets()), search_(*network_) {}

bool Pathfinder::HasWay(const Terminal& from, const Terminal& to, WaySet closed) {
  const std::vector<CellIndex> ends = CellsOf(to);
  return std::ranges::any_of(CellsOf(from), [&](CellIndex start) {
    return std::ranges::any_of(ends, [&](CellIndex end) { return HasWay(start, end, closed); });
  });
}

const Path* Pathfinder::Find(const Terminal& from, const Terminal& to, WaySet closed) {
  if (!HasWay(from, to, closed)) return nullptr;
  ListLinks(from, entries_);
  ListLinks(to, exits_);
  const base::Point start = from.ground.value_or(Position()).point;
  if (from.ground && to.ground && start.space == to.ground->point.space) {
    const Visibility& visibility = *network_->VisibilityIn(start.space);
    if (const auto straight = visibility.LinkBetween(*from.ground, *to.ground, sets_)) {
      entries_.insert(entries_.begin() + std::ssize(from.accesses), *straight);
    }
  }

  const uint64_t work_before = work();
  const std::span<const Link* const> links =
      search_.Find({start, entries_, exits_, LandmarksFor(closed), {sets_, closed}});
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

// The accesses come first.
void Pathfinder::ListLinks(const Terminal& end, std::vector<Link>& links) {
  links.clear();
  for (const auto& [marker, length] : end.accesses) {
    links.push_back({marker, static_cast<uint32_t>(std::clamp<int64_t>(length, 1, kMaxLinkCost))});
  }
  if (!end.ground) return;
  const base::Point& eye = end.ground->point;
  const Visibility& visibility = *network_->VisibilityIn(eye.space);
  visibility.Look(eye, visibility.TrianglesOf(*end.ground), sets_, buffers_, links);
  // As remove_if, without its unpredictable branch.
  size_t kept = end.accesses.size();
  for (const Link link : std::span(links).subspan(kept)) {
    links[kept] = link;
    kept += network_->node(link.to).IsTangent(eye) ? 1 : 0;
  }
  links.resize(kept);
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
