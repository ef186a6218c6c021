#pragma once

#include <string>
#include <utility>
#include <vector>

#include "content/level/level_draft.h"
#include "content/level/tiles/door_conditions.h"
#include "content/level/tiles/door_ends.h"
#include "content/level/tiles/open_maps.h"
#include "content/link/draft.h"
#include "content/report.h"

namespace belfry::content {

// Adds the markers, seats, rooms, doors and gates that were placed in the editor. Returns the doors
// that are left for ApplyDoorConditions.
std::vector<ConditionalEnd> AddEditorObjects(const OpenMaps& maps, DoorEnds& door_ends,
                                             Draft& draft, std::vector<GateDraft>& gates,
                                             Report& report);

// Those that the level gives, or else the class that the kind is named.
Selectors SelectorsOfKind(const TileRules& rules, ObjectKind kind);

// What the editor calls an object: its property "name", or else its name. It may be empty.
std::string NameOfObject(const MapItem& item);

// The key by which a reference from `from` finds the object with this Object::id. Tiled's ids are
// unique in a map and LDtk's in a project, so both are unique in a file.
inline std::pair<std::string, std::string> ObjectKey(const OpenMap& from, const std::string& id) {
  return {from.file, id};
}

}  // namespace belfry::content
