#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "belfry/v1/explanation.pb.h"
#include "content/model/world.h"

namespace belfry::insight {

// The codes of warnings.
inline constexpr char kTightEntry[] = "tight-entry";
inline constexpr char kNeverWins[] = "never-wins";
inline constexpr char kOverbooked[] = "overbooked";
inline constexpr char kAbsentPartner[] = "absent-partner";
inline constexpr char kAbsentLeader[] = "absent-leader";
inline constexpr char kIgnoredUntil[] = "ignored-until";
inline constexpr char kLimitedVariation[] = "limited-variation";
inline constexpr char kStuckPatrol[] = "stuck-patrol";
inline constexpr char kClosingMarker[] = "closing-marker";
inline constexpr char kSmallHours[] = "small-hours";
inline constexpr char kUpAxis[] = "up-axis";
inline constexpr char kUnused[] = "unused";

std::vector<std::string> WarningCodes();

// Lints valid content: returns its probable mistakes, the loader's warnings included, in order of
// file and position. It tries every kind of day, which can be slow, and shares no mutable state
// with a running shard. Returns nothing once `stop` is requested.
std::vector<v1::Warning> CheckWorld(const std::shared_ptr<const content::World>& world,
                                    const std::stop_token& stop = {});

}  // namespace belfry::insight
