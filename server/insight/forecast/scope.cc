#include "insight/forecast/scope.h"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "insight/forecast/seat_contention.h"

namespace belfry::insight {

// An NPC whose component is too large has its own seats assumed to be free. So has everyone who
// competes with it, as they have the same component. Its leaders may still have smaller ones.
ForecastScope ScopeFinder::ScopeFor(std::span<const KnownNpc> npcs) {
  RefreshCandidates();
  ForecastScope scope;
  NpcSet included;
  for (std::vector<KnownNpc> waiting(npcs.begin(), npcs.end()); !waiting.empty();) {
    const KnownNpc npc = waiting.back();
    waiting.pop_back();
    if (!included.insert(npc).second) continue;
    if (std::optional<Component> component = ComponentOf(npc)) {
      included.merge(component->npcs);
      for (const auto& [marker, wishes] : component->wishes) {
        if (IsContested(simulation_.world().markers[marker], wishes))
          scope.contested.insert(marker);
      }
      continue;
    }
    for (const auto& [marker, modes] : SeatWishesOf(simulation_, npc))
      scope.assumed_free.insert(marker);
    std::ranges::copy(PossibleLeadersOf(simulation_, npc), std::back_inserter(waiting));
  }
  AddPartners(included);

  for (const KnownNpc& npc : included) {
    if (npc.index) {
      scope.npcs.push_back(*npc.index);
    } else {
      scope.returning.push_back(npc.id());
    }
  }
  std::ranges::sort(scope.npcs, simulation_.roster().InOrderOfId());
  std::ranges::sort(scope.returning);
  return scope;
}

void ScopeFinder::RefreshCandidates() {
  const auto& orders = simulation_.drivers().orders();
  const Revision now{.world = simulation_.world().digest,
                     .roster = simulation_.roster().revision(),
                     .returns = simulation_.returns().revision(),
                     .orders = orders.size(),
                     .newest_order = orders.empty() ? 0 : orders.rbegin()->first};
  if (!cached_ || cached_->roster != now.roster)
    by_routine_ = SeatCandidatesOf(simulation_.context(), kMaxComponentSize + 1);
  if (cached_ != now) others_ = OtherSeatCandidatesOf(simulation_, kMaxComponentSize + 1);
  cached_ = now;
}

bool ScopeFinder::HasTooManyCandidates(sim::MarkerIndex marker) const {
  const auto is_truncated = [marker](const auto& lists) {
    const auto found = lists.find(marker);
    return found != lists.end() && found->second.size() > kMaxComponentSize;
  };
  return is_truncated(by_routine_) || is_truncated(others_);
}

// An NPC may be listed more than once.
std::vector<KnownNpc> ScopeFinder::CandidatesAt(sim::MarkerIndex marker) const {
  std::vector<KnownNpc> candidates;
  const auto known = [&](sim::NpcIndex npc) { return KnownNpcOf(simulation_, npc); };
  if (const auto found = by_routine_.find(marker); found != by_routine_.end())
    std::ranges::transform(found->second, std::back_inserter(candidates), known);
  std::ranges::transform(simulation_.seats().HoldersAt(marker), std::back_inserter(candidates),
                         known);
  if (const auto found = others_.find(marker); found != others_.end()) {
    for (const std::string& id : found->second) {
      if (const auto npc = FindKnownNpc(simulation_, id)) candidates.push_back(*npc);
    }
  }
  return candidates;
}

// Unset if it is too large.
std::optional<ScopeFinder::Component> ScopeFinder::ComponentOf(const KnownNpc& npc) const {
  Component component{.npcs = {npc}};
  std::vector<KnownNpc> waiting = {npc};
  const auto add = [&](const std::vector<KnownNpc>& others) {
    std::ranges::copy_if(others, std::back_inserter(waiting), [&](const KnownNpc& other) {
      return component.npcs.insert(other).second;
    });
    return component.npcs.size() <= kMaxComponentSize;
  };
  while (!waiting.empty()) {
    const KnownNpc member = waiting.back();
    waiting.pop_back();
    for (const auto& [marker, modes] : SeatWishesOf(simulation_, member)) {
      std::vector<content::Choices>& wishes = component.wishes[marker];
      wishes.push_back(modes);
      if (wishes.size() > 1) continue;
      if (HasTooManyCandidates(marker) || !add(CandidatesAt(marker))) return std::nullopt;
    }
    if (!add(PossibleLeadersOf(simulation_, member))) return std::nullopt;
  }
  return component;
}

// Only a partner's timetable matters, which no seat changes. That of a follower needs its leaders'.
void ScopeFinder::AddPartners(NpcSet& included) const {
  absl::flat_hash_set<std::string_view> ids;
  std::vector<KnownNpc> waiting;
  for (const KnownNpc& npc : included) {
    ForEachPlanOf(simulation_, *npc.person, [&](const sim::Plan& plan, sim::MarkerIndex /*home*/) {
      for (const std::string_view id : plan.act->with) {
        if (!ids.insert(id).second) continue;
        if (const auto partner = FindKnownNpc(simulation_, std::string(id)))
          waiting.push_back(*partner);
      }
    });
  }
  while (!waiting.empty()) {
    const KnownNpc npc = waiting.back();
    waiting.pop_back();
    if (!included.insert(npc).second) continue;
    std::ranges::copy(PossibleLeadersOf(simulation_, npc), std::back_inserter(waiting));
  }
}

}  // namespace belfry::insight
