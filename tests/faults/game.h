#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "faults/disk.h"
#include "faults/game_state.h"
#include "support/seeded_random.h"

namespace belfry::faults {

// The world that the game is played in, and an edit of it that changes no key of its GameState.
std::string World(bool edited = false);

// A game that changes the keys of a GameState at random, and tracks the expected value of each. It
// has one change of a key under way at a time, and retries that until it is acknowledged.
class Game {
 public:
  // Each value that a key may have.
  using Allowed = std::map<std::string, std::set<int64_t>>;

  Game(test::Rig& rig, const Disk& disk, test::SeededRandom rng)
      : rig_(rig), disk_(disk), rng_(rng) {}

  // None of these waits for an answer.
  void ChangeAKey();
  void Retry();
  void RepeatAnOldRequest();

  // A talk, control, a short order or a reload: these move NPCs, and change no key.
  void DisturbNpcs();

  void OnCrash();

  // Throws if an answer was wrong, or if `state` could not be those of a shard that is at rest.
  void Check(GameState state);

  // What a backup that begins now may hold. It grows with each change, until the next call.
  const Allowed& TrackFromNow();

  int64_t acknowledged_time_ms() const { return acknowledged_time_ms_; }
  int64_t acknowledged() const { return std::ssize(old_); }
  int64_t refused() const { return refused_; }

 private:
  using Answer = std::function<void(const absl::StatusOr<std::string>&)>;
  using Send = std::function<void(const Answer&)>;

  struct Change {
    std::string key;
    int64_t value = 0;
    Send send;
    bool is_erasure = false;  // It has no request id, and may be refused after it has been made.
    bool is_sent = false;
    bool may_be_made = false;  // Though it is not acknowledged.
  };

  struct Old {
    Send send;
    std::string reply;
  };

  Change ChangeOf(const std::string& key);
  Send SetClock(const std::string& request);
  template <typename Request, typename Response>
  Send Direct(const std::string& request);
  template <typename Request, typename Response, typename Call>
  Send Sender(const std::string& request, Call call);
  std::string NewId();

  void Submit(Change& change);
  void OnAnswer(const std::string& key, const absl::StatusOr<std::string>& answer);
  void Talk();
  void Control();

  test::Rig& rig_;
  const Disk& disk_;
  test::SeededRandom rng_;

  GameState expected_ = {{"jumps", 0},      {"paused", 0},      {"rate", 60},     {"flag rain", 0},
                         {"flag quest", 0}, {"order o0", 0},    {"order o1", 0},  {"raid r0", 0},
                         {"raid r1", 0},    {"animals pen", 1}, {"npc h:ann", 1}, {"npc h:cy", 0},
                         {"turns ann", 0},  {"turns ben", 0},   {"turns cat", 0}};
  std::map<std::string, Change> under_way_;
  std::vector<Old> old_;
  Allowed tracked_;
  std::string wrong_answer_;
  std::set<std::string> tokens_;
  std::vector<std::string> talks_;
  int64_t serial_ = 0;
  int64_t acknowledged_time_ms_ = 0;
  int64_t refused_ = 0;
};

}  // namespace belfry::faults
