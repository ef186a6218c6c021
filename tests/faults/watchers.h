#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "faults/game_state.h"
#include "support/seeded_random.h"

namespace belfry::faults {

// A client's end of a backup. It takes a piece only when it is told to.
struct BackupClient : api::BackupStream {
  void Write(const v1::BackupResponse& message, bool has_more) override;
  void Close(const absl::Status& status) override { end = status; }

  void TakePiece(api::Shard& shard);

  std::string bytes;
  bool write_in_flight = false;
  std::optional<absl::Status> end;
};

// Watchers of an area, of a scene and of events. They stall at random, and reconnect after a
// restart, the event watcher at its cursor.
class Watchers {
 public:
  Watchers(test::Rig& rig, test::SeededRandom rng) : rig_(rig), rng_(rng) {}

  void Connect();
  void Disconnect();  // Before the shard is destroyed.
  void StallSome();

  // Throws if an event has been missed without a gap notice, or has come twice.
  void CheckEvents();

  // Lets all of them catch up, and throws unless they then see what the shard has.
  void CheckViews();

  int64_t gaps() const { return gaps_; }

 private:
  void CheckScene();

  test::Rig& rig_;
  test::SeededRandom rng_;
  test::WatchClient* viewer_ = nullptr;
  test::SceneClient* scene_client_ = nullptr;
  test::EventClient* reader_ = nullptr;
  std::optional<v1::Cursor> cursor_;
  int64_t gaps_ = 0;
};

}  // namespace belfry::faults
