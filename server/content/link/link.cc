#include "content/link/link.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "content/json/read_npc.h"
#include "content/json/read_routine.h"
#include "content/level/link/check_ground.h"
#include "content/level/link/link_levels.h"
#include "content/level/link/place_markers.h"
#include "content/level/tiles/door_sides.h"
#include "content/link/checks/leader_loops.h"
#include "content/link/checks/reachability.h"
#include "content/link/checks/regions.h"
#include "content/link/link_feelings.h"
#include "content/link/link_flags.h"
#include "content/link/link_map.h"
#include "content/link/link_network.h"
#include "content/link/link_npcs.h"
#include "content/link/link_routines.h"
#include "content/link/map_units.h"
#include "content/link/scope.h"

namespace belfry::content {
namespace {

const Name& IdOf(const auto& document) { return document.id; }
const Name& IdOf(const CrowdDraft& crowd) { return crowd.members.id; }

// Sorts documents by id and defines the ids. Duplicates stay in source order.
template <typename Document>
void SortAndDefine(std::vector<Document>& documents, SymbolTable& table) {
  std::ranges::stable_sort(documents, std::less<>(), [](const Document& document) {
    const auto& [id, where] = IdOf(document);
    const std::string_view file = where.file ? where.file->name : std::string_view();
    return std::tuple(std::string_view(id), file, where.offset);
  });
  for (const Document& document : documents) table.Define(IdOf(document));
}

// The world document, or a blank one if there is none.
WorldDraft OnlyWorld(const std::vector<WorldDraft>& worlds, Report& report) {
  if (worlds.empty()) return {};
  for (size_t i = 1; i < worlds.size(); ++i) {
    report.Add(worlds[i].where, R"(there can be only one "world" document, and the first is at )" +
                                    report.Describe(worlds.front().where));
  }
  return worlds.front();
}

// Reads the deferred documents, and keeps no draft of any.
void LinkRoutinesAndNpcs(const Draft& draft, const World* previous, Scope& scope,
                         std::span<RoutineReferences> references, ReachabilityChecker& reachability,
                         World& world) {
  RoutineLinker routines(scope, world, previous);
  world.routines.resize(draft.routines.size());
  draft.routines.ForEach(scope.report, [&](RoutineIndex index, const Value& document) {
    const RoutineDraft routine = ReadRoutine(document);
    world.routines[index] = routines.Link(routine);
    references[index] = ReferencesIn(routine);
    reachability.Check(index, routine);
  });

  NpcLinker npcs(scope, world, references);
  for (const CrowdDraft& crowd : draft.crowds) {
    reachability.Check(world.crowds.emplace_back(npcs.Link(crowd)), crowd);
  }
  world.npcs.resize(draft.npcs.size());
  draft.npcs.ForEach(scope.report, [&](uint32_t index, const Value& document) {
    const NpcDraft npc = ReadNpc(document);
    world.npcs[index] = npcs.Link(npc);
    reachability.Check(world.npcs[index], npc);
  });
  routines.WarnOfUnknownNames();
}

}  // namespace

World Link(Draft draft, LevelsDraft levels, const World* previous, Report& report) {
  WorldDraft document = OnlyWorld(draft.worlds, report);
  SymbolTable flags("flag", draft.unread, report);
  SortAndDefine(draft.flags, flags);
  DeclareFlags(draft, document.vocabulary, report);
  Scope scope(document.vocabulary, draft.unread, report);
  SortAndDefine(draft.markers, scope.markers);
  draft.routines.Define(scope.routines);
  draft.npcs.Define(scope.npcs);
  SortAndDefine(draft.crowds, scope.crowds);
  SortAndDefine(draft.interactions, scope.interactions);
  SortAndDefine(draft.rooms, scope.rooms);
  // Nothing refers to demeanours, but their ids must still be unique.
  SymbolTable demeanours("demeanour", draft.unread, report);
  SortAndDefine(draft.demeanours, demeanours);

  World world = std::move(document.settings);
  if (previous != nullptr) world.spaces = previous->spaces;
  LinkFlags(draft, scope, world);
  LinkMap(draft, levels, scope, world);

  // Each step is skipped after an error: one unresolved road would cut off every marker behind it.
  if (!report.has_errors()) BuildLevels(levels, report, world);
  if (!report.has_errors()) ChooseDoorSides(draft, levels, world, report);
  if (!report.has_errors()) PlaceMarkers(draft, levels, world, report);
  // Plans that name a room need the markers where they are on the ground.
  scope.is_map_sound = !report.has_errors();
  world.files = report.files();  // Those of the map, which its errors name.
  std::vector<RoutineReferences> references(draft.routines.size());
  ReachabilityChecker reachability(scope, world, references);
  LinkRoutinesAndNpcs(draft, previous, scope, references, reachability, world);
  LinkFeelings(draft, scope, world);
  if (!report.has_errors()) CheckLeaders(references, world, report);
  if (!report.has_errors()) CheckGround(draft, levels, world, report);
  const std::optional<Regions>& regions = reachability.regions();
  if (report.has_errors() || !regions) return world;
  world.files = report.files();
  for (MarkerIndex marker = 0; marker < world.markers.size(); ++marker) {
    world.markers[marker].region = regions->Of(marker);
  }
  for (const auto& [where, message] : reachability.errors()) report.Add(where, message);
  CheckMapUnits(draft, world, report);
  if (!report.has_errors()) LinkNetwork(world, report);
  return world;
}

}  // namespace belfry::content
