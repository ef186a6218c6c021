#include "feed.h"

#include <utility>

namespace belfry {
namespace {

using World = v1::WorldService::Stub;

constexpr std::chrono::milliseconds kReopenPause{200};
constexpr std::chrono::milliseconds kMovePause{100};
constexpr int kMostHeldNpcs = 10'000;

bool IsWrongArea(const Error& error) {
  return error.code == ErrorCode::kInvalid || error.reason == "UNKNOWN_NPC";
}

}  // namespace

void Feed::Watch(v1::Area area) {
  next_area_ = std::move(area);
  if (stream_ != nullptr) {
    SendMove();
  } else if (!reopening_) {
    Open();
  }
}

void Feed::Close() {
  closed_ = true;
  if (stream_ != nullptr) stream_->context.TryCancel();
}

Feed::Inbox Feed::TakeInbox() {
  const std::lock_guard lock(mutex_);
  return std::exchange(inbox_, {.live = inbox_.live, .error = inbox_.error});
}

void Feed::Open() {
  reopening_ = false;
  if (closed_) return;
  area_ = std::exchange(next_area_, std::nullopt).value_or(area_);
  v1::WatchRequest request;
  *request.mutable_area() = area_;
  if (area_.has_circle() || area_.has_box()) {
    for (const std::string& id : delivered_) {
      if (request.held_npc_ids_size() < kMostHeldNpcs) request.add_held_npc_ids(id);
    }
  }
  stream_ = std::make_unique<Stream>();
  stream_->reader = connection_.stub<World>().AsyncWatch(
      &stream_->context, request, connection_.queue(),
      connection_.Tag([self = shared_from_this()](bool ok) { self->ReadOn(ok); }));
}

void Feed::ReadOn(bool ok) {
  const std::shared_ptr<Feed> self = shared_from_this();
  if (!ok) {
    stream_->reader->Finish(&stream_->status, connection_.Tag([self](bool) { self->OnEnd(); }));
    return;
  }
  stream_->reader->Read(&stream_->message, connection_.Tag([self](bool read) {
    if (read) self->OnMessage(self->stream_->message);
    self->ReadOn(read);
  }));
}

// Until the snapshot is whole nothing is delivered, so the view goes from one whole state to the
// next.
void Feed::OnMessage(const v1::WatchResponse& message) {
  Stream& stream = *stream_;
  if (!message.watch_id().empty()) {
    stream.watch_id = message.watch_id();
    SendMove();
  }
  if (message.has_clock()) stream.clock = {FromWire(message.clock()), SteadyClock::now()};

  const std::lock_guard lock(mutex_);
  for (const uint32_t handle : message.left()) {
    const auto gone = stream.npcs.extract(handle);
    if (gone && stream.synced) Deliver(gone.mapped().id, std::nullopt);
  }
  for (const v1::WatchResponse::Entered& entered : message.entered()) {
    const Npc& npc = stream.npcs[entered.handle()] = FromWire(entered.npc());
    if (stream.synced) Deliver(npc.id, npc);
  }
  for (const v1::WatchResponse::Changed& changed : message.changed()) {
    const auto found = stream.npcs.find(changed.handle());
    if (found == stream.npcs.end()) continue;
    Update(found->second, changed.activity());
    if (stream.synced) Deliver(found->second.id, found->second);
  }

  const bool first = message.synced() && !std::exchange(stream.synced, true);
  if (first) DeliverSnapshot();
  if (stream.synced && stream.clock) {
    stream.clock->reconnected = first || (inbox_.clock && inbox_.clock->reconnected);
    inbox_.clock = std::exchange(stream.clock, std::nullopt);
    inbox_.lost_at.reset();
  }
}

void Feed::DeliverSnapshot() {
  for (const std::string& id : std::exchange(delivered_, {})) inbox_.npcs[id] = std::nullopt;
  for (const auto& [handle, npc] : stream_->npcs) Deliver(npc.id, npc);
  inbox_.live = true;
  inbox_.error.reset();
}

void Feed::Deliver(const std::string& id, std::optional<Npc> npc) {
  if (npc) {
    delivered_.insert(id);
  } else {
    delivered_.erase(id);
  }
  inbox_.npcs[id] = std::move(npc);
}

void Feed::OnEnd() {
  const Error error = FromWire(std::exchange(stream_, nullptr)->status, connection_.address());
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(inbox_.live, false)) inbox_.lost_at = SteadyClock::now();
    inbox_.error = error;
  }
  if (IsWrongArea(error) && !next_area_) return;
  reopening_ = true;
  connection_.After(kReopenPause, [self = shared_from_this()] { self->Open(); });
}

// One move at a time and a few a second, each with the latest area.
void Feed::SendMove() {
  if (closed_ || moving_ || !next_area_ || stream_ == nullptr || stream_->watch_id.empty()) return;
  v1::MoveWatchRequest request;
  request.set_watch_id(stream_->watch_id);
  request.set_sequence(++stream_->moves);
  *request.mutable_area() = *std::move(next_area_);
  next_area_.reset();
  moving_ = true;
  connection_.Call(&World::AsyncMoveWatch, request,
                   {.retry_for = {}, .timeout = connection_.patience().timeout},
                   [self = shared_from_this(), area = request.area()](const auto& result) {
                     self->OnMoved(area, result);
                   });
}

void Feed::OnMoved(const v1::Area& area, const Result<v1::MoveWatchResponse>& result) {
  const bool refused = !result.ok() && IsWrongArea(result.error());
  if (result.ok()) {
    area_ = area;
  } else if (!refused && !next_area_) {
    next_area_ = area;
  }
  if (const std::lock_guard lock(mutex_); inbox_.live) {
    inbox_.error = refused ? std::optional(result.error()) : std::nullopt;
  }
  connection_.After(kMovePause, [self = shared_from_this()] {
    self->moving_ = false;
    self->SendMove();
  });
}

}  // namespace belfry
