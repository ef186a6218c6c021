#pragma once

#include <optional>
#include <string>

#include "belfry/v1/watch.pb.h"
#include "bench/link.h"
#include "bench/players.h"
#include "unit/sim/dice.h"

namespace belfry::bench {

// What all players share.
struct Scene {
  boost::asio::io_context context{1};
  sim::Dice dice{1};
  Tally tally;
  std::optional<ClockReading> clock;
  int64_t awaited = 0;  // Snapshots, answers, and talks that have yet to be ended.

  void At(RealTime time, std::function<void()> task);
  GameTime GameNow() const;
};

class Player {
 public:
  // Begins to watch.
  Player(Scene& scene, const Entrance& entrance, std::string id, const Part& part);

  const Sight& sight() const { return sight_; }
  void BeginRecording();

  void Stroll();
  void Talk(RealTime due);
  void AskHealth(RealTime due);

 private:
  template <typename Response, typename Then>
  void Call(const std::string& method, const google::protobuf::MessageLite& request, Then then);

  void EndTalk(const std::string& token);
  void OnMessage(std::string_view bytes);
  void OnEntered(const v1::WatchResponse::Entered& entered);
  void OnChanged(const v1::WatchResponse::Changed& changed);
  void CountWalk(const v1::WatchResponse::Changed& changed, const Npc& npc);
  void Record(const std::string& npc_id, const Npc* npc);

  Scene& scene_;
  std::string id_;
  Link link_;
  Sight sight_;
  std::string watch_id_;
  uint64_t sequence_ = 0;
  bool synced_ = false;
  bool moving_ = false;  // The shard has yet to confirm the last stroll.
};

}  // namespace belfry::bench
