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
    for (NpcIndex npc = 0; npc < world_.npcs.size(); ++npc) {
      CheckNpc(world_.npcs[npc], draft_.npcs[npc]);
    }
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
    const std::vector<Variant>& variants = world_.traits[npc.traits].variants;
    Tour tour("npc", npc.id, regions_, report_);
    tour.Visit(anchors_[npc.routine], written.routine);
    for (size_t i = 0; i < variants.size(); ++i) {
      tour.Visit(anchors_[variants[i].routine], written.variants[i].routine);
    }
    if (npc.home) return tour.Visit(npc.home, written.home);
    VisitHomeOf(npc.routine, tour);
    for (const Variant& variant : variants) VisitHomeOf(variant.routine, tour);
  }

  void VisitHomeOf(RoutineIndex routine, Tour& tour) const {
    tour.Visit(world_.routines[routine].home, draft_.routines[routine].home);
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
