#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "belfry/types.h"
#include "bench/credentials.h"
#include "bench/metrics.h"

namespace belfry::bench {

inline constexpr double kRate = 60;

// What one player does.
struct PlayerProfile {
  Box ground;  // It starts anywhere here, and strolls about in it.
  int32_t radius_mm = 0;
  bool strolls = true;    // 25 m at a time.
  bool sampled = false;   // It reads what it is sent. The others only count it.
  bool recorded = false;  // It also keeps what it has read.
  bool compact = false;   // It asks for a compact stream.
};

// One reading of a shard's clock, which runs at kRate.
struct ClockReading {
  RealTime real;
  GameTime game;
};

// What an NPC is from one message on. Unset once it has left.
struct ViewUpdate {
  GameTime time;
  std::string npc_id;
  std::optional<Npc> npc;
};

// What a sampled player knows.
struct PlayerView {
  PlayerProfile profile;
  Circle area;
  std::map<uint32_t, Npc> npcs;  // By handle.

  // Of the last Play, if it is recorded. Those in view at its start come first, at time 0.
  std::vector<ViewUpdate> updates;
  int64_t bytes = 0;
};

// What happened during a Play. Times are in seconds.
struct Tally {
  int64_t messages = 0;
  int64_t bytes = 0;  // Without the framing of gRPC and HTTP/2.
  int64_t calls = 0;
  int64_t talks_begun = 0;
  std::vector<double> event_delays;     // From when an NPC in view sets off or arrives.
  std::vector<double> crossing_delays;  // From when a walker crosses the edge into view.
  std::vector<double> talk_delays;      // From when the call was due.
  std::vector<double> health_delays;
  std::vector<double> call_delays;  // Of every call, from when it was made.
  std::vector<double> move_delays;  // From a stroll until a sampled player has the new area.

  // Of the sampled players' messages that change a walk.
  int64_t walks = 0;
  int64_t waypoints = 0;
  int64_t walk_bytes = 0;
  int64_t waypoint_bytes = 0;  // A part of those.
};

// Watchers with a connection each, all on the calling thread. The load is open-loop: every call is
// made when it is due, whatever has become of the last.
class Players {
 public:
  // Returns once each has its snapshot.
  Players(const Endpoint& endpoint, const std::vector<PlayerProfile>& profiles);
  ~Players();

  // They stroll, each begins a talk of 2 s every 30 s on average, and the server's health is asked
  // 50 times a second.
  Tally Play(std::chrono::milliseconds duration, const std::optional<ClockReading>& clock,
             std::chrono::nanoseconds stroll_period = std::chrono::seconds(5));

  // Waits for the calls and talks that a Play has left under way, and adds their delays.
  void Finish(Tally& tally);

  // They only read.
  Tally Listen(std::chrono::milliseconds duration);

  // From now on they look out for a message with this field of WatchResponse, unless it is 0.
  void Expect(int field_number);
  std::optional<RealTime> AllShownAt() const;  // When the last got it.

  std::vector<const PlayerView*> Samples() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace belfry::bench
