#include "rpc/watch_stream.h"

#include <optional>
#include <utility>

#include "rpc/status.h"

namespace belfry::rpc {
namespace {

// gRPC's reactions are only passed on to the loop, where all the state lives. OnDone is the last of
// them, so the deletion that it posts comes after the rest.
template <typename Message>
class WatchStream : public grpc::ServerWriteReactor<Message>, public watch::Outlet<Message> {
 public:
  explicit WatchStream(Gate& gate) : gate_(gate) {}

  template <typename Request>
  void Begin(const Request& request) {
    absl::Status status = gate_.Admit();
    if (status.ok()) status = gate_.shard->Watch(request, *this);
    if (!status.ok()) Close(status);
  }

  void Write(Message message) override {
    message_ = std::move(message);
    writing_ = true;
    this->StartWrite(&message_);
  }

  void Close(const absl::Status& status) override {
    if (end_) return;
    end_ = ToGrpc(status);
    if (!writing_) this->Finish(*end_);
  }

  void OnWriteDone(bool ok) override {
    gate_.loop.Post([this, ok] {
      writing_ = false;
      message_ = {};
      if (end_) {
        this->Finish(*end_);
      } else if (ok) {
        gate_.shard->OnWritten(*this);
      } else {
        Abandon();
      }
    });
  }

  void OnCancel() override {
    gate_.loop.Post([this] { Abandon(); });
  }

  void OnDone() override {
    gate_.loop.Post([this] { delete this; });
  }

 private:
  void Abandon() {
    if (end_) return;
    gate_.shard->EndWatch(*this);
    Close(absl::CancelledError());
  }

  Gate& gate_;
  Message message_;
  bool writing_ = false;
  std::optional<grpc::Status> end_;  // Finish is called once, when no write is in flight.
};

template <typename Message, typename Request>
WatchStream<Message>* Start(Gate& gate, const Request& request) {
  auto* stream = new WatchStream<Message>(gate);
  gate.loop.Post([stream, &request] { stream->Begin(request); });
  return stream;
}

}  // namespace

grpc::ServerWriteReactor<v1::WatchResponse>* StartWatch(Gate& gate,
                                                        const v1::WatchRequest& request) {
  return Start<v1::WatchResponse>(gate, request);
}

grpc::ServerWriteReactor<v1::WatchEventsResponse>* StartWatch(
    Gate& gate, const v1::WatchEventsRequest& request) {
  return Start<v1::WatchEventsResponse>(gate, request);
}

}  // namespace belfry::rpc
