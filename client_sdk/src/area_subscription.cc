#include "area_subscription.h"

#include <algorithm>
#include <utility>

namespace belfry {
namespace {

constexpr int kMostHeldNpcs = 10'000;

}  // namespace

void AreaSubscription::Watch(NumberedArea area) {
  if (const std::optional<Error> error = CheckText(area.area)) return Refuse(area, *error);
  next_area_ = std::move(area);
  if (stream_ != nullptr) {
    SendMove();
  } else if (!reopening_) {
    Open();
  }
}

void AreaSubscription::Close() {
  closed_ = true;
  if (stream_ != nullptr) stream_->call->Cancel();
}

AreaSubscription::Inbox AreaSubscription::TakeInbox() {
  const std::lock_guard lock(mutex_);
  return std::exchange(inbox_, {.status = inbox_.status});
}

void AreaSubscription::Open() {
  reopening_ = false;
  if (closed_) return;
  area_ = std::exchange(next_area_, std::nullopt).value_or(area_);
  stream_ = std::make_unique<Stream>();
  stream_->area_number = area_.number;

  v1::WatchRequest request;
  *request.mutable_area() = area_.area;
  request.set_compact(connection_.has_compact_views());
  const bool has_edge = area_.area.has_circle() || area_.area.has_box();
  for (const std::string& id : delivered_) {
    stream_->buffered_npcs[id] = std::nullopt;  // Gone, unless the snapshot has it.
    if (has_edge && request.held_npc_ids_size() < kMostHeldNpcs) request.add_held_npc_ids(id);
  }
  const std::shared_ptr<AreaSubscription> self = shared_from_this();
  stream_->call = std::make_shared<Call>(
      connection_,
      Call::Listener{[self](const auto& message) { self->OnMessage(message); },
                     [self](const Error& error) { self->OnEnd(error); },
                     [self] { self->OnNewToken(); }},
      &reconnector_);
  stream_->call->Start(&WorldStub::AsyncWatch, request);
}

void AreaSubscription::OnMessage(const v1::WatchResponse& message) {
  Stream& stream = *stream_;
  if (message.has_compact()) return OnMessage(stream.expander.Expand(message));
  if (!message.watch_id().empty()) {
    stream.watch_id = message.watch_id();
    SendMove();
  }
  if (message.has_clock()) stream.buffered_clock = {FromWire(message.clock()), SteadyClock::now()};
  // A stream's first message leaves them out if none is on.
  if (message.has_public_flags() || !message.watch_id().empty()) {
    stream.buffered_flags = ListFromWire(message.public_flags().on());
  }

  for (const uint32_t handle : message.left()) {
    if (const auto gone = stream.npcs.extract(handle))
      stream.buffered_npcs[gone.mapped().id].reset();
  }
  for (const v1::WatchResponse::Entered& entered : message.entered()) {
    const Npc& npc = stream.npcs[entered.handle()] = FromWire(entered.npc());
    stream.buffered_npcs[npc.id] = npc;
  }
  for (const v1::WatchResponse::Changed& changed : message.changed()) {
    const auto found = stream.npcs.find(changed.handle());
    if (found == stream.npcs.end()) continue;
    if (changed.has_npc()) found->second = FromWire(changed.npc());
    if (changed.has_activity()) Update(found->second, changed.activity());
    stream.buffered_npcs[found->second.id] = found->second;
  }

  NoteVersions(message);
  stream.area_number = std::max(stream.area_number, message.area_sequence());
  stream.complete = message.synced() || (stream.complete && !message.jumped());
  if (stream.complete) Deliver();
}

void AreaSubscription::NoteVersions(const v1::WatchResponse& message) {
  map_changed_ |= message.map_changed();
  if (!message.watch_id().empty() && map_version_)
    map_changed_ |= !message.has_map_version() || message.map_version() != map_version_;
  if (!message.watch_id().empty() || message.map_changed()) map_version_ = message.map_version();

  if (message.watch_id().empty() && !message.ways_changed()) return;
  ways_changed_ |= ways_version_ && message.ways_version() != ways_version_;
  ways_version_ = message.ways_version();
}

void AreaSubscription::Deliver() {
  Updates updates = std::exchange(stream_->buffered_npcs, {});
  for (const auto& [id, npc] : updates) {
    if (npc) {
      delivered_.insert(id);
    } else {
      delivered_.erase(id);
    }
  }

  const std::lock_guard lock(mutex_);
  for (auto& [id, npc] : updates) inbox_.npcs[id] = std::move(npc);
  inbox_.map_changed |= std::exchange(map_changed_, false);
  inbox_.ways_changed |= std::exchange(ways_changed_, false);
  if (stream_->buffered_flags) inbox_.public_flags = std::exchange(stream_->buffered_flags, {});
  Status& status = inbox_.status;
  if (std::optional<SmoothClock::Reading> clock = std::exchange(stream_->buffered_clock, {})) {
    clock->reconnected = !status.live || (inbox_.clock && inbox_.clock->reconnected);
    inbox_.clock = clock;
    inbox_.lost_at.reset();
  }
  if (!status.live || stream_->area_number > refused_number_) status.error.reset();
  status.live = true;
  status.area_number = std::max(status.area_number, stream_->area_number);
}

void AreaSubscription::OnEnd(const Error& error) {
  stream_.reset();
  const bool refused = error.code == ErrorCode::kInvalid;
  if (refused) Refuse(area_, error);
  if (!refused || next_area_) {
    reopening_ = true;
    reconnector_.ReopenLater([self = shared_from_this()] { self->Open(); });
  }
  const std::lock_guard lock(mutex_);
  if (std::exchange(inbox_.status.live, false)) inbox_.lost_at = SteadyClock::now();
  inbox_.status.error = error;
}

void AreaSubscription::OnNewToken() {
  stream_.reset();
  Open();
}

// Moves are throttled and coalesced: one is in flight at a time, with the latest area.
void AreaSubscription::SendMove() {
  if (closed_ || moving_ || !next_area_ || stream_ == nullptr || stream_->watch_id.empty()) return;
  const NumberedArea area = *std::move(next_area_);
  next_area_.reset();
  moving_ = true;
  v1::MoveWatchRequest request;
  request.set_watch_id(stream_->watch_id);
  request.set_sequence(area.number);
  *request.mutable_area() = area.area;
  connection_.Call(
      &WorldStub::AsyncMoveWatch, request,
      {.retry_for = {}, .timeout = connection_.patience().timeout},
      [self = shared_from_this(), area](const auto& result) { self->OnMoved(area, result); });
}

void AreaSubscription::OnMoved(const NumberedArea& area,
                               const Result<v1::MoveWatchResponse>& result) {
  if (result.ok()) {
    if (area.number > area_.number) area_ = area;
  } else if (result.error().code == ErrorCode::kInvalid) {
    Refuse(area, result.error());
  } else if (!next_area_ && area.number > area_.number) {
    next_area_ = area;
  }
  connection_.After(kMovePause, [self = shared_from_this()] {
    self->moving_ = false;
    self->SendMove();
  });
}

void AreaSubscription::Refuse(const NumberedArea& area, const Error& error) {
  refused_number_ = area.number;
  const std::lock_guard lock(mutex_);
  inbox_.status.area_number = std::max(inbox_.status.area_number, area.number);
  inbox_.status.error = error;
}

}  // namespace belfry
