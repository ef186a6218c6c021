#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// The rows of the database. migrations/ says what each field means.
namespace belfry::store {

struct ShardRecord {
  std::string world_id;
  int64_t content_digest = 0;
  int64_t epoch = 0;
};

struct ClockRecord {
  int64_t time_ms = 0;
  std::optional<double> rate;
  bool paused = false;
  int64_t generation = 0;
  int64_t last_jump_ms = 0;
  int64_t saved_at_unix_ms = 0;

  bool operator==(const ClockRecord&) const = default;
};

using Coordinates = std::array<int64_t, 3>;

struct PlaceRecord {
  std::string npc_id;
  int64_t generation = 0;
  int64_t as_of_ms = 0;
  std::string marker_id;
  std::string space;
  Coordinates spot_mm{};
  std::optional<Coordinates> point_mm;
  std::optional<int64_t> on_time_arrival_ms;

  bool operator==(const PlaceRecord&) const = default;
};

struct RequestRecord {
  std::string id;
  std::string request;
  std::string reply;
};

// What one transaction writes.
struct Batch {
  ClockRecord clock;
  std::vector<PlaceRecord> places;
  std::optional<RequestRecord> request;
};

}  // namespace belfry::store
