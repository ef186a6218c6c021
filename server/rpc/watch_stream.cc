#include "rpc/watch_stream.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include <optional>
#include <utility>

#include "rpc/status.h"

namespace belfry::rpc {
namespace {

// Waits for one call and serves it. What gRPC says of the call is only passed on to the shard's
// loop, where all the state lives. It deletes itself.
template <typename Request, typename Message>
class WatchStream final : public watch::Outlet<Message>, private OpenStream {
 public:
  static void Await(Gate& gate, access::Role least, NextCall next_call) {
    auto* stream = new WatchStream(gate, least, std::move(next_call));
    stream->context_.AsyncNotifyWhenDone(&stream->on_done_);
    stream->next_call_(&stream->context_, &stream->bytes_, &stream->writer_, gate.sender.queue(),
                       gate.sender.queue(), &stream->on_call_);
  }

  void Write(const Message& message, bool has_more) override {
    bool is_own = false;
    grpc::SerializationTraits<Message>::Serialize(message, &bytes_, &is_own);
    if constexpr (requires { message.watch_id(); }) {
      if (!message.watch_id().empty()) gate_.streams.Name(*this, message.watch_id());
    }
    ++message_count;
    writing_since = Clock::now();
    has_more_ = has_more;
    gate_.sender.Send([this] { writer_.Write(bytes_, &on_written_); });
  }

  void Close(const absl::Status& status) override {
    if (end_) return;
    if (!absl::IsCancelled(status)) gate_.CountIfError(status);
    if (!status.ok()) gate_.Audit(call, status);  // For a backup that has failed part way.
    Finish(status);
  }

 private:
  WatchStream(Gate& gate, access::Role least, NextCall next_call)
      : gate_(gate), least_(least), next_call_(std::move(next_call)) {
    gate_.sender.AddStream();
  }
  ~WatchStream() override { gate_.sender.RemoveStream(); }

  // On the sender's thread.
  absl::Status Receive() {
    call = {&context_, &request_};
    absl::Status received = gate_.Receive(call, least_, bytes_, request_);
    bytes_.Clear();
    return received;
  }

  void Begin() {
    absl::Status status = gate_.Admit(call);
    if (status.ok()) status = gate_.streams.Add(*this, gate_.front.limits.watches);
    if (status.ok()) status = gate_.shard->Watch(request_, *this);
    gate_.Conclude(call, status, nullptr);
    request_ = {};
    if (!status.ok()) Finish(status);
  }

  void OnWritten(bool ok) {
    writing_since.reset();
    if (end_) {
      writer_.Finish(*end_, &on_finished_);
    } else if (ok) {
      gate_.shard->OnWritten(*this);
    } else {
      End(absl::CancelledError());
    }
  }

  // For each of two: that the call is over, by either side, and that our Finish is.
  void OnOver() {
    End(absl::CancelledError());
    if (!std::exchange(half_over_, true)) return;
    gate_.streams.Remove(*this);
    delete this;
  }

  void End(const absl::Status& why) override {
    if (end_) return;
    gate_.shard->EndWatch(*this);
    Close(why);
  }

  void Cut() override { context_.TryCancel(); }

  void Finish(const absl::Status& status) {
    ended_at = Clock::now();
    end_ = ToGrpc(status);
    if (!writing_since) writer_.Finish(*end_, &on_finished_);
  }

  Gate& gate_;
  access::Role least_;
  NextCall next_call_;
  grpc::ServerContext context_;
  grpc::ServerAsyncWriter<grpc::ByteBuffer> writer_{&context_};
  grpc::ByteBuffer bytes_;  // The request, and then the message that is being written.
  Request request_;
  bool has_more_ = false;
  bool half_over_ = false;
  std::optional<grpc::Status> end_;  // Finish is called once, when no write is in flight.

  Sender::Reaction on_call_ = [this](bool ok) {
    if (!ok) {  // The server is shutting down.
      delete this;
      return;
    }
    Await(gate_, least_, next_call_);
    gate_.loop.Post([this, received = Receive()] { received.ok() ? Begin() : Finish(received); });
  };
  Sender::Reaction on_written_ = [this](bool ok) {
    bytes_.Clear();
    gate_.sender.Report([this, ok] { OnWritten(ok); }, /*urgent=*/has_more_ || !ok);
  };
  Sender::Reaction on_done_ = [this](bool /*ok*/) { gate_.loop.Post([this] { OnOver(); }); };
  Sender::Reaction on_finished_ = on_done_;
};

}  // namespace

void ServeWatches(Gate& gate, access::Role least, NextCall next_call) {
  WatchStream<v1::WatchRequest, v1::WatchResponse>::Await(gate, least, std::move(next_call));
}

void ServeSceneWatches(Gate& gate, access::Role least, NextCall next_call) {
  WatchStream<v1::WatchSceneRequest, v1::WatchSceneResponse>::Await(gate, least,
                                                                    std::move(next_call));
}

void ServeEventWatches(Gate& gate, access::Role least, NextCall next_call) {
  WatchStream<v1::WatchEventsRequest, v1::WatchEventsResponse>::Await(gate, least,
                                                                      std::move(next_call));
}

void ServeBackups(Gate& gate, access::Role least, NextCall next_call) {
  WatchStream<v1::BackupRequest, v1::BackupResponse>::Await(gate, least, std::move(next_call));
}

}  // namespace belfry::rpc
