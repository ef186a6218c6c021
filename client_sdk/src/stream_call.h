#pragma once

#include <grpcpp/support/async_stream.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "connection.h"

namespace belfry {

// How long after a stream ends another is opened. A shard that has said no is asked less often.
inline std::chrono::milliseconds ReopenPause(const Error& error) {
  const bool said_no = error.code != ErrorCode::kUnavailable && error.code != ErrorCode::kInvalid;
  return std::chrono::milliseconds(said_no ? 1000 : 200);
}

// How long after one move of a stream the next may be sent.
inline constexpr std::chrono::milliseconds kMovePause{100};

// One call that streams messages from the shard. It lives until it has told `on_end` or
// `on_new_token`, which it does exactly once. For the connection's thread.
template <typename Message>
class StreamCall : public std::enable_shared_from_this<StreamCall<Message>> {
 public:
  template <typename Stub, typename Request>
  using Method = std::unique_ptr<grpc::ClientAsyncReader<Message>> (Stub::*)(grpc::ClientContext*,
                                                                             const Request&,
                                                                             grpc::CompletionQueue*,
                                                                             void*);

  struct Listener {
    std::function<void(const Message&)> on_message;
    std::function<void(const Error&)> on_end;
    std::function<void()> on_new_token;  // Nothing is lost if another call is started at once.
  };

  StreamCall(Connection& connection, Listener listener)
      : connection_(connection), listener_(std::move(listener)) {}

  template <typename Stub, typename Request>
  void Start(Method<Stub, Request> method, const Request& request) {
    authorization_ = connection_.Authorize(context_);
    connection_.renewals()[this] = [this] {
      renewing_ = true;
      Cancel();
    };
    void* started =
        connection_.Tag([self = this->shared_from_this()](bool ok) { self->ReadOn(ok); });
    reader_ = (connection_.stub<Stub>(connection_.address()).*method)(&context_, request,
                                                                      connection_.queue(), started);
  }

  // From `on_message`: reads nothing more until Resume, so that the shard holds back the rest.
  void Pause() { paused_ = true; }

  void Resume() {
    if (std::exchange(paused_, false)) ReadOn(true);
  }

  void Cancel() {
    context_.TryCancel();
    Resume();
  }

 private:
  void ReadOn(bool ok) {
    const auto self = this->shared_from_this();
    if (ok) {
      reader_->Read(&message_, connection_.Tag([self](bool read) { self->OnRead(read); }));
    } else {
      reader_->Finish(&status_, connection_.Tag([self](bool) { self->OnFinished(); }));
    }
  }

  void OnRead(bool ok) {
    if (ok) listener_.on_message(message_);
    if (!paused_) ReadOn(ok);
  }

  void OnFinished() {
    connection_.renewals().erase(this);
    if (renewing_) return listener_.on_new_token();
    const Error error = FromWire(status_, connection_.address());
    if (error.code == ErrorCode::kUnauthenticated) connection_.token().OnRefused(authorization_);
    listener_.on_end(error);
  }

  Connection& connection_;
  Listener listener_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReader<Message>> reader_;
  Message message_;
  grpc::Status status_;
  std::string authorization_;
  bool paused_ = false;
  bool renewing_ = false;
};

}  // namespace belfry
