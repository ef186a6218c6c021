#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/model/diagnostic.h"
#include "content/model/world.h"

// A world split among shards by its markers' zones.
namespace belfry::content {

// Why a whole world cannot be split: the routines, NPCs and crowds that cross zones or are in none.
std::vector<Diagnostic> CheckZones(const World& world);

// Reduces a whole world to one of its zones, or returns the errors that prevent it.
std::vector<Diagnostic> KeepToZone(const std::string& zone, World& world);

// The zone of an NPC of the content that another shard runs.
std::optional<std::string> ZoneOfRemoteNpc(const World& world, std::string_view npc_id);

// Such as `the zone "north"` or `no zone`.
std::string ZoneInWords(const std::string& zone);

}  // namespace belfry::content
