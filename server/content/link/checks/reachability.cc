#include "content/link/checks/reachability.h"

#include <absl/strings/str_format.h>

#include <set>

#include "base/spelling.h"

namespace belfry::content {
namespace {

// Checks that the markers of one routine or NPC are all in the same region as the first.
class SameRegionCheck {
 public:
  SameRegionCheck(std::string_view kind, std::string_view id, const Regions& regions,
                  Report& report)
      : kind_(kind), id_(id), regions_(regions), report_(report) {}

  // An error is reported at `reference`: once, however many NPCs share it.
  void Visit(std::optional<MarkerIndex> marker, const std::optional<Name>& reference) {
    if (!marker || !reference) return;
    if (!first_) first_ = marker;
    const uint32_t region = regions_.Of(*marker);
    if (region == regions_.Of(*first_) || !cut_off_.insert(region).second) return;
    if (report_.HasErrorsIn(reference->where, 1)) return;
    report_.Add(reference->where, absl::StrFormat("%s %s has %s", kind_, base::Quoted(id_),
                                                  regions_.DescribeGap(*first_, *marker)));
  }

  std::optional<MarkerIndex> first() const { return first_; }

 private:
  std::string_view kind_;
  std::string_view id_;
  const Regions& regions_;
  Report& report_;
  std::optional<MarkerIndex> first_;
  std::set<uint32_t> cut_off_;  // Other regions already seen.
};

class ReachabilityChecker {
 public:
  ReachabilityChecker(const Draft& draft, const World& world, const Regions& regions,
                      RoomPlaces& room_places, Report& report)
      : draft_(draft),
        world_(world),
        regions_(regions),
        room_places_(room_places),
        report_(report) {}

  void Run() && {
    for (const RoutineDraft& routine : draft_.routines) CheckRoutine(routine);
    for (size_t i = 0; i < world_.npcs.size(); ++i) CheckNpc(world_.npcs[i], draft_.npcs[i]);
    for (size_t i = 0; i < world_.crowds.size(); ++i)
      CheckCrowd(world_.crowds[i], draft_.crowds[i]);
  }

 private:
  // The routine's home is checked with each NPC that uses it.
  void CheckRoutine(const RoutineDraft& routine) {
    SameRegionCheck check("routine", routine.id.text, regions_, report_);
    for (const EntryDraft& entry : routine.entries) {
      for (const PlanDraft& plan : entry.plans) VisitPlan(plan, check);
    }
    representatives_.push_back(check.first());
  }

  void VisitPlan(const PlanDraft& plan, SameRegionCheck& check) {
    for (const PlaceDraft& place : plan.places) {
      if (place.marker) check.Visit(world_.FindMarker(place.marker->text), place.marker);
    }
    if (!plan.room || !plan.places.empty()) return;
    const Room& room = *FindById(world_.rooms.all(), plan.room->text);
    check.Visit(room_places_.Of(room, world_).value_or(Place()).marker, plan.room);
  }

  void CheckNpc(const Character& npc, const NpcDraft& written) {
    SameRegionCheck check("npc", npc.id, regions_, report_);
    check.Visit(representatives_[npc.routine], written.routine);
    VisitVariants(npc, written, check);
    if (npc.home) return check.Visit(npc.home, written.home);
    VisitHomesOf(npc.routine, npc, check);
  }

  // A member may get any of the crowd's routines with any of its homes.
  void CheckCrowd(const Character& members, const CrowdDraft& written) {
    const Crowd& crowd = *members.crowd;
    for (size_t i = 0; i < crowd.routines.size(); ++i) {
      SameRegionCheck check("crowd", members.id, regions_, report_);
      check.Visit(representatives_[crowd.routines[i]], written.routines[i]);
      VisitVariants(members, written.members, check);
      if (crowd.homes.empty()) VisitHomesOf(crowd.routines[i], members, check);
      if (!check.first()) continue;
      for (size_t j = 0; j < crowd.homes.size(); ++j) check.Visit(crowd.homes[j], written.homes[j]);
    }
  }

  void VisitVariants(const Character& npc, const NpcDraft& written, SameRegionCheck& check) const {
    const std::vector<Variant>& variants = npc.traits->variants;
    for (size_t i = 0; i < variants.size(); ++i) {
      check.Visit(representatives_[variants[i].routine], written.variants[i].routine);
    }
  }

  void VisitHomesOf(RoutineIndex usual, const Character& npc, SameRegionCheck& check) const {
    const auto visit = [&](RoutineIndex routine) {
      check.Visit(world_.routines[routine].home, draft_.routines[routine].home);
    };
    visit(usual);
    for (const Variant& variant : npc.traits->variants) visit(variant.routine);
  }

  const Draft& draft_;
  const World& world_;
  const Regions& regions_;
  RoomPlaces& room_places_;
  Report& report_;
  // For each routine, one representative of the markers that its entries name.
  std::vector<std::optional<MarkerIndex>> representatives_;
};

}  // namespace

void CheckReachability(const Draft& draft, const World& world, const Regions& regions,
                       RoomPlaces& room_places, Report& report) {
  ReachabilityChecker(draft, world, regions, room_places, report).Run();
}

}  // namespace belfry::content
