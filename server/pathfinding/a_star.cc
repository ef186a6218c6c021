#include "pathfinding/a_star.h"

#include <algorithm>
#include <limits>

namespace belfry::pathfinding {
namespace {

constexpr int64_t kUnreached = std::numeric_limits<int64_t>::max();

// How many more nodes to expand in the hope of showing that a path has no equal.
constexpr int kMaxExpansionsAfterGoal = 64;

}  // namespace

AStar::AStar(const Graph& graph) : graph_(graph), states_(graph.owner_count() + 2) {}

std::span<const Link* const> AStar::Find(const Query& query) {
  Begin(query);
  Expand(start());
  const State& end = states_[goal()];
  while (!heap_.empty() && heap_.front().estimate < end.cost) ExpandNext();
  path_.clear();
  if (end.cost == kUnreached) return path_;
  if (!IsOnlyBestPath()) BreakTies();
  for (NodeIndex node = goal(); node != start(); node = states_[node].parent) {
    path_.push_back(states_[node].link);
  }
  std::ranges::reverse(path_);
  return path_;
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

inline AStar::State& AStar::StateOf(NodeIndex node) {
  State& state = states_[node];
  if (state.search != search_) {
    state = {.cost = kUnreached,
             .bound = query_->landmarks.Bound(node, landmark_goal_),
             .search = search_};
  }
  return state;
}

std::span<const Link> AStar::LinksFrom(NodeIndex node) const {
  return node == start() ? query_->entries : graph_[node];
}

const Link* AStar::ExitFrom(NodeIndex node) const {
  return states_[node].exit == 0 ? nullptr : &query_->exits[states_[node].exit - 1];
}

inline void AStar::Relax(NodeIndex from, int64_t cost, const Link& link, NodeIndex to) {
  State& state = StateOf(to);
  if (cost > state.cost || query_->closed.Block(link.ways)) return;
  state.is_tied = cost == state.cost;
  if (state.is_tied) return;
  state.cost = cost;
  state.link = &link;
  state.parent = from;
  if (to == goal() || cost + state.bound > states_.back().cost) return;
  heap_.push_back({cost + state.bound, state.bound, to});
  std::push_heap(heap_.begin(), heap_.end());
}

void AStar::Expand(NodeIndex node) {
  const int64_t cost = states_[node].cost;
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
void AStar::BreakTies() {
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
  const Link* next = LinksFrom(node).data();
  while (node != goal()) {
    if (next == std::to_address(LinksFrom(node).end())) {
      next = states_[node].link + 1;
      node = states_[node].parent;
      continue;
    }
    const NodeIndex to = std::min(next->to, goal());
    if (!enter(node, *next++, to)) continue;
    node = to;
    if (const Link* exit = ExitFrom(node); exit != nullptr && enter(node, *exit, goal())) return;
    if (node != goal()) next = graph_[node].data();
  }
}

}  // namespace belfry::pathfinding
