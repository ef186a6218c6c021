#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/state/roster.h"

namespace belfry::sim {

// The NPCs that the game has removed for a time, and when each comes back.
class Returns {
 public:
  struct Return {
    std::string npc_id;
    GameTime time;
    std::optional<RosterEntry> entry;  // Unset while the content lacks what the NPC needs.
  };

  Returns() = default;
  Returns(const World& world, const Directions& directions);

  GameTime first() const { return by_time_.empty() ? kNever : by_time_.begin()->first; }
  const absl::btree_map<std::string, Return>& by_id() const { return by_id_; }
  const absl::btree_set<std::pair<GameTime, std::string>>& by_time() const { return by_time_; }
  const Return* Find(const std::string& npc_id) const;
  uint64_t revision() const { return revision_; }  // Changes with each Add and Erase.

  // It replaces any other of that NPC.
  void Add(Return added);
  void Erase(const std::string& npc_id);

  // Removes and returns those that are due, in order of time and then of id.
  std::vector<Return> TakeDue(GameTime now);

 private:
  absl::btree_map<std::string, Return> by_id_;
  absl::btree_set<std::pair<GameTime, std::string>> by_time_;
  uint64_t revision_ = 0;
};

}  // namespace belfry::sim
