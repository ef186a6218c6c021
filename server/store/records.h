#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The rows of the database. migrations/ and places.proto say what each field means.
namespace belfry::store {

struct ShardRecord {
  std::string world_id;
  int64_t content_digest = 0;
  int64_t epoch = 0;
  std::string zone;
  std::string database_id;
};

struct ClockRecord {
  int64_t time_ms = 0;
  std::optional<double> rate;
  bool paused = false;
  int64_t generation = 0;
  int64_t last_jump_ms = 0;
  int64_t saved_at_unix_ms = 0;
  std::string shared;

  bool operator==(const ClockRecord&) const = default;
};

struct PointRecord {
  std::string space;
  std::array<int64_t, 3> mm{};

  auto operator<=>(const PointRecord&) const = default;
};

struct MarkerRecord {
  std::string id;
  PointRecord at;
  int64_t content_digest = 0;

  bool operator==(const MarkerRecord&) const = default;
};

struct PlaceRecord {
  std::string npc_id;
  int64_t generation = 0;
  int64_t as_of_ms = 0;
  std::string marker_id;
  PointRecord spot;
  bool excused = false;

  std::optional<PointRecord> point;
  std::string origin_marker_id;
  std::optional<int64_t> on_time_arrival_ms;
  int64_t length_left_mm = 0;
  std::string seat_marker_id;
  int64_t seat = 0;
  std::string refused_at;
  int64_t refused_for_ms = 0;
  std::string driver;
  int64_t driver_serial = 0;
  int64_t driver_start_ms = 0;
  std::string raids;
  std::optional<int64_t> excused_through_ms;

  bool operator==(const PlaceRecord&) const = default;
};

enum class DirectionKind : uint8_t { kFlag, kAnimals, kOrder, kRaid, kSpawned, kRemoved };

struct DirectionKey {
  DirectionKind kind{};
  std::string id;

  auto operator<=>(const DirectionKey&) const = default;
};

// The body of a flag's record if the game holds it off against the clock. It is empty if it is on.
inline constexpr char kFlagOffBody[] = "off";

// A removal that ends has a serial, and a belfry.v1.RemoveNpcsResponse for its body. If that NPC
// was spawned, it keeps its kSpawned record meanwhile.
struct DirectionRecord {
  DirectionKey key;
  int64_t serial = 0;
  int64_t given_ms = 0;
  std::string body;

  bool operator==(const DirectionRecord&) const = default;
};

// What a change does to the database, besides setting the clock.
struct Edits {
  std::vector<DirectionKey> erase;
  std::vector<DirectionRecord> put;
  std::vector<std::string> forget_places;  // By NPC id.
  std::optional<int64_t> content_digest;
  std::vector<MarkerRecord> markers;  // Of that content. With none, they are as before.
};

// An idempotency record: a request and its reply, kept so that a retry gets the same reply.
struct RequestRecord {
  std::string id;
  std::string request;
  std::string reply;
  std::string player_id;        // Empty unless it is a turn.
  int64_t made_at_unix_ms = 0;  // Set only by reads.
};

struct RelationshipRecord {
  std::string player_id;
  std::string npc_id;
  int32_t trust = 0;
  int32_t fear = 0;
  int32_t intimacy = 0;
  int64_t turns = 0;

  int64_t turn_ms = 0;
  std::string interaction_id;
  std::string text;
  std::string demeanour;
  std::string model_demeanour;

  bool operator==(const RelationshipRecord&) const = default;
};

// When each player was last erased, by the SHA-256 of their id.
using Erasures = std::map<std::string, int64_t>;

// What one transaction writes.
struct Batch {
  ClockRecord clock;
  std::vector<PlaceRecord> places;
  std::optional<RequestRecord> request;
  std::optional<RequestRecord> new_reply;  // To a request that is stored already.
  std::vector<DirectionRecord> expired;    // Erased, unless another serial has the key by now.
  Edits edits;
};

}  // namespace belfry::store
