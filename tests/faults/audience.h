#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "faults/facts.h"
#include "support/dice.h"

namespace belfry::faults {

// A client's end of a backup. It takes a piece only when it is told to.
struct Archivist : shard::BackupStream {
  void Write(const v1::BackupResponse& message, bool has_more) override;
  void Close(const absl::Status& status) override { end = status; }

  void TakePiece(shard::Shard& shard);

  std::string bytes;
  bool write_in_flight = false;
  std::optional<absl::Status> end;
};

// Watchers of an area, of a scene and of events. They stall at random, and come back after a
// restart, the last from where it had got to.
class Audience {
 public:
  Audience(test::Rig& rig, test::Dice dice) : rig_(rig), dice_(dice) {}

  void Arrive();
  void Leave();  // Before the shard goes.
  void StallSome();

  // Throws if an event has been missed in silence, or has come twice.
  void CheckEvents();

  // Lets all of them catch up, and throws unless they then see what the shard has.
  void CheckViews();

  int64_t gaps() const { return gaps_; }

 private:
  void CheckScene();

  test::Rig& rig_;
  test::Dice dice_;
  test::Viewer* viewer_ = nullptr;
  test::Follower* follower_ = nullptr;
  test::Reader* reader_ = nullptr;
  std::optional<v1::Cursor> cursor_;
  int64_t gaps_ = 0;
};

}  // namespace belfry::faults
