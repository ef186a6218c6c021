#include "belfry/events.h"

#include <deque>
#include <mutex>
#include <utility>

#include "belfry/v1/director_service.grpc.pb.h"
#include "stream_call.h"

namespace belfry {
namespace {

constexpr size_t kMostHeldEvents = 10'000;

struct Standing {
  bool live = false;
  std::optional<Error> error;
};

// The events from one gap to the next, and the cursor after them.
struct Tidings {
  EventBatch batch;
  Cursor cursor;
};

// Keeps a WatchEvents stream open, each from where the last one ended. Take is for the game's
// thread, and all else for the connection's.
class EventFeed : public std::enable_shared_from_this<EventFeed> {
 public:
  EventFeed(Connection& connection, v1::WatchEventsRequest request)
      : connection_(connection), request_(std::move(request)) {}

  void Open() {
    if (closed_) return;
    if (const std::optional<Error> error = CheckText(request_)) return OnEnd(*error);
    const std::shared_ptr<EventFeed> self = shared_from_this();
    call_ = std::make_shared<Call>(
        connection_, Call::Listener{[self](const auto& message) { self->OnMessage(message); },
                                    [self](const Error& error) { self->OnEnd(error); },
                                    [self] { self->OnNewToken(); }});
    call_->Start(&v1::DirectorService::Stub::AsyncWatchEvents, request_);
  }

  void Close() {
    closed_ = true;
    if (call_ != nullptr) call_->Cancel();
  }

  std::pair<std::optional<Tidings>, Standing> Take() {
    const std::lock_guard lock(mutex_);
    if (inbox_.empty()) return {std::nullopt, standing_};
    Tidings first = std::move(inbox_.front());
    inbox_.pop_front();
    const bool was_full = held_ >= kMostHeldEvents;
    held_ -= first.batch.events.size();
    if (was_full && held_ < kMostHeldEvents) {
      connection_.Post([self = shared_from_this()] {
        if (self->call_ != nullptr) self->call_->Resume();
      });
    }
    return {std::move(first), standing_};
  }

 private:
  using Call = StreamCall<v1::WatchEventsResponse>;

  void OnMessage(const v1::WatchEventsResponse& message) {
    if (closed_) return;
    *request_.mutable_after() = message.cursor();
    std::vector<Event> events = ListFromWire(message.events());
    const bool after_gap = message.gap() != v1::GAP_UNSPECIFIED;

    const std::lock_guard lock(mutex_);
    if (after_gap || inbox_.empty()) inbox_.emplace_back();
    auto& [batch, cursor] = inbox_.back();
    if (after_gap) batch.gap = Known<Gap>(message.gap());
    std::ranges::move(events, std::back_inserter(batch.events));
    cursor = FromWire(message.cursor());
    standing_ = {.live = true};
    held_ += events.size();
    if (held_ >= kMostHeldEvents) call_->Pause();
  }

  void OnEnd(const Error& error) {
    call_.reset();
    if (error.code != ErrorCode::kInvalid) {
      connection_.After(ReopenPause(error), [self = shared_from_this()] { self->Open(); });
    }
    const std::lock_guard lock(mutex_);
    standing_ = {.error = error};
  }

  void OnNewToken() {
    call_.reset();
    Open();
  }

  Connection& connection_;
  v1::WatchEventsRequest request_;  // With the cursor of the last message.
  std::shared_ptr<Call> call_;
  bool closed_ = false;

  std::mutex mutex_;  // Guards the three below.
  std::deque<Tidings> inbox_;
  size_t held_ = 0;  // The events in it.
  Standing standing_;
};

}  // namespace

struct EventStream::Parts {
  std::shared_ptr<Connection> connection;
  std::shared_ptr<EventFeed> feed;
  std::optional<Cursor> cursor;
  Standing standing;
};

EventStream::EventStream(std::shared_ptr<Connection> connection, const EventFilter& filter,
                         std::optional<Cursor> after)
    : parts_(std::make_unique<Parts>()) {
  v1::WatchEventsRequest request;
  *request.mutable_filter() = ToWire(filter);
  if (after) *request.mutable_after() = ToWire(*after);
  parts_->cursor = after;
  parts_->feed = std::make_shared<EventFeed>(*connection, std::move(request));
  parts_->connection = std::move(connection);
  parts_->connection->Post([feed = parts_->feed] { feed->Open(); });
}

EventStream::~EventStream() {
  parts_->connection->Post([feed = std::move(parts_->feed)] { feed->Close(); });
}

EventBatch EventStream::Poll() {
  std::optional<Tidings> stretch;
  std::tie(stretch, parts_->standing) = parts_->feed->Take();
  if (!stretch) return {};
  parts_->cursor = stretch->cursor;
  return std::move(stretch->batch);
}

const std::optional<Cursor>& EventStream::cursor() const { return parts_->cursor; }

bool EventStream::live() const { return parts_->standing.live; }

const std::optional<Error>& EventStream::error() const { return parts_->standing.error; }

}  // namespace belfry
