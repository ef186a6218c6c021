#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pathfinding/network.h"

namespace belfry::pathfinding {

// One search: from a start to a goal, neither of which is a node.
struct Query {
  base::Point start;              // Needed only if an entry leads to a corner.
  std::span<const Link> entries;  // From the start, to a node or straight to kGoal.
  std::span<const Link> exits;    // Each leads from its `to` to the goal.
  const Landmarks& landmarks;
  ClosedWays closed;
};

// Finds the cheapest path through a network. Of several that cost the same it takes the one whose
// first differing link is listed first. So the result does not depend on the landmarks, and the
// rest of a path from any node on it is that node's own path.
// Not thread-safe: it keeps its memory from one search to the next.
class AStar {
 public:
  // `network` must outlive this.
  explicit AStar(const Network& network);

  // An entry, the graph's links, and an exit; or only an entry that leads to kGoal. Empty if there
  // is no path. It lasts until the next search.
  std::span<const Link* const> Find(const Query& query);

  // How many links all its searches have tried.
  uint64_t work() const { return work_; }

 private:
  struct State {
    int64_t cost = 0;            // Of the best path from the start that is known.
    const Link* link = nullptr;  // The last of that path,
    NodeIndex parent = 0;        // and the node that it leaves.
    int32_t bound = 0;           // Of the cost from here to the goal.
    uint32_t search = 0;         // The rest is valid only during that search.
    uint32_t exit : 29 = 0;      // From 1, among the query's exits. 0 for none.
    bool is_expanded : 1 = false;
    bool is_tied : 1 = false;     // Another path here costs the same.
    bool is_visited : 1 = false;  // By the search that breaks ties.
  };

  struct Candidate {
    int64_t estimate;  // Of the whole path.
    int32_t bound;
    NodeIndex node;

    // For a heap whose top is the least estimate, and then the nearest to the goal.
    bool operator<(const Candidate& other) const {
      return estimate != other.estimate ? estimate > other.estimate : bound > other.bound;
    }
  };

  NodeIndex start() const { return states_.size() - 2; }
  NodeIndex goal() const { return states_.size() - 1; }

  void Begin(const Query& query);
  State& StateOf(NodeIndex node);
  std::span<const Link> LinksFrom(NodeIndex node) const;
  const Link* ExitFrom(NodeIndex node) const;
  void Expand(NodeIndex node);
  void Relax(NodeIndex from, int64_t cost, const Link& link, NodeIndex to);
  bool ExpandNext();
  bool IsOnlyBestPath();
  bool BreakTies();
  void TracePath();

  const Network& network_;
  std::vector<State> states_;  // The nodes', the start's and the goal's.
  std::vector<Candidate> heap_;
  std::vector<const Link*> path_;
  std::vector<std::span<const Link>> untried_;  // By depth, in the search that breaks ties.
  uint32_t search_ = 0;
  uint64_t work_ = 0;

  const Query* query_ = nullptr;
  Landmarks::Goal landmark_goal_{};
};

}  // namespace belfry::pathfinding
