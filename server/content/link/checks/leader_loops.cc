#include "content/link/checks/leader_loops.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/sorted_set.h"
#include "base/spelling.h"
#include "content/model/leaders.h"
#include "content/model/limits.h"
#include "content/model/person.h"

namespace belfry::content {
namespace {

// A depth-first search from follower to leader.
class LeaderChecker {
 public:
  LeaderChecker(std::span<const RoutineReferences> routines, const World& world, Report& report)
      : world_(world), report_(report), routines_(routines), users_(world.routines.size()) {}

  void Run() && {
    if (std::ranges::all_of(routines_, [](const auto& each) { return each.leaders.empty(); }))
      return;
    for (const auto* list : {&world_.npcs, &world_.crowds}) {
      for (const Character& npc : *list) {
        for (const RoutineIndex routine : RoutinesOfNode({&npc}))
          users_[routine] += Node{&npc}.size();
      }
    }
    for (const auto* list : {&world_.npcs, &world_.crowds}) {
      for (const Character& npc : *list) LeadersAhead({&npc});
    }
  }

 private:
  // An NPC, one member of a crowd, or with no number the whole crowd.
  struct Node {
    const Character* character = nullptr;
    uint32_t number = 0;

    auto operator<=>(const Node&) const = default;

    bool is_crowd() const { return character->crowd && number == 0; }
    uint32_t size() const { return is_crowd() ? character->crowd->count : 1; }
    std::string id() const { return is_crowd() ? character->id : Person(*character, number).id(); }
  };

  static std::vector<RoutineIndex> RoutinesOfNode(const Node& node) {
    if (node.number == 0) return base::SortedSet(RoutinesOf(*node.character));
    std::vector routines = {Person(*node.character, node.number).routine()};
    for (const Variant& variant : node.character->traits->variants)
      routines.push_back(variant.routine);
    return base::SortedSet(std::move(routines));
  }

  std::optional<Node> LeaderOfNode(const Node& follower, const std::string& named) const {
    std::string id = named;
    if (!follower.is_crowd()) {
      id = LeaderIdFor(world_, Person(*follower.character, follower.number), named);
    } else if (const Character* whole = FindLeader(world_, id);
               whole != nullptr && whole->id == id) {
      return Node{whole};
    }
    const std::optional<Person> leader = FindPerson(world_, id);
    if (!leader) return std::nullopt;
    return Node{&leader->character(), leader->number()};
  }

  // The length of the longest chain ahead of `node`. One that has been reported counts as none.
  size_t LeadersAhead(const Node& node) {
    if (node.size() == 0) return 0;
    if (const auto known = ahead_.find(node); known != ahead_.end()) return known->second;
    path_.push_back(node);
    std::optional<size_t> longest;
    for (const RoutineIndex routine : RoutinesOfNode(node)) {
      for (const Name& named : routines_[routine].leaders) {
        longest = std::max(longest.value_or(0), Follow(node, routine, named));
      }
    }
    path_.pop_back();
    if (longest) ahead_[node] = *longest;
    return longest.value_or(0);
  }

  size_t Follow(const Node& node, RoutineIndex routine, const Name& named) {
    const std::optional<Node> leader = LeaderOfNode(node, named.text);
    // The plan fails for the leader itself, which may share its followers' routine.
    if (!leader || (*leader == node && users_[routine] > node.size())) return 0;
    if (std::ranges::count(path_, *leader) > 0) return Refuse(named, DescribeLoop(*leader));
    const size_t ahead = path_.size() > kMaxLeaderChain ? 1 : LeadersAhead(*leader) + 1;
    if (path_.size() - 1 + ahead <= kMaxLeaderChain) return ahead;
    return Refuse(named, absl::StrFormat("%s has a chain of more than %d leaders ahead of it; let "
                                         "some follow one leader, each with its own offset",
                                         base::Quoted(path_.front().id()), kMaxLeaderChain));
  }

  size_t Refuse(const Name& named, const std::string& message) {
    if (!report_.HasErrorsIn(named.where, 1)) report_.Add(named.where, message);
    return 0;
  }

  std::string DescribeLoop(const Node& first) const {
    std::string text = "a loop of leaders: " + base::Quoted(first.id()) + " follows ";
    if (path_.back() == first) return text + "itself; name another leader";
    for (auto node = std::ranges::find(path_, first) + 1; node != path_.end(); ++node) {
      absl::StrAppend(&text, base::Quoted(node->id()), ", which follows ");
    }
    return text + base::Quoted(first.id()) + "; one of them must lead at all times";
  }

  const World& world_;
  Report& report_;
  std::span<const RoutineReferences> routines_;
  std::vector<uint64_t> users_;  // By routine: how many NPCs may have it.
  std::vector<Node> path_;
  std::map<Node, size_t> ahead_;  // Of those that follow anyone.
};

}  // namespace

void CheckLeaders(std::span<const RoutineReferences> routines, const World& world, Report& report) {
  LeaderChecker(routines, world, report).Run();
}

}  // namespace belfry::content
