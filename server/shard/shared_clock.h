#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "belfry/stored/v1/commons.pb.h"
#include "shard/clock_reading.h"

// The clock of a world of many shards is a record, which each reads by its own wall clock.
namespace belfry::shard {

using SharedClock = stored::v1::Clock;
using Stamp = stored::v1::Stamp;
using WallTime = std::chrono::system_clock::time_point;

// Unset if the bytes are no such record, or one with a number out of range.
std::optional<SharedClock> ParseSharedClock(const std::string& bytes);

// A wall clock that is behind the record's author's reads the anchor, and nothing earlier.
ClockReading ReadingAt(const SharedClock& clock, WallTime now);

SharedClock Anchored(const ClockReading& reading, WallTime now);

// Whether they differ in nothing but their stamps.
bool TellTheSameTime(SharedClock a, SharedClock b);

Stamp FirstStamp(WallTime now);
Stamp NextStamp(Stamp before, WallTime now);

// Whether `told` is a world that `known` has left behind, or one begun anew for want of `known`.
// It is not if it has a history of its own.
bool Supersedes(const Stamp& known, const Stamp& told);

}  // namespace belfry::shard
