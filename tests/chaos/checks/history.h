#pragma once

#include <belfry/events.h>

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// What the clients of one run asked and were told, and what was done to the shard meanwhile.
namespace belfry::chaos {

// Monotonic real time: a length, or a moment counted from the start of the run.
using RealTime = std::chrono::microseconds;

struct Span {
  RealTime began{};
  RealTime ended{};
};

enum class Outcome {
  kUnanswered,  // It may have taken effect, or may still.
  kDone,
  kRefused,
};

// One try of a call about a talk. Each request is made as a player of its own, so that no talk
// replaces another.
struct TalkCall {
  enum class Verb { kBegin, kRenew, kEnd };

  Verb verb = Verb::kBegin;
  std::string npc;
  std::string request_id;  // Of the talk's kBegin, and also its player.
  std::string token;       // Of a kBegin, the one that it was given.
  Span span;
  Outcome outcome = Outcome::kUnanswered;
  std::string refusal;
  std::optional<TalkEnd> end;
  RealTime lease_left{};

  bool found_it_live() const { return outcome == Outcome::kDone && !end; }
  bool found_it_busy() const { return refusal == "NPC_BUSY"; }
};

// A director's request, with all its tries. No kind is idempotent, so a duplicate is detectable.
struct Change {
  enum class Kind { kStep, kJump, kTurn, kOrder, kCancel, kSpawn, kRemove };

  Kind kind = Kind::kStep;
  std::string request_id;
  std::string subject;  // An NPC, or the order to cancel.
  int64_t amount = 0;   // Game milliseconds, or trust.
  std::vector<Span> tries;
  bool seen_applied = false;  // Another client saw its effect before the second try.

  // Of the last try.
  Outcome outcome = Outcome::kUnanswered;
  std::string refusal;
  int64_t count = 0;  // The clock's generation, or the relationship's turns.
  int64_t value = 0;  // The clock's time, or the trust.
  std::string order_id;
};

inline constexpr Change::Kind kChangeKinds[] = {
    Change::Kind::kStep,   Change::Kind::kJump,  Change::Kind::kTurn,  Change::Kind::kOrder,
    Change::Kind::kCancel, Change::Kind::kSpawn, Change::Kind::kRemove};

// The part of the shard's state that a Change can affect.
struct DirectedState {
  struct RelationshipState {
    int64_t turns = 0;
    int64_t trust = 0;

    bool operator==(const RelationshipState&) const = default;
  };

  int64_t time_ms = 0;
  int64_t generation = 0;
  std::map<std::string, RelationshipState> relationships;  // By NPC, of those that have had a turn.
  std::set<std::string> orders;
  std::set<std::string> npcs;

  bool operator==(const DirectedState&) const = default;
};

// The directed state, read while the clock is paused and no director is waiting for an answer.
struct Checkpoint {
  RealTime at{};
  int64_t most_run_ms = 0;  // How far the clock can have run by itself since the last checkpoint.
  DirectedState state;
};

struct ReceivedEvent {
  Cursor cursor;
  int64_t time_ms = 0;
  EventKind kind = EventKind::kUnknown;
  std::string subject;  // Its NPC, if it has one.
  std::string player;
  int64_t turns = 0;

  bool operator==(const ReceivedEvent&) const = default;
};

// One poll of a reader, which goes on from the cursor of that reader's last.
struct Delivery {
  std::string reader;
  std::vector<EventKind> filter;  // Empty for every kind.
  RealTime at{};
  bool reopened = false;  // It is the first of a stream that was opened at that cursor.
  std::optional<Gap> gap;
  std::vector<ReceivedEvent> events;
  Cursor cursor;
};

// What a client showed once it agreed with a quiet shard, or had had a minute to. Each item is a
// line of text.
struct Comparison {
  std::string client;
  Span wait;
  std::set<std::string> shown;
  std::set<std::string> due;
  std::set<std::string> fringe;  // True, and just beyond an area's edge: it may show them or not.
};

struct Fault {
  enum class Kind { kKill, kTerminate, kLongStall, kShortStall, kCut, kLostReplies };

  Kind kind = Kind::kKill;
  // The process exited at some moment of this span, or was stopped for all of it.
  Span span;

  bool restarts() const { return kind == Kind::kKill || kind == Kind::kTerminate; }
  bool stalls() const { return kind == Kind::kLongStall || kind == Kind::kShortStall; }
};

inline constexpr Fault::Kind kFaultKinds[] = {Fault::Kind::kKill,      Fault::Kind::kTerminate,
                                              Fault::Kind::kLongStall, Fault::Kind::kShortStall,
                                              Fault::Kind::kCut,       Fault::Kind::kLostReplies};

// Faults, checkpoints and each reader's deliveries are in order of time.
struct History {
  std::map<std::string, int> max_talkers;  // By NPC.
  std::vector<Fault> faults;
  std::vector<TalkCall> talk_calls;
  std::vector<Change> changes;
  std::vector<Checkpoint> checkpoints;
  std::vector<Delivery> deliveries;
  std::vector<Comparison> comparisons;
  std::string abort_reason;  // Why the run could not go on. Empty if it came to its end.
};

std::string_view WordFor(Change::Kind kind);
std::string_view WordFor(Fault::Kind kind);

// As the written history and the checks' findings spell them.
std::string ToText(RealTime time);
std::string ToText(const Cursor& cursor);

// One record a line, in order of when each began.
void Write(const History& history, std::ostream& out);

}  // namespace belfry::chaos
