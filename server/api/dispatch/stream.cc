#include "api/dispatch/stream.h"

#include "api/dispatch/dispatcher.h"

namespace belfry::api {

void Stream::Open(const absl::Status& received) {
  if (!received.ok()) return Finish(received);
  subscription_ = method.subscribe(*this);
  absl::Status status = dispatcher_.Admit(*this);
  if (status.ok()) status = dispatcher_.streams().Add(*this, dispatcher_.policy().limits.watches);
  if (status.ok()) status = subscription_->Begin(dispatcher_.shard());
  dispatcher_.Conclude(*this, status, nullptr);
  request.reset(method.request_type->New());  // It may be large, and the stream may last for hours.
  if (!status.ok()) Finish(status);
}

void Stream::OnWritten(bool ok) {
  writing_since.reset();
  if (ended_at) {
    Terminate(end_);
  } else if (ok) {
    subscription_->OnWritten(dispatcher_.shard());
  } else {
    End(absl::CancelledError());
  }
}

void Stream::End(const absl::Status& why) {
  if (ended_at) return;
  subscription_->End(dispatcher_.shard());
  Close(why);
}

void Stream::Unregister() { dispatcher_.streams().Remove(*this); }

void Stream::Write(const google::protobuf::Message& message, bool has_more) {
  ++message_count;
  writing_since = Clock::now();
  Transmit(message, has_more);
}

void Stream::SetWatchId(const std::string& new_watch_id) {
  dispatcher_.streams().SetWatchId(*this, new_watch_id);
}

void Stream::Close(const absl::Status& status) {
  if (ended_at) return;
  if (!status.ok()) dispatcher_.OnStreamFailed(*this, status);
  Finish(status);
}

void Stream::Finish(const absl::Status& status) {
  ended_at = Clock::now();
  end_ = status;
  if (!writing_since) Terminate(end_);
}

}  // namespace belfry::api
