#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "belfry/v1/world_service.grpc.pb.h"
#include "connection.h"
#include "smooth_clock.h"

namespace belfry {

// Keeps one Watch stream open and reads it without pause, so that a slow frame never backs it up.
// What it reads is merged into an inbox that holds at most one item for each NPC.
// TakeInbox is for the game's thread, and all else for the connection's.
class Feed : public std::enable_shared_from_this<Feed> {
 public:
  struct Inbox {
    std::map<std::string, std::optional<Npc>> npcs;  // The latest of each; unset if it has left.
    std::optional<SmoothClock::Reading> clock;
    std::optional<SteadyClock::time_point> lost_at;  // Later than `clock`.
    bool live = false;
    std::optional<Error> error;
  };

  explicit Feed(Connection& connection) : connection_(connection) {}

  // Opens the stream, or moves the one that is open.
  void Watch(v1::Area area);
  void Close();

  Inbox TakeInbox();

 private:
  struct Stream {
    grpc::ClientContext context;
    std::unique_ptr<grpc::ClientAsyncReader<v1::WatchResponse>> reader;
    v1::WatchResponse message;
    grpc::Status status;

    std::string watch_id;
    uint64_t moves = 0;
    std::unordered_map<uint32_t, Npc> npcs;  // By handle.
    std::optional<SmoothClock::Reading> clock;
    bool synced = false;
  };

  void Open();
  void ReadOn(bool ok);
  void OnMessage(const v1::WatchResponse& message);
  void DeliverSnapshot();
  void Deliver(const std::string& id, std::optional<Npc> npc);
  void OnEnd();
  void SendMove();
  void OnMoved(const v1::Area& area, const Result<v1::MoveWatchResponse>& result);

  Connection& connection_;
  std::unique_ptr<Stream> stream_;
  v1::Area area_;
  std::optional<v1::Area> next_area_;
  bool moving_ = false;
  bool reopening_ = false;
  bool closed_ = false;
  std::unordered_set<std::string> delivered_;  // The NPCs that the view has, or will have.

  std::mutex mutex_;
  Inbox inbox_;
};

}  // namespace belfry
