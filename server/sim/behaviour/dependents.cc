#include "sim/behaviour/dependents.h"

#include <algorithm>
#include <utility>

#include "base/sorted_set.h"
#include "sim/state/npc_set.h"

namespace belfry::sim {
namespace {

// Finding one NPC by its id takes about as long as looking at this many in turn.
constexpr size_t kScannedPerLookup = 64;

// A breadth-first search from the inputs, by way of routines and orders, to NPCs, and from those on
// to the routines and orders that name them.
class DependentSearch {
 public:
  DependentSearch(const SimState& state, const ChangedInputs& inputs, size_t most)
      : state_(state),
        roster_(state.roster()),
        index_(state.context.dependencies()),
        inputs_(inputs),
        most_(most) {}

  // A partner's own `with` is assumed to be met, so partners count at one remove. They do depend on
  // whether a leader exists. Followers count at any remove.
  std::optional<std::vector<NpcIndex>> Run() && {
    AddReaders();
    AddThoseNamingIds(Naming::kLeader);
    AddQueued(inputs_.flags);

    AddThoseNamingFound(Naming::kPartner, 0);
    AddThoseNamingIds(Naming::kPartner);
    AddQueued({});

    for (size_t done = 0; done < found_.size() && !is_over_limit();) {
      AddThoseNamingFound(Naming::kLeader, std::exchange(done, found_.size()));
      AddQueued({});
    }
    if (is_over_limit()) return std::nullopt;
    return roster_.InOrderOfId(found_);
  }

 private:
  bool is_over_limit() const { return found_.size() > most_; }
  bool IsChanged(FlagIndex flag) const { return std::ranges::binary_search(inputs_.flags, flag); }

  void AddReaders() {
    for (const NpcIndex npc : inputs_.npcs) found_.Add(npc);
    Queue(inputs_.routines);
    for (const FlagIndex flag : inputs_.flags) Queue(index_.ReadersOfFlag(flag));
    if (inputs_.animals_at) Queue(index_.ReadersOfAnimals(*inputs_.animals_at));
    if (inputs_.flags.empty() && !inputs_.animals_at) return;

    for (const auto& [serial, order] : state_.drivers.orders()) {
      bool reads = false;
      const auto on_flag = [&](FlagIndex flag) { reads = reads || IsChanged(flag); };
      const auto on_animals = [&](MarkerIndex at) { reads = reads || at == inputs_.animals_at; };
      for (const Plan& plan : order->plans) {
        InputVisitor{on_flag, on_animals}.Visit(state_.world(), plan);
      }
      if (reads) queued_orders_.push_back(serial);
    }
  }

  void AddThoseNamingIds(Naming how) {
    for (const std::string& id : inputs_.npc_ids) {
      AddThoseNaming(how, content::SeedOf(id));
      const std::optional<content::MemberId> member = content::ParseMemberId(id);
      if (member) AddThoseNaming(how, content::SeedOf(member->crowd));
    }
  }

  void AddThoseNamingFound(Naming how, size_t first) {
    if (is_over_limit() || (!index_.HasNaming(how) && state_.drivers.orders().empty())) return;
    const content::Character* crowd = nullptr;
    for (const NpcIndex npc : std::span(found_.list()).subspan(first)) {
      state_.Pause();
      const Person& person = roster_[npc];
      AddThoseNaming(how, person.seed());
      if (person.number() > 0 && std::exchange(crowd, &person.character()) != &person.character()) {
        AddThoseNaming(how, content::SeedOf(crowd->id));
      }
    }
  }

  void AddThoseNaming(Naming how, uint32_t seed) {
    Queue(index_.RoutinesNaming(how, seed));
    state_.drivers.AddOrdersNaming(seed, queued_orders_);
  }

  void Queue(std::span<const RoutineIndex> routines) {
    for (const RoutineIndex routine : routines) {
      if (routines_.insert(routine).second) queued_routines_.push_back(routine);
    }
  }

  // Adds the NPCs of what is queued, and those whose variants name `flags`.
  void AddQueued(std::span<const FlagIndex> flags) {
    for (const Serial serial : base::SortedSet(std::exchange(queued_orders_, {}))) {
      for (const NpcIndex npc : state_.drivers.NpcsOf(serial, roster_)) found_.Add(npc);
    }
    const std::vector<RoutineIndex> routines = std::exchange(queued_routines_, {});
    if (routines.empty() && flags.empty()) return;

    std::vector<std::span<const DependencyIndex::CharacterIndex>> lists;
    lists.reserve(routines.size() + flags.size());
    for (const RoutineIndex routine : routines) lists.push_back(index_.UsersOf(routine));
    for (const FlagIndex flag : flags) lists.push_back(index_.VariedBy(flag));
    size_t lookups = 0;
    for (const auto& list : lists) lookups += list.size();
    if (lookups > kScannedPerLookup + roster_.by_id().size() / kScannedPerLookup) {
      return AddIfDependent(roster_.by_id());
    }

    for (const auto character : base::SortedSet(Joined(lists))) {
      AddIfDependent(roster_.Around(DependencyIndex::CharacterAt(state_.world(), character)));
    }
    AddIfDependent(roster_.NewcomersThatMayHave(routines));
  }

  static std::vector<uint32_t> Joined(const std::vector<std::span<const uint32_t>>& lists) {
    std::vector<uint32_t> joined;
    for (const auto& list : lists) joined.insert(joined.end(), list.begin(), list.end());
    return joined;
  }

  void AddIfDependent(std::span<const NpcIndex> npcs) {
    for (const NpcIndex npc : npcs) {
      if (is_over_limit()) return;
      state_.Pause();
      if (IsDependent(roster_[npc])) found_.Add(npc);
    }
  }

  bool IsDependent(const Person& person) const {
    bool depends = routines_.contains(person.routine());
    const auto on_flag = [&](FlagIndex flag) { depends = depends || IsChanged(flag); };
    for (const content::Variant& variant : person.traits().variants) {
      depends = depends || routines_.contains(variant.routine);
      InputVisitor{on_flag}.Visit(variant.when);
    }
    return depends;
  }

  const SimState& state_;
  const Roster& roster_;
  const DependencyIndex& index_;
  const ChangedInputs& inputs_;
  size_t most_;
  NpcSet found_;
  absl::flat_hash_set<RoutineIndex> routines_;  // All that have been queued.
  std::vector<RoutineIndex> queued_routines_;
  std::vector<Serial> queued_orders_;
};

}  // namespace

std::vector<NpcIndex> DependentsOf(const SimState& state, const ChangedInputs& inputs) {
  return DependentsOf(state, inputs, SIZE_MAX).value_or(std::vector<NpcIndex>());
}

std::optional<std::vector<NpcIndex>> DependentsOf(const SimState& state,
                                                  const ChangedInputs& inputs, size_t most) {
  const auto opens_ways = [&](FlagIndex flag) {
    return state.context.dependencies().OpensWays(flag);
  };
  if (std::ranges::none_of(inputs.flags, opens_ways)) {
    return DependentSearch(state, inputs, most).Run();
  }
  const std::vector<NpcIndex>& everyone = state.roster().by_id();
  return everyone.size() > most ? std::nullopt : std::optional(everyone);
}

}  // namespace belfry::sim
