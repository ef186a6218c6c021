#include "watch/event_readers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "codec/encode.h"

namespace belfry::watch {
namespace {

// Room for several changes in a row that each move everyone.
constexpr uint64_t kBacklogPerNpc = 8;

}  // namespace

bool EventFilter::Passes(const EventLog& log, uint64_t revision) const {
  if (!hops && log.IsHop(revision)) return false;
  if (!kinds.empty() && !kinds.contains(log.KindOf(revision))) return false;
  if (npc_ids.empty() && markers.empty()) return true;
  const EventLog::Names event = log.NamesOf(revision);
  if (event.npc_id.empty()) return true;
  return (npc_ids.empty() || npc_ids.contains(event.npc_id)) &&
         (markers.empty() || markers.contains(event.place) || markers.contains(event.to));
}

void EventReaders::Add(EventStream& stream, EventFilter filter,
                       const std::optional<v1::Cursor>& after) {
  Reader reader{std::move(filter), log_.latest()};
  if (after && after->epoch() == log_.epoch()) {
    reader.read = after->revision();
  } else if (after) {
    reader.read = log_.forgotten();
    if (after->epoch() != 0) reader.gap = v1::GAP_RESTARTED;
  }
  if (reader.filter.hops) log_.set_records_hops(++hop_readers_ > 0);
  readers_[&stream] = std::move(reader);
  KeepUnread();
}

void EventReaders::Remove(EventStream& stream) {
  const auto found = readers_.extract(&stream);
  if (!found.empty() && found.mapped().filter.hops) log_.set_records_hops(--hop_readers_ > 0);
}

void EventReaders::CloseAll(const absl::Status& status, base::RealTime now) {
  end_ = status;
  std::vector<EventStream*> idle;
  for (const auto& [stream, reader] : readers_) {
    if (!reader.writing) idle.push_back(stream);
  }
  for (EventStream* stream : idle) Drain(*stream, now);
}

void EventReaders::Flush(base::RealTime now) {
  for (auto& [stream, reader] : readers_) {
    if (!reader.writing) Send(*stream, reader, now);
  }
  KeepUnread();
  flushed_ = log_.latest();
}

// No burst can put a reader that was up to date too far behind, however large it is.
void EventReaders::KeepUnread() {
  largest_burst_ = std::max(largest_burst_, log_.latest() - flushed_);
  const uint64_t most = log_.capacity() + largest_burst_ + (kBacklogPerNpc * log_.most_npcs());
  uint64_t oldest = UINT64_MAX;
  for (const auto& [stream, reader] : readers_) {
    if (reader.read >= log_.forgotten() && log_.latest() - reader.read <= most)
      oldest = std::min(oldest, reader.read);
  }
  log_.KeepAfter(oldest);
}

void EventReaders::OnWritten(EventStream& stream, base::RealTime now) {
  const auto found = readers_.find(&stream);
  if (found == readers_.end()) return;
  found->second.writing = false;
  if (end_) return Drain(stream, now);
  if (found->second.backlog) Send(stream, found->second, now);
}

void EventReaders::Drain(EventStream& stream, base::RealTime now) {
  Reader& reader = readers_.at(&stream);
  Send(stream, reader, now);
  if (reader.backlog) return;
  Remove(stream);
  stream.Close(end_.value_or(absl::OkStatus()));
}

void EventReaders::Send(EventStream& stream, Reader& reader, base::RealTime now) {
  if (reader.read < log_.forgotten()) {
    reader.read = log_.forgotten();
    if (reader.gap == v1::GAP_UNSPECIFIED) reader.gap = v1::GAP_TOO_OLD;
    KeepUnread();
  }
  v1::WatchEventsResponse message;
  message.set_gap(std::exchange(reader.gap, v1::GAP_UNSPECIFIED));
  while (reader.read < log_.latest() && message.events_size() < codec::kMaxItemsPerMessage) {
    ++reader.read;
    if (reader.filter.Passes(log_, reader.read)) log_.Encode(reader.read, *message.add_events());
  }
  reader.backlog = reader.read < log_.latest();

  // Even a client whose filter matches nothing needs a fresh cursor, since it could not resume from
  // one that the log has dropped.
  const bool needs_cursor =
      now >= reader.heartbeat_due || reader.read - reader.sent > log_.capacity() / 4;
  if (message.events().empty() && message.gap() == v1::GAP_UNSPECIFIED && !needs_cursor) return;
  message.mutable_cursor()->set_epoch(log_.epoch());
  message.mutable_cursor()->set_revision(reader.read);
  reader.sent = reader.read;
  reader.heartbeat_due = now + codec::kHeartbeat;
  reader.writing = true;
  stream.Write(message, reader.backlog);
}

}  // namespace belfry::watch
