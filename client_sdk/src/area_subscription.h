#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "connection/connection.h"
#include "connection/reconnector.h"
#include "connection/stream_call.h"
#include "connection/stubs.h"
#include "expander.h"
#include "smooth_clock.h"

namespace belfry {

// Keeps a Watch stream open, reconnecting when it ends, and reads it continuously so that a slow
// frame causes no backpressure. Updates are coalesced in an inbox, at most one for each NPC.
// TakeInbox is for the game's thread, and all else for the connection's.
class AreaSubscription : public std::enable_shared_from_this<AreaSubscription> {
 public:
  using Updates = std::map<std::string, std::optional<Npc>>;  // By id; unset if it has left.

  struct Status {
    bool live = false;
    uint64_t area_number = 0;  // Of the last area that has taken effect or been refused.
    std::optional<Error> error;
  };

  struct Inbox {
    Updates npcs;
    std::optional<SmoothClock::Reading> clock;
    std::optional<SteadyClock::time_point> lost_at;  // Later than `clock`.
    bool map_changed = false;
    bool ways_changed = false;
    std::optional<std::vector<std::string>> public_flags;  // All that are on, if that was told.
    Status status;
  };

  struct NumberedArea {
    v1::Area area;
    uint64_t number = 0;  // A sequence number, from 1.
  };

  explicit AreaSubscription(Connection& connection) : connection_(connection) {}

  // Opens the stream, or moves the one that is open.
  void Watch(NumberedArea area);
  void Close();

  Inbox TakeInbox();

 private:
  using Call = StreamCall<v1::WatchResponse>;

  struct Stream {
    std::shared_ptr<Call> call;
    std::string watch_id;
    Expander expander;
    std::unordered_map<uint32_t, Npc> npcs;  // By handle.
    uint64_t area_number = 0;

    // A snapshot or a jump may span many messages, and is buffered until it is complete.
    bool complete = false;
    Updates buffered_npcs;
    std::optional<SmoothClock::Reading> buffered_clock;
    std::optional<std::vector<std::string>> buffered_flags;
  };

  void Open();
  void OnMessage(const v1::WatchResponse& message);
  void NoteVersions(const v1::WatchResponse& message);
  void Deliver();
  void OnEnd(const Error& error);
  void OnNewToken();
  void SendMove();
  void OnMoved(const NumberedArea& area, const Result<v1::MoveWatchResponse>& result);
  void Refuse(const NumberedArea& area, const Error& error);

  Connection& connection_;
  Reconnector reconnector_{connection_};
  std::unique_ptr<Stream> stream_;
  NumberedArea area_;
  std::optional<NumberedArea> next_area_;
  uint64_t refused_number_ = 0;
  bool moving_ = false;
  bool reopening_ = false;
  bool closed_ = false;
  bool map_changed_ = false;             // Possibly changed since the last delivery.
  std::optional<uint64_t> map_version_;  // Unset until the first stream begins.
  bool ways_changed_ = false;            // These two are like those of the map.
  std::optional<uint64_t> ways_version_;
  std::unordered_set<std::string> delivered_;  // The NPCs that the view has, or will have.

  std::mutex mutex_;
  Inbox inbox_;
};

}  // namespace belfry
