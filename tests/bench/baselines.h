#pragma once

#include <cstdint>
#include <filesystem>

#include "content/model/world.h"

// The baselines that Belfry is compared with, in seconds of CPU.
namespace belfry::bench {

// One event of a textbook timing wheel, whose slots are lists through the NPCs' records. An event
// turns its NPC round and puts it back in the wheel, and follows no rules.
double BareWheelEvent(int64_t npcs);

// One pass that finds every NPC's present entry in its timetable.
double TimetableScan(const content::World& world);

// One pass over an array of due times, which the compiler vectorises.
double DueTimeScan(int64_t npcs);

// Reading the id, marker and point of each place from a table with a row for each. The table is
// made from a stopped shard's database, which has `npcs`.
double PlainSelect(const std::filesystem::path& database, int64_t npcs);

}  // namespace belfry::bench
