#include "content/link/checks/reachability.h"

#include <absl/strings/str_format.h>

#include <set>

#include "base/spelling.h"

namespace belfry::content {

// Checks that the markers of one routine or NPC are all in the same region as the first.
class ReachabilityChecker::SameRegionCheck {
 public:
  SameRegionCheck(std::string_view kind, std::string_view id, const Regions& regions,
                  std::map<Location, std::string>& errors)
      : kind_(kind), id_(id), regions_(regions), errors_(errors) {}

  void Visit(std::optional<MarkerIndex> marker, const std::optional<Name>& reference) {
    if (!marker || !reference) return;
    if (!first_) first_ = marker;
    const uint32_t region = regions_.Of(*marker);
    if (region == regions_.Of(*first_) || !cut_off_.insert(region).second) return;
    if (errors_.contains(reference->where)) return;
    errors_[reference->where] = absl::StrFormat("%s %s has %s", kind_, base::Quoted(id_),
                                                regions_.DescribeGap(*first_, *marker));
  }

  std::optional<MarkerIndex> first() const { return first_; }

 private:
  std::string_view kind_;
  std::string_view id_;
  const Regions& regions_;
  std::map<Location, std::string>& errors_;
  std::optional<MarkerIndex> first_;
  std::set<uint32_t> cut_off_;  // Other regions already seen.
};

ReachabilityChecker::ReachabilityChecker(Scope& scope, const World& world,
                                         std::span<const RoutineReferences> routines)
    : scope_(scope), world_(world), routines_(routines), representatives_(routines.size()) {
  if (!scope.report.has_errors()) regions_.emplace(world);
}

// The routine's home is checked with each NPC that uses it.
void ReachabilityChecker::Check(RoutineIndex index, const RoutineDraft& routine) {
  std::optional<SameRegionCheck> check = Begin("routine", routine.id.text);
  if (!check) return;
  for (const EntryDraft& entry : routine.entries) {
    for (const PlanDraft& plan : entry.plans) VisitPlan(plan, *check);
  }
  representatives_[index] = check->first();
}

void ReachabilityChecker::Check(const Character& npc, const NpcDraft& written) {
  std::optional<SameRegionCheck> check = Begin("npc", npc.id);
  if (!check) return;
  check->Visit(representatives_[npc.routine], written.routine);
  VisitVariants(npc, written, *check);
  if (npc.home) return check->Visit(npc.home, written.home);
  VisitHomesOf(npc.routine, npc, *check);
}

// A member may get any of the crowd's routines with any of its homes.
void ReachabilityChecker::Check(const Character& members, const CrowdDraft& written) {
  const Crowd& crowd = *members.crowd;
  for (size_t i = 0; i < crowd.routines.size(); ++i) {
    std::optional<SameRegionCheck> check = Begin("crowd", members.id);
    if (!check) return;
    check->Visit(representatives_[crowd.routines[i]], written.routines[i]);
    VisitVariants(members, written.members, *check);
    if (crowd.homes.empty()) VisitHomesOf(crowd.routines[i], members, *check);
    if (!check->first()) continue;
    for (size_t j = 0; j < crowd.homes.size(); ++j) check->Visit(crowd.homes[j], written.homes[j]);
  }
}

std::optional<ReachabilityChecker::SameRegionCheck> ReachabilityChecker::Begin(
    std::string_view kind, std::string_view id) {
  if (!regions_ || scope_.report.has_errors()) return std::nullopt;
  return SameRegionCheck(kind, id, *regions_, errors_);
}

void ReachabilityChecker::VisitPlan(const PlanDraft& plan, SameRegionCheck& check) {
  for (const PlaceDraft& place : plan.places) {
    check.Visit(scope_.markers.Resolve(place.marker), place.marker);
  }
  if (!plan.room || !plan.places.empty()) return;
  const Room& room = *FindById(world_.rooms.all(), plan.room->text);
  check.Visit(scope_.room_places.Of(room, world_).value_or(Place()).marker, plan.room);
}

void ReachabilityChecker::VisitVariants(const Character& npc, const NpcDraft& written,
                                        SameRegionCheck& check) const {
  const std::vector<Variant>& variants = npc.traits->variants;
  for (size_t i = 0; i < variants.size(); ++i) {
    check.Visit(representatives_[variants[i].routine], written.variants[i].routine);
  }
}

void ReachabilityChecker::VisitHomesOf(RoutineIndex usual, const Character& npc,
                                       SameRegionCheck& check) const {
  const auto visit = [&](RoutineIndex routine) {
    check.Visit(world_.routines[routine].home, routines_[routine].home);
  };
  visit(usual);
  for (const Variant& variant : npc.traits->variants) visit(variant.routine);
}

}  // namespace belfry::content
