#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <memory>

#include "belfry/v1/map.pb.h"
#include "shard/load.h"
#include "shard/loop.h"
#include "shard/options.h"
#include "shard/saver.h"
#include "shard/talk_desk.h"
#include "shard/timekeeper.h"
#include "watch/watchers.h"

namespace belfry::shard {

// How often a shard's Tick should be called, and so how often watchers get news.
inline constexpr std::chrono::milliseconds kFlushPeriod{50};

// One running world: its clock, NPCs, talks, watchers and database, behind the API's messages. It
// has no sockets and no threads of its own. Not thread-safe: call it on `loop`, and call Admit
// before each request.
class Shard {
 public:
  // SQLite is used on `disk` from then on. Both loops must be idle when the shard is destroyed.
  static absl::StatusOr<std::unique_ptr<Shard>> Open(std::shared_ptr<const sim::World> world,
                                                     Options options, Loop& loop, Loop& disk);

  // Lets time pass, ends leases, tells watchers, and saves in the background.
  void Tick();

  // Brings the world up to the present for a request, or says why it cannot be served.
  absl::Status Admit();

  // Refuses all from now on, ends every watch, and saves everything.
  void Stop(Saver::Done done);

  TalkDesk& talks() { return talk_desk_; }

  absl::StatusOr<v1::GetMapResponse> GetMap(const v1::GetMapRequest& request) const;
  absl::StatusOr<v1::GetNpcResponse> GetNpc(const v1::GetNpcRequest& request) const;
  absl::StatusOr<v1::ListNpcsResponse> ListNpcs(const v1::ListNpcsRequest& request) const;
  v1::GetClockResponse GetClock() const;
  v1::GetStatusResponse GetStatus() const;

  void SetClock(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply);
  absl::StatusOr<v1::FollowClockResponse> FollowClock(const v1::FollowClockRequest& request);

  // If this succeeds, `stream` must last until it is closed or given to EndWatch.
  absl::Status Watch(const v1::WatchRequest& request, watch::Stream& stream);
  absl::StatusOr<v1::MoveWatchResponse> MoveWatch(const v1::MoveWatchRequest& request);
  void OnWritten(const watch::Stream& stream);
  void EndWatch(const watch::Stream& stream) { watchers_.Remove(stream); }

 private:
  Shard(std::shared_ptr<const sim::World> world, Options options, Loaded loaded, Loop& loop,
        Loop& disk);

  void Flush();

  std::shared_ptr<const sim::World> world_;
  Options options_;
  Loaded loaded_;
  sim::Simulation& simulation_;
  sim::TalkLocks talk_locks_;
  watch::Watchers watchers_;
  Saver saver_;
  Timekeeper timekeeper_;
  TalkDesk talk_desk_;
  sim::RealTime started_;
  absl::Status serving_;
};

}  // namespace belfry::shard
