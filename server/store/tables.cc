#include "store/tables.h"

#include <chrono>

namespace belfry::store {
namespace {

constexpr std::chrono::milliseconds kRequestsKeptFor = std::chrono::days(1);

Coordinates ReadCoordinates(const Statement& row, int first) {
  return {row.Integer(first), row.Integer(first + 1), row.Integer(first + 2)};
}

}  // namespace

std::optional<ShardRecord> ReadShard(Connection& connection) {
  Statement row(connection, "SELECT world_id, content_digest, epoch FROM shard");
  if (!row.Step()) return std::nullopt;
  return ShardRecord{std::string(row.Bytes(0)), row.Integer(1), row.Integer(2)};
}

void WriteShard(Connection& connection, const ShardRecord& shard) {
  Statement(connection, "REPLACE INTO shard VALUES (1, ?, ?, ?)")
      .Bind(shard.world_id, shard.content_digest, shard.epoch)
      .Step();
}

std::optional<ClockRecord> ReadClock(Connection& connection) {
  Statement row(
      connection,
      "SELECT time_ms, rate, paused, generation, last_jump_ms, saved_at_unix_ms FROM clock");
  if (!row.Step()) return std::nullopt;
  return ClockRecord{
      .time_ms = row.Integer(0),
      .rate = row.IsNull(1) ? std::nullopt : std::optional(row.Real(1)),
      .paused = row.Integer(2) != 0,
      .generation = row.Integer(3),
      .last_jump_ms = row.Integer(4),
      .saved_at_unix_ms = row.Integer(5),
  };
}

void WriteClock(Connection& connection, const ClockRecord& clock) {
  Statement(connection, "REPLACE INTO clock VALUES (1, ?, ?, ?, ?, ?, ?)")
      .Bind(clock.time_ms, clock.rate, int64_t{clock.paused}, clock.generation, clock.last_jump_ms,
            clock.saved_at_unix_ms)
      .Step();
}

void ReadPlaces(Connection& connection, absl::FunctionRef<void(const PlaceRecord&)> visit) {
  Statement row(connection,
                "SELECT npc_id, generation, as_of_ms, marker_id, space, spot_x_mm, spot_y_mm,"
                " spot_z_mm, point_x_mm, point_y_mm, point_z_mm, on_time_arrival_ms FROM places");
  PlaceRecord place;
  while (row.Step()) {
    place.npc_id = row.Bytes(0);
    place.generation = row.Integer(1);
    place.as_of_ms = row.Integer(2);
    place.marker_id = row.Bytes(3);
    place.space = row.Bytes(4);
    place.spot_mm = ReadCoordinates(row, 5);
    place.point_mm = row.IsNull(8) ? std::nullopt : std::optional(ReadCoordinates(row, 8));
    place.on_time_arrival_ms = row.IsNull(11) ? std::nullopt : std::optional(row.Integer(11));
    visit(place);
  }
}

void WritePlaces(Connection& connection, std::span<const PlaceRecord> places) {
  Statement write(connection, "REPLACE INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const PlaceRecord& place : places) {
    const auto point = [&](int axis) {
      return place.point_mm ? std::optional((*place.point_mm)[axis]) : std::nullopt;
    };
    write
        .Bind(place.npc_id, place.generation, place.as_of_ms, place.marker_id, place.space,
              place.spot_mm[0], place.spot_mm[1], place.spot_mm[2], point(0), point(1), point(2),
              place.on_time_arrival_ms)
        .Step();
  }
}

void ForgetArrivals(Connection& connection) {
  connection.Execute(
      "UPDATE places SET on_time_arrival_ms = NULL WHERE on_time_arrival_ms IS NOT NULL");
}

std::optional<RequestRecord> ReadRequest(Connection& connection, const std::string& id) {
  Statement row(connection, "SELECT request, reply FROM requests WHERE id = ?");
  if (!row.Bind(id).Step()) return std::nullopt;
  return RequestRecord{id, std::string(row.Bytes(0)), std::string(row.Bytes(1))};
}

void WriteRequest(Connection& connection, const RequestRecord& request, int64_t now_unix_ms) {
  Statement(connection, "DELETE FROM requests WHERE made_at_unix_ms < ?")
      .Bind(now_unix_ms - kRequestsKeptFor.count())
      .Step();
  Statement(connection, "INSERT INTO requests VALUES (?, ?, ?, ?)")
      .Bind(request.id, Blob{request.request}, Blob{request.reply}, now_unix_ms)
      .Step();
}

}  // namespace belfry::store
