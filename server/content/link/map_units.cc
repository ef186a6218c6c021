#include "content/link/map_units.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "content/link/names.h"
#include "content/units.h"
#include "content/warning_codes.h"

namespace belfry::content {
namespace {

constexpr double kMmPerMetre = 1000;
// A point is near a part of the map if it is within that part's width of it, or within this.
constexpr double kLeastMarginMm = 50'000;
// A nearer point in metres may be a real detour, although it would also fit as millimetres.
constexpr double kFarMm = 2'000'000;

bool IsNear(const Extent& map, const WrittenPoint& point, double scale = 1) {
  const double margin = std::max(map.Width().mm, kLeastMarginMm);
  const auto is_near = [&](size_t axis) {
    const double at = point.mm[axis] * scale;
    return at >= map.low(axis) - margin && at <= map.high(axis) + margin;
  };
  return map.count() > 0 && is_near(0) && is_near(1);
}

// Whether a point in millimetres would lie on `map` as metres. The origin is the same in both.
bool FitsAsMetres(const Extent& map, const WrittenPoint& point) {
  const WrittenSize magnitude = point.Magnitude();
  return !point.in_metres && (magnitude.mm >= 1 || magnitude.is_decimal) &&
         IsNear(map, point, kMmPerMetre);
}

// Whether a point is far from `map`, and would lie on it in the other unit.
bool FitsOnlyInOtherUnit(const Extent& map, const WrittenPoint& point) {
  if (IsNear(map, point)) return false;
  if (!point.in_metres) return FitsAsMetres(map, point);
  return point.Magnitude().mm >= kFarMm && IsNear(map, point, 1 / kMmPerMetre);
}

// The same, or it fits in both units but is all but at the origin, or `map` is all in metres.
bool SeemsInOtherUnit(const Extent& map, const WrittenPoint& point) {
  return FitsOnlyInOtherUnit(map, point) ||
         (FitsAsMetres(map, point) &&
          (map.in_metres() || LooksLikeMetres(point.Magnitude(), Measure::kPoint)));
}

// The markers of a space, or those that one file has in it.
struct MarkerGroup {
  std::vector<const MarkerDraft*> markers;
  Extent extent;

  void Add(const MarkerDraft& marker) {
    markers.push_back(&marker);
    extent.Add(marker.written_at);
  }

  // Without the markers so near the origin that they may be the map's own points in metres.
  Extent TrustedExtent() const {
    double furthest = 0;
    for (const MarkerDraft* marker : markers) {
      furthest = std::max(furthest, marker->written_at.Magnitude().mm);
    }
    Extent trusted;
    for (const MarkerDraft* marker : markers) {
      const WrittenPoint& at = marker->written_at;
      const double as_metres = at.Magnitude().mm * kMmPerMetre;
      if (at.in_metres || as_metres == 0 || as_metres > 4 * furthest + kLeastMarginMm) {
        trusted.Add(at);
      }
    }
    return trusted;
  }
};

class MapUnitsChecker {
 public:
  MapUnitsChecker(const Draft& draft, const World& world, Report& report)
      : draft_(draft), world_(world), report_(report) {}

  void Run() {
    std::map<std::string, MarkerGroup> spaces;
    for (const MarkerDraft& marker : draft_.markers) spaces[marker.space.value_or("")].Add(marker);
    double widest = 0;
    std::map<std::string, Extent> trusted;
    for (const auto& [name, space] : spaces) {
      widest = std::max(widest, space.extent.Width().mm);
      trusted[name] = space.TrustedExtent();
    }
    for (const auto& [name, space] : spaces) {
      if (const Level* level = world_.LevelOf(SpaceOf(space))) {
        CheckOnLevel(*level, space);
        continue;
      }
      CheckSpace(DescribeSpace(name), space, trusted[name], space.extent.Width().mm == widest);
    }
    for (const RoadDraft& road : draft_.roads) CheckRoad(road);
    for (const RoomDraft& room : draft_.rooms) {
      CheckRoom(room.written_outline, trusted[room.space.text]);
    }
  }

 private:
  SpaceIndex SpaceOf(const MarkerGroup& group) const {
    return world_.markers[group.markers.front() - draft_.markers.data()].at.space;
  }

  void CheckSpace(const std::string& name, const MarkerGroup& space, const Extent& trusted,
                  bool is_widest) {
    WrittenSize size = space.extent.Width();
    if (is_widest) size.mm /= std::max(2.0, std::sqrt(space.markers.size()));
    if (LooksLikeMetres(size, is_widest ? Measure::kSpacing : Measure::kCluster)) {
      return WarnOfTinyGroup(space, "of " + name);
    }
    // One file may come from another tool than the rest.
    std::map<const SourceFile*, MarkerGroup> files;
    for (const MarkerDraft* marker : space.markers) files[marker->id.where.file].Add(*marker);
    for (const auto& [file, group] : files) {
      if (!group.extent.in_metres() && LooksLikeMetres(group.extent.Width(), Measure::kCluster)) {
        WarnOfTinyGroup(group, "that this file has in " + name);
        continue;
      }
      for (const MarkerDraft* marker : group.markers) {
        if (!SeemsInOtherUnit(trusted, marker->written_at)) continue;
        WarnOfPoint(marker->id.where, "at", marker->written_at, "among the other markers");
      }
    }
  }

  // The level shows where markers belong. One in metres lands by the origin, and is moved from
  // there.
  void CheckOnLevel(const Level& level, const MarkerGroup& space) {
    for (const MarkerDraft* marker : space.markers) {
      const WrittenPoint& at = marker->written_at;
      if (marker->origin != MarkerOrigin::kPoint || at.in_metres) continue;
      if (!LooksLikeMetres(at.Magnitude(), Measure::kPoint)) continue;
      const auto scaled = [&](size_t axis) {
        return static_cast<int32_t>(std::clamp(at.mm[axis], -1e5, 1e5) * kMmPerMetre);
      };
      if (!level.mesh->Locate({scaled(0), scaled(1), scaled(2)})) continue;
      WarnOfPoint(marker->id.where, "at", at, "on the level's ground");
    }
  }

  void CheckRoad(const RoadDraft& road) {
    if (road.written_via.points.empty()) return;
    Extent ends;
    for (const std::optional<Name>& end : {road.from, road.to}) {
      const auto marker = world_.FindMarker(end.value_or(Name()).text);
      if (marker) ends.Add(draft_.markers[*marker].written_at);
    }
    for (const WrittenPoint& bend : road.written_via.points) {
      if (!SeemsInOtherUnit(ends, bend)) continue;
      return WarnOfPoint(road.written_via.where, "via", bend, "near the road's ends");
    }
  }

  // A corner close to the origin is usual, so only one that is far from the markers is doubted,
  // unless the room is too small to stand in.
  void CheckRoom(const PointsDraft& outline, const Extent& markers) {
    Extent room;
    for (const WrittenPoint& corner : outline.points) room.Add(corner);
    // Reading the room has warned of that.
    if (LooksLikeMetres(room.Width(), Measure::kRoom)) return;
    const bool is_small = LooksLikeMetres(room.Width(), Measure::kArea);
    for (const WrittenPoint& corner : outline.points) {
      if (FitsOnlyInOtherUnit(markers, corner) || (is_small && FitsAsMetres(markers, corner))) {
        return WarnOfPoint(outline.where, "outline", corner, "among the markers");
      }
    }
  }

  void WarnOfTinyGroup(const MarkerGroup& group, const std::string& which) {
    if (group.extent.in_metres()) return;
    report_.Warn(group.markers.front()->id.where,
                 absl::StrFormat(R"(the %d markers %s all fit in %g mm; were metres meant? )"
                                 R"("at_mm" is in millimetres, and "at_m" in metres)",
                                 group.markers.size(), which, group.extent.Width().mm),
                 kUnits);
  }

  // `field` is without its unit.
  void WarnOfPoint(Location where, const char* field, const WrittenPoint& point,
                   const char* surroundings) {
    const char* unit = point.in_metres ? "metres" : "millimetres";
    const char* other = point.in_metres ? "millimetres" : "metres";
    report_.WarnOnceInFile(
        where, kUnits,
        absl::StrFormat(R"("%s_%s" is in %s, but as %s this would lie %s; if %s were meant, )"
                        R"(write "%s_%s")",
                        field, point.in_metres ? "m" : "mm", unit, other, surroundings, other,
                        field, point.in_metres ? "mm" : "m"));
  }

  const Draft& draft_;
  const World& world_;
  Report& report_;
};

}  // namespace

void CheckMapUnits(const Draft& draft, const World& world, Report& report) {
  MapUnitsChecker(draft, world, report).Run();
}

}  // namespace belfry::content
