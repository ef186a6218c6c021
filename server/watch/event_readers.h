#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <optional>
#include <string>

#include "watch/event_log.h"
#include "watch/stream_writer.h"

namespace belfry::watch {

using EventStream = StreamWriter<v1::WatchEventsResponse>;

// An empty set matches everything.
struct EventFilter {
  absl::flat_hash_set<int> kinds;
  absl::flat_hash_set<std::string> npc_ids;
  absl::flat_hash_set<std::string> markers;
  bool hops = false;

  bool Passes(const EventLog& log, uint64_t revision) const;
};

// The WatchEvents subscriptions. Each is only a cursor into the log, which keeps what they have yet
// to read. That is bounded: a reader that falls too far behind is sent a gap. Not thread-safe: the
// shard's loop owns it.
class EventReaders {
 public:
  explicit EventReaders(EventLog& log) : log_(log) {}

  // `stream` must last until it is removed or closed. `after`, if it is of this epoch, is not
  // beyond the log's end.
  void Add(EventStream& stream, EventFilter filter, const std::optional<v1::Cursor>& after);
  void Remove(EventStream& stream);

  // Closes each stream once it has been sent the rest of the log.
  void CloseAll(const absl::Status& status, base::RealTime now);
  size_t size() const { return readers_.size(); }

  // Sends at most one message to each reader whose stream is free.
  void Flush(base::RealTime now);

  // The stream is free again. One with a backlog is sent more at once.
  void OnWritten(EventStream& stream, base::RealTime now);

 private:
  struct Reader {
    EventFilter filter;
    uint64_t read = 0;  // The last revision scanned.
    uint64_t sent = 0;  // The last revision sent as a cursor.
    v1::Gap gap = v1::GAP_UNSPECIFIED;
    base::RealTime heartbeat_due = base::RealTime::min();
    bool writing = false;
    bool backlog = false;
  };

  void Send(EventStream& stream, Reader& reader, base::RealTime now);
  void KeepUnread();
  void Drain(EventStream& stream, base::RealTime now);

  EventLog& log_;
  absl::flat_hash_map<EventStream*, Reader> readers_;
  size_t hop_readers_ = 0;
  uint64_t flushed_ = 0;             // The latest revision at the last Flush.
  uint64_t largest_burst_ = 0;       // The most events that have come between two of those.
  std::optional<absl::Status> end_;  // Set by CloseAll.
};

}  // namespace belfry::watch
