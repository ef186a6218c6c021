#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "belfry/relationship.h"
#include "belfry/result.h"
#include "belfry/talk.h"
#include "belfry/types.h"

namespace belfry {

class Connection;

// A place in a shard's log, just after the event with these numbers. Cursor() is before all that
// the shard still has.
struct Cursor {
  uint64_t epoch = 0;     // Each start of the shard is a new one.
  uint64_t revision = 0;  // From 1 in each epoch.

  auto operator<=>(const Cursor&) const = default;
};

enum class EventKind {
  kUnknown,

  // These have `npc`.
  kSetOff,         // It begins a walk, or takes one up again.
  kArrived,        // It has reached its spot, even if it leaves at once.
  kStayed,         // It stays where it is, with another plan or after a talk.
  kCrossed,        // It has gone through a door on its walk.
  kStopped,        // For a talk.
  kDriverChanged,  // It has another driver, order or raid, and has dropped any walk.
  kSpawned,        // By the game or by a reload.
  kRemoved,

  // These have `npc` and `player_id`.
  kTalkBegan,
  kTalkEnded,

  // Of the world. `subject` names the flag, marker, order or raid.
  kJumped,  // Where that put each NPC is not told.
  kFlagOn,
  kFlagOff,
  kAnimalsSet,
  kOrderGiven,
  kOrderCancelled,
  kOrderExpired,
  kRaidStarted,
  kRaidCalledOff,
  kRaidExpired,
  kReloaded,

  // These have `npc`, `player_id` and `relationship`.
  kInteracted,    // The game has reported a turn.
  kDemeanourSet,  // The model has given its words for that turn.

  kStranded,  // A transition: no open way leads to `npc.to`, so the NPC waits where it is.
};

struct Event {
  // An NPC as the event left it. The fields are those of belfry::Npc.
  struct Npc {
    std::string id;
    State previous_state = State::kUnknown;
    State state = State::kUnknown;
    Driver driver = Driver::kUnknown;
    std::string driver_id;
    Mode mode = Mode::kUnknown;
    std::string place;
    std::string to;
    Point position;
  };

  Cursor cursor;
  GameTime time;
  EventKind kind = EventKind::kUnknown;
  Npc npc;                // Its id is empty in an event of the world.
  std::string player_id;  // Empty once the player has been erased, as is `relationship`.
  TalkEnd talk_end = TalkEnd::kUnknown;  // Of kTalkEnded.
  std::string subject;
  std::optional<Relationship> relationship;  // Without the text of its last turn.
  bool hop = false;  // Part of a wanderer's walk from one of its points to the next.
};

// An event passes if it passes each part that is not empty. `npc_ids` and `markers` judge only the
// events that have an NPC.
struct EventFilter {
  std::vector<EventKind> kinds;
  std::vector<std::string> npc_ids;
  std::vector<std::string> markers;  // The NPC's `place` or `to` is one of them.

  // Also the hops of wanderers and their followers. The shard records them only while a stream that
  // asks for them is open.
  bool hops = false;
};

// Why events may be missing.
enum class Gap {
  kUnknown,
  kTooOld,     // The reader was further behind than the shard's history goes.
  kRestarted,  // History does not outlast the shard's process.
};

BELFRY_API std::string_view NameOf(EventKind kind);
BELFRY_API std::string_view NameOf(Gap gap);

struct EventBatch {
  std::optional<Gap> gap;  // Between the last batch and this one. Read the world afresh.
  std::vector<Event> events;
};

// A shard's events, in order and each once. When it loses the shard it reconnects, and resumes
// where it was. Use it from one thread at a time; nothing here blocks.
class BELFRY_API EventStream {
 public:
  ~EventStream();

  // What has come since the last call, as far as the next gap. A stream that is not polled stops
  // reading once it holds about 10,000 events, and the shard's history keeps the rest.
  EventBatch Poll();

  // How far Poll has got. Keep it to resume from in another run of the game.
  const std::optional<Cursor>& cursor() const;

  // Whether it was in touch with the shard at the last Poll. A stream that began without a cursor
  // has the events from when this first turned true.
  bool live() const;

  // Why it is not live. After kInvalid, a refused filter, it has given up.
  const std::optional<Error>& error() const;

 private:
  friend class Director;
  struct Parts;

  EventStream(std::shared_ptr<Connection> connection, const EventFilter& filter,
              std::optional<Cursor> after);

  std::unique_ptr<Parts> parts_;
};

}  // namespace belfry
