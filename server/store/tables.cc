#include "store/tables.h"

#include <absl/strings/escaping.h>
#include <openssl/sha.h>

#include <chrono>

#include "store/place_pages.h"

namespace belfry::store {
namespace {

constexpr std::chrono::milliseconds kRequestsKeptFor = std::chrono::days(1);

constexpr std::array<std::string_view, 6> kKindNames = {"flag", "animals", "order",
                                                        "raid", "spawned", "removed"};

std::string_view NameOf(DirectionKind kind) { return kKindNames.at(static_cast<size_t>(kind)); }

// The text, or NULL if it is empty.
std::optional<std::string_view> IfAny(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace

PointRecord ReadPoint(const Statement& row, int first) {
  return {std::string(row.Bytes(first)),
          {row.Integer(first + 1), row.Integer(first + 2), row.Integer(first + 3)}};
}

std::optional<ShardRecord> ReadShard(Connection& connection) {
  Statement row(connection, "SELECT world_id, content_digest, epoch, zone, database_id FROM shard");
  if (!row.Step()) return std::nullopt;
  return ShardRecord{std::string(row.Bytes(0)), row.Integer(1), row.Integer(2),
                     std::string(row.Bytes(3)), std::string(row.Bytes(4))};
}

void WriteShard(Connection& connection, const ShardRecord& shard) {
  Statement(connection, "REPLACE INTO shard VALUES (1, ?, ?, ?, ?, ?)")
      .Bind(shard.world_id, shard.content_digest, shard.epoch, shard.zone, shard.database_id)
      .Step();
}

std::optional<ClockRecord> ReadClock(Connection& connection) {
  Statement row(connection,
                "SELECT time_ms, rate, paused, generation, last_jump_ms, saved_at_unix_ms, shared "
                "FROM clock");
  if (!row.Step()) return std::nullopt;
  return ClockRecord{
      .time_ms = row.Integer(0),
      .rate = row.IsNull(1) ? std::nullopt : std::optional(row.Real(1)),
      .paused = row.Integer(2) != 0,
      .generation = row.Integer(3),
      .last_jump_ms = row.Integer(4),
      .saved_at_unix_ms = row.Integer(5),
      .shared = std::string(row.Bytes(6)),
  };
}

void WriteClock(Connection& connection, const ClockRecord& clock) {
  Statement(connection, "REPLACE INTO clock VALUES (1, ?, ?, ?, ?, ?, ?, ?)")
      .Bind(clock.time_ms, clock.rate, int64_t{clock.paused}, clock.generation, clock.last_jump_ms,
            clock.saved_at_unix_ms, Blob{clock.shared})
      .Step();
}

std::vector<MarkerRecord> ReadMarkers(Connection& connection) {
  std::vector<MarkerRecord> markers;
  Statement row(connection, "SELECT id, space, x_mm, y_mm, z_mm, content_digest FROM markers");
  while (row.Step())
    markers.push_back({std::string(row.Bytes(0)), ReadPoint(row, 1), row.Integer(5)});
  return markers;
}

void WriteMarkers(Connection& connection, std::span<const MarkerRecord> markers) {
  if (markers.empty()) return;
  Statement write(connection, "REPLACE INTO markers VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [id, at, digest] : markers)
    write.Bind(id, at.space, at.mm[0], at.mm[1], at.mm[2], digest).Step();
}

std::vector<DirectionRecord> ReadDirections(Connection& connection) {
  std::vector<DirectionRecord> directions;
  for (size_t kind = 0; kind < kKindNames.size(); ++kind) {
    Statement row(connection, "SELECT id, serial, given_ms, body FROM directions WHERE kind = ?");
    for (row.Bind(kKindNames[kind]); row.Step();) {
      directions.push_back({{static_cast<DirectionKind>(kind), std::string(row.Bytes(0))},
                            row.Integer(1),
                            row.Integer(2),
                            std::string(row.Bytes(3))});
    }
  }
  return directions;
}

void EraseExpired(Connection& connection, std::span<const DirectionRecord> expired) {
  for (const DirectionRecord& direction : expired) {
    Statement(connection, "DELETE FROM directions WHERE kind = ? AND id = ? AND serial = ?")
        .Bind(NameOf(direction.key.kind), direction.key.id, direction.serial)
        .Step();
  }
}

void WriteEdits(Connection& connection, const Edits& edits) {
  for (const auto& [kind, id] : edits.erase) {
    Statement(connection, "DELETE FROM directions WHERE kind = ? AND id = ?")
        .Bind(NameOf(kind), id)
        .Step();
  }
  for (const auto& [key, serial, given_ms, body] : edits.put) {
    Statement(connection, "REPLACE INTO directions VALUES (?, ?, ?, ?, ?)")
        .Bind(NameOf(key.kind), key.id, serial, given_ms, Blob{body})
        .Step();
  }
  ErasePlaces(connection, edits.forget_places);
  WriteMarkers(connection, edits.markers);
  if (edits.content_digest && edits.markers.empty()) {
    Statement(connection,
              "UPDATE markers SET content_digest = ? "
              "WHERE content_digest = (SELECT content_digest FROM shard)")
        .Bind(*edits.content_digest)
        .Step();
  }
  if (edits.content_digest) {
    Statement(connection, "UPDATE shard SET content_digest = ?").Bind(*edits.content_digest).Step();
  }
}

std::string DigestOf(std::string_view id) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(id.data()), id.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return absl::BytesToHexString(digest);
}

Erasures ReadErasures(Connection& connection) {
  Erasures erasures;
  Statement row(connection, "SELECT player_sha256, erased_at_unix_ms FROM erasures");
  while (row.Step()) erasures.emplace(row.Bytes(0), row.Integer(1));
  return erasures;
}

std::optional<RequestRecord> ReadRequest(Connection& connection, const std::string& id) {
  Statement row(connection, "SELECT request, reply FROM requests WHERE id = ?");
  const std::string digest = DigestOf(id);
  if (!row.Bind(id).Step() && !(row.Bind(digest).Step() && row.Bytes(0).empty()))
    return std::nullopt;
  return RequestRecord{id, std::string(row.Bytes(0)), std::string(row.Bytes(1))};
}

void WriteReply(Connection& connection, const RequestRecord& request) {
  Statement(connection, "UPDATE requests SET reply = ? WHERE id = ?")
      .Bind(Blob{request.reply}, request.id)
      .Step();
}

void WriteRequest(Connection& connection, const RequestRecord& request, int64_t now_unix_ms) {
  Statement(connection, "DELETE FROM requests WHERE made_at_unix_ms < ?")
      .Bind(now_unix_ms - kRequestsKeptFor.count())
      .Step();
  Statement(connection, "INSERT INTO requests VALUES (?, ?, ?, ?, ?)")
      .Bind(request.id, Blob{request.request}, Blob{request.reply}, now_unix_ms,
            IfAny(request.player_id))
      .Step();
}

}  // namespace belfry::store
