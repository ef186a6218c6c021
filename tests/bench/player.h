#pragma once

#include <boost/asio/io_context.hpp>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "belfry/v1/watch.pb.h"
#include "bench/connections/connection.h"
#include "bench/players.h"
#include "expander.h"
#include "support/seeded_random.h"

namespace belfry::bench {

// What all players share.
struct SharedState {
  boost::asio::io_context context{1};
  test::SeededRandom rng{1};
  Tally tally;
  std::optional<ClockReading> clock;
  int64_t awaited = 0;  // Snapshots, answers, and talks that have yet to be ended.

  size_t unshown = 0;  // See Players::Expect.
  RealTime last_shown;

  void At(RealTime time, std::function<void()> task);
  GameTime GameNow() const;
};

class Player {
 public:
  // Begins to watch.
  Player(SharedState& shared, const Endpoint& endpoint, std::string id,
         const PlayerProfile& profile);

  const PlayerView& player_view() const { return view_; }
  void BeginRecording();

  void Expect(int field_number) { expected_field_ = field_number; }
  void Stroll();
  void Talk(RealTime due);
  void AskHealth(RealTime due);

 private:
  template <typename Response, typename Then>
  void Call(const std::string& method, const google::protobuf::Message& request, Then then);

  void EndTalk(const std::string& token);
  void OnMessage(std::string_view bytes);
  void OnEntered(const v1::WatchResponse::Entered& entered);
  void OnChanged(const v1::WatchResponse::Changed& changed);
  void CountWalk(const v1::WatchResponse::Changed& changed, const Npc& npc);
  void Record(const std::string& npc_id, const Npc* npc);

  SharedState& shared_;
  std::string id_;
  Protocol protocol_;
  std::unique_ptr<Connection> connection_;
  PlayerView view_;
  Expander expander_;
  std::string watch_id_;
  uint64_t sequence_ = 0;
  bool synced_ = false;
  std::deque<RealTime> moves_;  // When those strolls were made that the shard has yet to confirm.
  int expected_field_ = 0;
};

}  // namespace belfry::bench
