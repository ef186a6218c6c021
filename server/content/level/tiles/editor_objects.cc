#include "content/level/tiles/editor_objects.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "base/spelling.h"
#include "content/json/ids.h"
#include "content/json/read_map.h"
#include "content/level/editor_ids.h"
#include "content/level/select/shapes.h"
#include "content/level/tiles/editor_properties.h"
#include "content/model/limits.h"

namespace belfry::content {
namespace {

std::vector<MapItem> ObjectsOfKind(const OpenMap& open, ObjectKind kind) {
  return open.query.Objects(SelectorsOfKind(*open.rules, kind));
}

// The id for a name in this map.
std::string IdIn(const OpenMap& open, const std::string& name, ObjectKind kind) {
  // So that a map with qualified ids can name a marker of the unnamed space.
  if (name.starts_with(':')) return IdFrom(name.substr(1), NameOfKind(kind));
  const bool qualifies =
      open.rules->qualifies_ids && !open.space.empty() && name.find(':') == std::string::npos;
  const std::string id = IdFrom(name, NameOfKind(kind));
  return qualifies ? IdFrom(open.space + ":" + id, "") : id;
}

// Empty if it has no name.
std::string IdOfObject(const OpenMap& open, const MapItem& item, ObjectKind kind) {
  const levels::Property* id = EditorProperty(item, "id");
  const std::string name =
      id != nullptr && id->kind == levels::Property::Kind::kText ? id->text : NameOfObject(item);
  return name.empty() ? "" : IdIn(open, name, kind);
}

Point PointOfObject(const OpenMap& open, const MapItem& item) {
  return open.frame.PointAt(CentreOfItem(*open.map, item));
}

class ObjectImporter {
 public:
  ObjectImporter(DoorEnds& door_ends, Draft& draft, std::vector<GateDraft>& gates, Report& report)
      : door_ends_(door_ends), draft_(draft), gates_(gates), report_(report) {}

  std::vector<ConditionalEnd> Run(const OpenMaps& maps) && {
    for (const OpenMap& open : maps) {
      for (const MapItem& item : ObjectsOfKind(open, ObjectKind::kDoor)) {
        ++doors_by_id_[IdOfObject(open, item, ObjectKind::kMarker)];
      }
    }
    for (const OpenMap& open : maps) {
      const size_t first_marker = draft_.markers.size();
      for (const MapItem& item : ObjectsOfKind(open, ObjectKind::kMarker)) AddMarker(open, item);
      const std::span markers = std::span(draft_.markers).subspan(first_marker);
      for (const MapItem& item : ObjectsOfKind(open, ObjectKind::kSeat))
        AddSeat(open, item, markers);
      for (const MapItem& item : ObjectsOfKind(open, ObjectKind::kRoom)) AddRoom(open, item);
      for (const MapItem& item : ObjectsOfKind(open, ObjectKind::kGate)) AddGate(open, item);
      for (const MapItem& item : ObjectsOfKind(open, ObjectKind::kDoor)) NoteDoor(open, item);
    }
    std::ranges::stable_partition(doors_,
                                  [](const LeadingDoor& door) { return door.road.road.one_way; });
    for (const LeadingDoor& door : doors_) AddDoor(door);
    return std::move(conditional_ends_);
  }

 private:
  using Placed = std::pair<const OpenMap*, MapItem>;

  // A door that has "to".
  struct LeadingDoor {
    const OpenMap* open = nullptr;
    MapItem item;
    RoadDraft road;  // With no ends.
  };

  Location Where(const MapItem& item) { return report_.Pin(item.object->where); }

  std::optional<Name> RequiredId(const OpenMap& open, const MapItem& item, ObjectKind kind) {
    std::string id = IdOfObject(open, item, kind);
    if (!id.empty()) return Name{std::move(id), Where(item)};
    report_.Add(
        Where(item),
        absl::StrFormat(R"(this %s needs a name, or a property "id"; if it is only the game's, )"
                        R"(leave it out with the level's "objects")",
                        NameOfKind(kind)));
    return std::nullopt;
  }

  std::vector<Corner> RequiredOutline(const OpenMap& open, const MapItem& item, ObjectKind kind) {
    const levels::Shape& shape = item.object->shape;
    if (shape.is_closed() && shape.points.size() <= kMaxCorners) return open.frame.CornersOf(shape);
    report_.Add(Where(item),
                absl::StrFormat("a %s is an area; draw it as a rectangle, an ellipse or a polygon "
                                "of at most %d corners",
                                NameOfKind(kind), kMaxCorners));
    return {};
  }

  void AddMarker(const OpenMap& open, const MapItem& item) {
    std::optional<Name> id = RequiredId(open, item, ObjectKind::kMarker);
    if (!id) return;
    const EditorProperties properties(item, report_);
    const Value fields = properties.fields();
    ids_[ObjectKey(open, item.object->id)] = id->text;
    draft_.markers.push_back({.id = *std::move(id),
                              .origin = MarkerOrigin::kObject,
                              .at = PointOfObject(open, item),
                              .space = open.space,
                              .facing = fields.Field("facing_deg").AsFacing(),
                              .zone = ReadId(fields.Field("zone"), NameProblem).text,
                              .animals = ReadAnimals(fields.Field("animals")),
                              .when = properties.When(),
                              .data = properties.Data(),
                              .queue = ReadQueue(fields.Field("queue"))});
  }

  // `markers` are those of its map.
  void AddSeat(const OpenMap& open, const MapItem& item, std::span<MarkerDraft> markers) {
    const Point at = PointOfObject(open, item);
    const EditorProperties properties(item, report_);
    const SeatDraft seat{.at = at,
                         .facing = properties.fields().Field("facing_deg").AsFacing(),
                         .where = Where(item),
                         .modes = ReadSeatModes(properties.fields().Field("for"))};
    if (const levels::Property* named = EditorProperty(item, "marker")) {
      if (std::optional<Name> marker = Referred(open, item, *named)) {
        draft_.loose_seats.push_back({*std::move(marker), open.space, seat});
      }
    } else if (markers.empty()) {
      report_.Add(seat.where,
                  R"(this seat's map has no marker; name one in its property "marker")");
    } else {
      const auto distance = [&](const MarkerDraft& marker) {
        const int64_t x = marker.at.x - at.x;
        const int64_t y = marker.at.y - at.y;
        return x * x + y * y;
      };
      draft_.loose_seats.push_back(
          {std::ranges::min_element(markers, {}, distance)->id, open.space, seat});
    }
  }

  void AddRoom(const OpenMap& open, const MapItem& item) {
    const std::optional<Name> id = RequiredId(open, item, ObjectKind::kRoom);
    std::vector<Corner> outline = RequiredOutline(open, item, ObjectKind::kRoom);
    if (!id || outline.empty()) return;
    if (std::string problem = OutlineProblem(outline); !problem.empty()) {
      return report_.Add(id->where, std::move(problem));
    }
    const std::string name = NameOfObject(item);
    draft_.rooms.push_back({.id = *id,
                            .space = {open.space, id->where},
                            .room = {.name = DisplayNameProblem(name).empty() ? name : "",
                                     .outline = std::move(outline),
                                     .data = EditorProperties(item, report_).Data()}});
  }

  void AddGate(const OpenMap& open, const MapItem& item) {
    const std::optional<Name> id = RequiredId(open, item, ObjectKind::kGate);
    if (!id) return;
    const EditorProperties properties(item, report_);
    gates_.push_back({.where = id->where,
                      .id = *id,
                      .space = {open.space, id->where},
                      .outline = RequiredOutline(open, item, ObjectKind::kGate),
                      .is_object = true,
                      .when = properties.When(),
                      .data = properties.Data()});
  }

  // Empty if it has none. Many games use the class for doors that merely open, and name them alike.
  std::string IdOfDoor(const OpenMap& open, const MapItem& item) {
    const std::string id = IdOfObject(open, item, ObjectKind::kMarker);
    return doors_by_id_[id] > 1 && EditorProperty(item, "to") == nullptr ? "" : id;
  }

  // A door with no id gets a marker only if it leads somewhere or is led to.
  void NoteDoor(const OpenMap& open, const MapItem& item) {
    const auto key = ObjectKey(open, item.object->id);
    if (std::string id = IdOfDoor(open, item); id.empty()) {
      unnamed_doors_.emplace(key, Placed(&open, item));
    } else {
      ids_[key] = id;
      const EditorProperties properties(item, report_);
      draft_.markers.push_back({.id = {std::move(id), Where(item)},
                                .origin = MarkerOrigin::kDoorObject,
                                .at = PointOfObject(open, item),
                                .space = open.space,
                                .facing = properties.fields().Field("facing_deg").AsFacing()});
    }
    NoteWayAndCondition(open, item);
  }

  // The condition of a door that is not one-way is for every door that ends at it.
  void NoteWayAndCondition(const OpenMap& open, const MapItem& item) {
    const EditorProperties properties(item, report_);
    const bool leads = EditorProperty(item, "to") != nullptr;
    const bool one_way = properties.fields().Field("one_way").AsBool().value_or(false);
    ConditionDraft when = properties.When();
    if (leads) {
      doors_.push_back({&open,
                        item,
                        {.where = Where(item),
                         .road = {.one_way = one_way, .data = properties.Data()},
                         .when = when}});
    } else if (one_way) {
      report_.Warn(Where(item),
                   R"("one_way" has no effect on a door with no "to"; set it on the door that )"
                   "leads here",
                   kLevel);
    }
    if (when.empty() || (leads && one_way)) return;
    const Point at = PointOfObject(open, item);
    std::string id = IdOfDoor(open, item);
    when.chance.doorway = id.empty() ? absl::StrFormat("%s %d %d", open.space, at.x, at.y) : id;
    conditional_ends_.push_back({.where = Where(item),
                                 .id = std::move(id),
                                 .space = open.space,
                                 .at = at,
                                 .tile_mm = open.frame.tile_mm,
                                 .when = std::move(when)});
  }

  std::string MarkerOfDoor(const OpenMap& open, const MapItem& item) {
    std::string id = IdOfDoor(open, item);
    if (!id.empty()) return id;
    return door_ends_.At(open, PointOfObject(open, item), MarkerOrigin::kDoorEnd, Where(item));
  }

  // The marker that a property of `item` names or points to.
  std::optional<Name> Referred(const OpenMap& open, const MapItem& item,
                               const levels::Property& reference) {
    if (reference.kind == levels::Property::Kind::kPoint) {
      const Point point = open.frame.PointAt(reference.point);
      return Name{door_ends_.At(open, point, MarkerOrigin::kDoorEnd, Where(item)), Where(item)};
    }
    if (reference.kind != levels::Property::Kind::kObject) {
      return Name{IdIn(open, reference.text, ObjectKind::kMarker), Where(item)};
    }
    const auto key = ObjectKey(open, reference.text);
    if (const auto id = ids_.find(key); id != ids_.end()) return Name{id->second, Where(item)};
    if (const auto door = unnamed_doors_.find(key); door != unnamed_doors_.end()) {
      return Name{MarkerOfDoor(*door->second.first, door->second.second), Where(item)};
    }
    report_.Add(Where(item),
                absl::StrFormat("the property %s refers to the object %s, which is "
                                "not a marker or a door",
                                base::Quoted(reference.name), base::Quoted(reference.text)));
    return std::nullopt;
  }

  void AddDoor(const LeadingDoor& leading) {
    const OpenMap& open = *leading.open;
    const levels::Property& reference = *EditorProperty(leading.item, "to");
    const std::optional<Name> to = Referred(open, leading.item, reference);
    if (!to) return;
    const Name from{MarkerOfDoor(open, leading.item), to->where};
    if (from.text == to->text) return report_.Add(from.where, "this door leads to itself");
    RoadDraft door = leading.road;
    // Two doors that name each other are one, or else one for each direction.
    if (one_way_.contains({to->text, from.text})) door.road.one_way = true;
    if (const auto back = two_way_.find({to->text, from.text}); back != two_way_.end()) {
      return JoinPair(draft_.roads[back->second], std::move(door), from, *to);
    }
    if (door.road.one_way) {
      one_way_.emplace(from.text, to->text);
    } else {
      two_way_[{from.text, to->text}] = draft_.roads.size();
    }
    door_ends_.AddDoor(std::move(door), from, *to);
  }

  // If each has data, each applies to the way that starts at it.
  void JoinPair(RoadDraft& first, RoadDraft second, const Name& from, const Name& to) {
    if (first.road.data.empty()) std::swap(first.road.data, second.road.data);
    if (second.road.data.empty()) return;
    first.road.one_way = second.road.one_way = true;
    door_ends_.AddDoor(std::move(second), from, to);
  }

  DoorEnds& door_ends_;
  Draft& draft_;
  std::vector<GateDraft>& gates_;
  Report& report_;
  std::map<std::pair<std::string, std::string>, std::string> ids_;  // Of markers, by ObjectKey.
  std::map<std::pair<std::string, std::string>, Placed> unnamed_doors_;  // The same.
  std::map<std::string, int> doors_by_id_;
  std::vector<LeadingDoor> doors_;
  std::vector<ConditionalEnd> conditional_ends_;
  std::set<std::pair<std::string, std::string>> one_way_;          // The ids of doors' ends.
  std::map<std::pair<std::string, std::string>, size_t> two_way_;  // Roads, by their ends' ids.
};

}  // namespace

std::vector<ConditionalEnd> AddEditorObjects(const OpenMaps& maps, DoorEnds& door_ends,
                                             Draft& draft, std::vector<GateDraft>& gates,
                                             Report& report) {
  return ObjectImporter(door_ends, draft, gates, report).Run(maps);
}

Selectors SelectorsOfKind(const TileRules& rules, ObjectKind kind) {
  if (const auto& chosen = rules.objects[static_cast<size_t>(kind)]) return *chosen;
  return {{.classes = {Wildcard({NameOfKind(kind)})}}};
}

std::string NameOfObject(const MapItem& item) {
  const levels::Property* name = FindProperty(item.object->properties, "name");
  return name != nullptr && !name->text.empty() ? name->text : item.object->name;
}

}  // namespace belfry::content
