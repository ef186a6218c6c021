#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/records.h"
#include "store/sqlite.h"

// Records to rows and back. All of these throw SqliteError.
namespace belfry::store {

// From the columns for a space and three coordinates.
PointRecord ReadPoint(const Statement& row, int first);

std::optional<ShardRecord> ReadShard(Connection& connection);
void WriteShard(Connection& connection, const ShardRecord& shard);

std::optional<ClockRecord> ReadClock(Connection& connection);
void WriteClock(Connection& connection, const ClockRecord& clock);

std::vector<MarkerRecord> ReadMarkers(Connection& connection);
void WriteMarkers(Connection& connection, std::span<const MarkerRecord> markers);

std::vector<DirectionRecord> ReadDirections(Connection& connection);
void EraseExpired(Connection& connection, std::span<const DirectionRecord> expired);

void WriteEdits(Connection& connection, const Edits& edits);

// What is stored in place of an id that must not be: its SHA-256, in hexadecimal.
std::string DigestOf(std::string_view id);

Erasures ReadErasures(Connection& connection);

// For a tombstone, the request and the reply are empty.
std::optional<RequestRecord> ReadRequest(Connection& connection, const std::string& id);
void WriteReply(Connection& connection, const RequestRecord& request);
// Also drops the requests that are more than a day old.
void WriteRequest(Connection& connection, const RequestRecord& request, int64_t now_unix_ms);

}  // namespace belfry::store
