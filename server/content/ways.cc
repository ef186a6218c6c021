#include "content/ways.h"

#include <absl/strings/str_format.h>

#include <set>

#include "content/spelling.h"

namespace belfry::content {
namespace {

// The markers that one routine or NPC goes to, each compared with the first.
class Tour {
 public:
  Tour(std::string_view kind, std::string_view id, const Regions& regions, Report& report)
      : kind_(kind), id_(id), regions_(regions), report_(report) {}

  // `reference` is what sends it there, and takes the blame: once, however many NPCs share it.
  void Visit(std::optional<MarkerIndex> marker, const std::optional<Name>& reference) {
    if (!marker || !reference) return;
    if (!first_) first_ = marker;
    const uint32_t region = regions_.Of(*marker);
    if (region == regions_.Of(*first_) || !cut_off_.insert(region).second) return;
    if (report_.HasErrorsIn(reference->where, 1)) return;
    report_.Add(reference->where, absl::StrFormat("%s %s has %s", kind_, Quoted(id_),
                                                  regions_.DescribeGap(*first_, *marker)));
  }

  std::optional<MarkerIndex> first() const { return first_; }

 private:
  std::string_view kind_;
  std::string_view id_;
  const Regions& regions_;
  Report& report_;
  std::optional<MarkerIndex> first_;
  std::set<uint32_t> cut_off_;  // Other regions that it has met.
};

class WayChecker {
 public:
  WayChecker(const Draft& draft, const World& world, const Regions& regions, Report& report)
      : draft_(draft), world_(world), regions_(regions), report_(report) {}

  void Run() && {
    for (const RoutineDraft& routine : draft_.routines) CheckRoutine(routine);
    for (size_t i = 0; i < world_.npcs.size(); ++i) CheckNpc(world_.npcs[i], draft_.npcs[i]);
    for (size_t i = 0; i < world_.crowds.size(); ++i)
      CheckCrowd(world_.crowds[i], draft_.crowds[i]);
  }

 private:
  // Its home is left to the NPCs that it applies to.
  void CheckRoutine(const RoutineDraft& routine) {
    Tour tour("routine", routine.id.text, regions_, report_);
    for (const EntryDraft& entry : routine.entries) {
      for (const PlanDraft& plan : entry.plans) {
        for (const auto& [marker, place] : plan.places) {
          if (marker) tour.Visit(world_.FindMarker(marker->text), marker);
        }
      }
    }
    anchors_.push_back(tour.first());
  }

  void CheckNpc(const Character& npc, const NpcDraft& written) {
    Tour tour("npc", npc.id, regions_, report_);
    tour.Visit(anchors_[npc.routine], written.routine);
    VisitVariants(npc, written, tour);
    if (npc.home) return tour.Visit(npc.home, written.home);
    VisitHomesOf(npc.routine, npc, tour);
  }

  // Any of its routines may come to go with any of its homes.
  void CheckCrowd(const Character& members, const CrowdDraft& written) {
    const Crowd& crowd = *members.crowd;
    for (size_t i = 0; i < crowd.routines.size(); ++i) {
      Tour tour("crowd", members.id, regions_, report_);
      tour.Visit(anchors_[crowd.routines[i]], written.routines[i]);
      VisitVariants(members, written.members, tour);
      if (crowd.homes.empty()) VisitHomesOf(crowd.routines[i], members, tour);
      if (!tour.first()) continue;
      for (size_t j = 0; j < crowd.homes.size(); ++j) tour.Visit(crowd.homes[j], written.homes[j]);
    }
  }

  void VisitVariants(const Character& npc, const NpcDraft& written, Tour& tour) const {
    const std::vector<Variant>& variants = npc.traits->variants;
    for (size_t i = 0; i < variants.size(); ++i) {
      tour.Visit(anchors_[variants[i].routine], written.variants[i].routine);
    }
  }

  void VisitHomesOf(RoutineIndex usual, const Character& npc, Tour& tour) const {
    const auto visit = [&](RoutineIndex routine) {
      tour.Visit(world_.routines[routine].home, draft_.routines[routine].home);
    };
    visit(usual);
    for (const Variant& variant : npc.traits->variants) visit(variant.routine);
  }

  const Draft& draft_;
  const World& world_;
  const Regions& regions_;
  Report& report_;
  // For each routine, a marker that stands for all that its entries name.
  std::vector<std::optional<MarkerIndex>> anchors_;
};

}  // namespace

void CheckWays(const Draft& draft, const World& world, const Regions& regions, Report& report) {
  WayChecker(draft, world, regions, report).Run();
}

}  // namespace belfry::content
