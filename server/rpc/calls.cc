#include "rpc/calls.h"

#include <absl/strings/str_replace.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <atomic>
#include <optional>
#include <utility>

#include "codec/errors.h"
#include "google/rpc/status.pb.h"

namespace belfry::rpc {
namespace {

using google::protobuf::Message;
using Reaction = CompletionQueue::Reaction;

std::string HeaderOf(const grpc::ServerContext& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  const google::rpc::Status details = codec::ToProto(status);
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

// What unary calls and streams have in common. `Base` is api::Call or api::Stream.
template <typename Base>
class GrpcCall : public Base {
 public:
  std::string Authorization() const override { return HeaderOf(context, "authorization"); }

  // gRPC gives a URI, such as ipv6:%5B::1%5D:50000.
  std::string Peer() const override {
    const std::string uri = context.peer();
    return absl::StrReplaceAll(uri.substr(uri.find(':') + 1), {{"%5B", "["}, {"%5D", "]"}});
  }

  std::optional<access::Arrival> Arrival() const override {
    access::Arrival arrival{.peer = Peer(), .local = binding.address};
    // With TLS the authority is the name in the certificate, whichever address was dialled.
    if (binding.dispatcher.policy().secrets->certificate() == nullptr) {
      const grpc::string_ref authority = context.ExperimentalGetAuthority();
      arrival.host.assign(authority.begin(), authority.end());
    }
    for (const auto& [name, value] : context.client_metadata())
      arrival.header_names.emplace_back(name.data(), name.size());
    return arrival;
  }

 protected:
  template <typename... BaseArguments>
  explicit GrpcCall(const Binding& bound, BaseArguments&... arguments)
      : Base(arguments...), binding(bound), hold(bound.queue) {}

  absl::Status Receive() {
    absl::Status received = binding.dispatcher.Receive(*this, bytes.Length(), [&](Message& parsed) {
      return grpc::SerializationTraits<Message>::Deserialize(&bytes, &parsed).ok();
    });
    bytes.Clear();
    return received;
  }

  grpc::Status Serialize(const Message& message) {
    bool is_own = false;
    return grpc::SerializationTraits<Message>::Serialize(message, &bytes, &is_own);
  }

  const Binding& binding;
  CompletionQueue::Hold hold;
  grpc::ServerContext context;
  grpc::ByteBuffer bytes;  // The request, and then the message that is being written.
};

// Waits for one unary call and serves it. It deletes itself.
class UnaryCall final : public GrpcCall<api::Call> {
 public:
  static void Await(const Binding& binding) {
    auto* call = new UnaryCall(binding);
    call->context.AsyncNotifyWhenDone(&call->on_done_);
    binding.service.Request(binding.method.descriptor->index(), call->context, call->bytes,
                            call->responder_, binding.queue.get(), &call->on_call_);
  }

  bool IsCancelled() const override { return done_; }

 private:
  explicit UnaryCall(const Binding& bound) : GrpcCall(bound, bound.method) {}

  void OnCall() {
    Await(binding);
    if (const absl::Status received = Receive(); !received.ok()) return Finish(received, nullptr);
    binding.dispatcher.Dispatch(*this, [this](const absl::Status& status, const Message* response) {
      Finish(status, response);
    });
  }

  void Finish(const absl::Status& status, const Message* response) {
    const grpc::Status outcome = response == nullptr ? ToGrpc(status) : Serialize(*response);
    outcome.ok() ? responder_.Finish(bytes, outcome, &on_finished_)
                 : responder_.FinishWithError(outcome, &on_finished_);
  }

  // Two events end a call, in either order: that it is over, by either side, and that our Finish
  // is.
  void OnEndEvent() {
    if (half_over_.exchange(true)) delete this;
  }

  RawService::Responder responder_{&context};
  std::atomic<bool> done_ = false;
  std::atomic<bool> half_over_ = false;

  // Without `ok`, the server is shutting down, and no other event will come.
  Reaction on_call_ = [this](bool ok) { ok ? OnCall() : delete this; };
  Reaction on_finished_ = [this](bool /*ok*/) { OnEndEvent(); };
  Reaction on_done_ = [this](bool /*ok*/) {
    done_ = true;
    OnEndEvent();
  };
};

// Waits for one streaming call and serves it. gRPC's events are only passed on to the shard's loop,
// where all the state lives. It deletes itself.
class StreamingCall final : public GrpcCall<api::Stream> {
 public:
  static void Await(const Binding& binding) {
    auto* call = new StreamingCall(binding);
    call->context.AsyncNotifyWhenDone(&call->on_end_event_);
    binding.service.Request(binding.method.descriptor->index(), call->context, call->bytes,
                            call->writer_, binding.queue.get(), &call->on_call_);
  }

  void Cancel() override { context.TryCancel(); }

 private:
  explicit StreamingCall(const Binding& bound) : GrpcCall(bound, bound.dispatcher, bound.method) {}

  // The message is serialized here, while it is still in the CPU's cache.
  void Transmit(const Message& message, bool has_more) override {
    Serialize(message);
    has_more_ = has_more;
    binding.sender.Send([this] { writer_.Write(bytes, &on_written_); });
  }

  void Terminate(const absl::Status& status) override {
    writer_.Finish(ToGrpc(status), &on_end_event_);
  }

  void OnCall() {
    Await(binding);
    binding.dispatcher.loop().Post([this, received = Receive()] { Open(received); });
  }

  void OnWriteEvent(bool ok) {
    bytes.Clear();
    const auto report = [this, ok] { OnWritten(ok); };
    has_more_ || !ok ? binding.dispatcher.loop().Post(report)
                     : binding.dispatcher.finished_writes().Add(report);
  }

  // As in UnaryCall, but on the shard's loop.
  void OnEndEvent() {
    End(absl::CancelledError());
    if (!std::exchange(half_over_, true)) return;
    Unregister();
    delete this;
  }

  RawService::Writer writer_{&context};
  bool has_more_ = false;
  bool half_over_ = false;

  Reaction on_call_ = [this](bool ok) { ok ? OnCall() : delete this; };
  Reaction on_written_ = [this](bool ok) { OnWriteEvent(ok); };
  Reaction on_end_event_ = [this](bool /*ok*/) {
    binding.dispatcher.loop().Post([this] { OnEndEvent(); });
  };
};

}  // namespace

void Serve(const Binding& binding) {
  binding.method.descriptor->server_streaming() ? StreamingCall::Await(binding)
                                                : UnaryCall::Await(binding);
}

}  // namespace belfry::rpc
