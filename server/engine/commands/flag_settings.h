#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <optional>
#include <string>

#include "belfry/stored/v1/commons.pb.h"
#include "belfry/v1/conditions.pb.h"
#include "engine/commands/direction_table.h"

// What the game has set flags to. The values that the clock gives are never stored or shared.
namespace belfry::engine {

// By name: on, off in spite of the clock, or unset. An unset flag follows its schedule, or is off.
using FlagSettings = std::map<std::string, std::optional<bool>>;

// Validates the request, and returns the new settings of the flags that it names.
absl::StatusOr<FlagSettings> ReadFlagSettings(const v1::SetFlagsRequest& request,
                                              const sim::World& world,
                                              const DirectionTable& direction_table);

// These return only the flags that are set.
FlagSettings FlagSettingsIn(const DirectionTable& direction_table);
FlagSettings FlagSettingsIn(const stored::v1::Flags& flags);

stored::v1::Flags ToStoredFlags(const FlagSettings& settings);

}  // namespace belfry::engine
