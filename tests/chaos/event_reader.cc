#include "chaos/event_reader.h"

#include <utility>

#include "chaos/fault_injector.h"

namespace belfry::chaos {
namespace {

constexpr int kDeliveriesPerHop = 3;

ReceivedEvent ToReceivedEvent(const Event& event) {
  return {.cursor = event.cursor,
          .time_ms = event.time.time_since_epoch().count(),
          .kind = event.kind,
          .subject = event.npc.id.empty() ? event.subject : event.npc.id,
          .player = event.player_id,
          .turns = event.relationship ? static_cast<int64_t>(event.relationship->turn_count) : 0};
}

}  // namespace

EventReader::EventReader(std::string name, const std::string& address, StreamPolicy policy,
                         std::vector<EventKind> filter, Recorder& recorder)
    : name_(std::move(name)),
      policy_(policy),
      filter_(std::move(filter)),
      recorder_(recorder),
      client_(Client::Connect({.address = address})) {}

void EventReader::Act() {
  if (policy_ != StreamPolicy::kKeepOpen && deliveries_ >= kDeliveriesPerHop) stream_.reset();
  if (policy_ == StreamPolicy::kReopenWhenBehind && stream_ == nullptr && !IsLeftBehind()) return;
  Poll();
}

Comparison EventReader::Compare(const Cursor& latest) {
  Poll();
  const auto fact = [&](const Cursor& cursor) {
    return filter_.empty() ? "cursor " + ToText(cursor) : "epoch " + std::to_string(cursor.epoch);
  };
  return {.client = name_, .shown = {fact(cursor_)}, .due = {fact(latest)}};
}

void EventReader::Poll() {
  if (stream_ == nullptr) {
    stream_ = client_->director().WatchEvents({.kinds = filter_}, cursor_);
    reopened_ = cursor_ != Cursor();
    deliveries_ = 0;
  }
  const EventBatch batch = stream_->Poll();
  const Cursor last = std::exchange(cursor_, stream_->cursor().value_or(cursor_));
  if (cursor_ == last && batch.events.empty() && !batch.gap) return;

  Delivery delivery{.reader = name_,
                    .filter = filter_,
                    .at = recorder_.Now(),
                    .reopened = std::exchange(reopened_, false),
                    .gap = batch.gap,
                    .cursor = cursor_};
  for (const Event& event : batch.events) delivery.events.push_back(ToReceivedEvent(event));
  recorder_.Add(&History::deliveries, std::move(delivery));
  ++deliveries_;
}

bool EventReader::IsLeftBehind() const {
  const Cursor heard = recorder_.Read([](const History& history) {
    return history.deliveries.empty() ? Cursor() : history.deliveries.back().cursor;
  });
  return heard.epoch != cursor_.epoch || heard.revision > cursor_.revision + kEventHistory;
}

}  // namespace belfry::chaos
