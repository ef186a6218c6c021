#include "pathfinding/a_star.h"

#include <algorithm>
#include <limits>

namespace belfry::pathfinding {
namespace {

constexpr int64_t kUnreached = std::numeric_limits<int64_t>::max();

// How many more nodes to expand in the hope of showing that a path has no equal.
constexpr int kMaxExpansionsAfterGoal = 64;

}  // namespace

AStar::AStar(const Network& network)
    : network_(network), states_(network.graph().owner_count() + 2) {}

std::span<const Link* const> AStar::Find(const Query& query) {
  Begin(query);
  Expand(start());
  const State& end = states_[goal()];
  while (!heap_.empty() && heap_.front().estimate < end.cost) ExpandNext();
  path_.clear();
  if (end.cost == kUnreached) return path_;
  const bool has_no_equal = IsOnlyBestPath();
  TracePath();
  if (!has_no_equal && BreakTies()) TracePath();
  return path_;
}

void AStar::TracePath() {
  path_.clear();
  for (NodeIndex node = goal(); node != start(); node = states_[node].parent) {
    path_.push_back(states_[node].link);
  }
  std::ranges::reverse(path_);
}

void AStar::Begin(const Query& query) {
  if (++search_ == 0) {
    states_.assign(states_.size(), {});
    search_ = 1;
  }
  query_ = &query;
  landmark_goal_ = query.landmarks.GoalAfter(query.exits);
  heap_.clear();
  states_[start()] = {.search = search_};
  states_[goal()] = {.cost = kUnreached, .search = search_};
  for (uint32_t i = 0; i < query.exits.size(); ++i) {
    const Link& exit = query.exits[i];
    if (query.closed.Block(exit.ways)) continue;
    State& state = StateOf(exit.to);
    if (state.exit == 0 || exit.cost < ExitFrom(exit.to)->cost) state.exit = i + 1;
  }
}

[[gnu::always_inline]] inline AStar::State& AStar::StateOf(NodeIndex node) {
  State& state = states_[node];
  if (state.search != search_) {
    state = {.cost = kUnreached,
             .bound = query_->landmarks.Bound(node, landmark_goal_),
             .search = search_};
  }
  return state;
}

// Where two paths tie, which came first must not decide what is tried next.
std::span<const Link> AStar::LinksFrom(NodeIndex node) const {
  if (node == start()) return query_->entries;
  const State& state = states_[node];
  if (state.is_tied) return network_.graph()[node];
  return network_.LinksOnward(
      state.parent == start() ? query_->start : network_.node(state.parent).position.point,
      *state.link);
}

const Link* AStar::ExitFrom(NodeIndex node) const {
  return states_[node].exit == 0 ? nullptr : &query_->exits[states_[node].exit - 1];
}

[[gnu::always_inline]] inline void AStar::Relax(NodeIndex from, int64_t cost, const Link& link,
                                                NodeIndex to) {
  State& state = StateOf(to);
  if (cost > state.cost || query_->closed.Block(link.ways)) return;
  if (cost < state.cost) {
    state.cost = cost;
    state.link = &link;
    state.parent = from;
    state.is_tied = false;
  } else {
    if (state.is_tied || &link == state.link) return;
    state.is_tied = true;
    if (!state.is_expanded || !network_.node(to).restricts_turns()) return;
  }
  if (to == goal() || cost + state.bound > states_.back().cost) return;
  heap_.push_back({cost + state.bound, state.bound, to});
  std::push_heap(heap_.begin(), heap_.end());
}

void AStar::Expand(NodeIndex node) {
  const int64_t cost = states_[node].cost;
  states_[node].is_expanded = true;
  if (const Link* exit = ExitFrom(node)) Relax(node, cost + exit->cost, *exit, goal());
  const std::span<const Link> links = LinksFrom(node);
  work_ += links.size();
  for (const Link& link : links) Relax(node, cost + link.cost, link, std::min(link.to, goal()));
}

// Returns false if the top of the heap was out of date.
bool AStar::ExpandNext() {
  std::pop_heap(heap_.begin(), heap_.end());
  const auto [estimate, bound, node] = heap_.back();
  heap_.pop_back();
  if (estimate - bound > states_[node].cost) return false;
  if (!heap_.empty()) network_.Prefetch(heap_.front().node);
  Expand(node);
  return true;
}

// On a grid of roads every node between the ends is on some best path, so this gives up early.
bool AStar::IsOnlyBestPath() {
  for (int left = kMaxExpansionsAfterGoal;
       !heap_.empty() && heap_.front().estimate <= states_.back().cost;) {
    if (ExpandNext() && --left == 0) return false;
  }
  for (NodeIndex node = goal(); node != start(); node = states_[node].parent) {
    if (states_[node].is_tied) return false;
  }
  return true;
}

// A depth-first search in the order of the links, along only those that may be on a best path. A
// node whose estimate is less than the best path's cost has been expanded, so its cost is known.
// For any other, a path within that limit is a best path to it.
bool AStar::BreakTies() {
  const int64_t best = states_.back().cost;
  const auto enter = [&](NodeIndex from, const Link& link, NodeIndex to) {
    const int64_t cost = states_[from].cost + link.cost;
    State& state = StateOf(to);
    if (state.is_visited || cost > state.cost || cost + state.bound > best ||
        query_->closed.Block(link.ways)) {
      return false;
    }
    state.is_visited = true;
    state.cost = cost;
    state.link = &link;
    state.parent = from;
    return true;
  };
  NodeIndex node = start();
  for (untried_ = {LinksFrom(node)}; !untried_.empty();) {
    std::span<const Link>& links = untried_.back();
    if (links.empty()) {
      untried_.pop_back();
      node = states_[node].parent;
      continue;
    }
    const Link& link = links.front();
    links = links.subspan(1);
    const NodeIndex to = std::min(link.to, goal());
    if (!enter(node, link, to)) continue;
    node = to;
    const Link* exit = ExitFrom(node);
    if (node == goal() || (exit != nullptr && enter(node, *exit, goal()))) return true;
    untried_.push_back(LinksFrom(node));
  }
  return false;
}

}  // namespace belfry::pathfinding
