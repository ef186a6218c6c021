#pragma once

#include <cstddef>
#include <cstdint>

namespace belfry::api {

// What one player may ask of a shard, over all of their connections. Directors and admins have
// only the limits of the API itself.
struct PlayerLimits {
  double calls_per_second = 100;
  size_t watches = 16;            // Of areas and scenes together.
  size_t talks = 8;               // With 0, only the game's server begins a talk.
  int64_t radius_mm = 1'000'000;  // Of a circle. A box's sides may be twice as long.

  static constexpr size_t kRequestBytes = size_t{512} << 10;
  static constexpr int kNamedNpcs = 1'000;
  static constexpr int64_t kForecastWork = 1'000'000;
  static constexpr double kForecastSlicesPerSecond = 25;  // Of a millisecond or two.

  // What counts as more than one call.
  static constexpr size_t kRequestBytesPerCall = size_t{2} << 10;
  static constexpr size_t kReplyBytesPerCall = size_t{16} << 10;
  static constexpr double kCallsPerForecast = 10;
};

}  // namespace belfry::api
