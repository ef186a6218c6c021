#include "content/link/link.h"

#include <algorithm>
#include <tuple>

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

}  // namespace

World Link(Draft draft, LevelsDraft levels, const World* previous, Report& report) {
  WorldDraft document = OnlyWorld(draft.worlds, report);
  SymbolTable flags("flag", draft.unread, report);
  SortAndDefine(draft.flags, flags);
  DeclareFlags(draft, document.vocabulary, report);
  Scope scope(document.vocabulary, draft.unread, report);
  SortAndDefine(draft.markers, scope.markers);
  SortAndDefine(draft.routines, scope.routines);
  SortAndDefine(draft.npcs, scope.npcs);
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
  LinkNpcs(draft, scope, world);
  LinkFeelings(draft, scope, world);

  // Each step is skipped after an error: one unresolved road would cut off every marker behind it.
  if (!report.has_errors()) BuildLevels(levels, report, world);
  if (!report.has_errors()) ChooseDoorSides(draft, levels, world, report);
  if (!report.has_errors()) PlaceMarkers(draft, levels, world, report);
  // Plans that name a room need the markers where they are on the ground.
  scope.is_map_sound = !report.has_errors();
  LinkRoutines(draft, previous, scope, world);
  if (!report.has_errors()) CheckLeaders(draft, world, report);
  if (!report.has_errors()) CheckGround(draft, levels, world, report);
  if (report.has_errors()) return world;
  world.files = report.files();
  const Regions regions(world);
  for (MarkerIndex marker = 0; marker < world.markers.size(); ++marker) {
    world.markers[marker].region = regions.Of(marker);
  }
  CheckReachability(draft, world, regions, scope.room_places, report);
  CheckMapUnits(draft, world, report);
  if (!report.has_errors()) LinkNetwork(world, report);
  return world;
}

}  // namespace belfry::content
