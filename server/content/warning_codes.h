#pragma once

// The codes of the loader's warnings.
namespace belfry::content {

inline constexpr char kLevel[] = "level";
inline constexpr char kMissingMap[] = "missing-map";
inline constexpr char kOffGround[] = "off-ground";
inline constexpr char kRoadThroughWall[] = "road-through-wall";
inline constexpr char kSkippedFile[] = "skipped-file";
inline constexpr char kUnits[] = "units";
inline constexpr char kUnknownName[] = "unknown-name";

}  // namespace belfry::content
