#include "http/upstream.h"

#include <absl/strings/ascii.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

namespace belfry::http {
namespace {

std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // Or the HTTP/2 flow-control window would grow, and with it the memory held for a stalled reader.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

// gRPC aborts on a header that is not printable, and rejects a long one without saying why. Any
// token that this alters was invalid, and stays so.
std::string SanitizeHeader(const std::string& text) {
  constexpr size_t kMostBytes = 6000;
  std::string fit = text.substr(0, kMostBytes);
  std::ranges::replace_if(fit, [](char c) { return !absl::ascii_isprint(c); }, '?');
  return fit;
}

grpc::ByteBuffer ToBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string ToBytes(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  if (!buffer.DumpToSingleSlice(&slice).ok()) return "";
  return {slice.begin(), slice.end()};
}

RpcStatus ToRpcStatus(const grpc::Status& status) {
  RpcStatus rpc_status;
  rpc_status.ParseFromString(status.error_details());
  rpc_status.set_code(status.error_code());
  rpc_status.set_message(status.error_message());
  return rpc_status;
}

}  // namespace

struct Upstream::State {
  explicit State(const std::string& address) : stub(ChannelTo(address)) {}

  grpc::GenericStub stub;
  std::mutex mutex;
  std::condition_variable one_ended;
  std::set<std::shared_ptr<Reactor>> calls;
};

// One proxied call. A gRPC hold defers OnDone between a message and the next read.
class Upstream::Reactor : public Call,
                          public grpc::ClientBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>,
                          public std::enable_shared_from_this<Reactor> {
 public:
  Reactor(State& state, const std::string& request, Listener listener)
      : state_(state), request_(ToBuffer(request)), listener_(std::move(listener)) {}

  void Start(const Invocation& invocation, const Client& client) {
    if (invocation.timeout)
      context_.set_deadline(std::chrono::system_clock::now() + *invocation.timeout);
    context_.AddMetadata("authorization", SanitizeHeader(client.authorization));
    context_.AddMetadata("belfry-peer", client.address);
    state_.stub.PrepareBidiStreamingCall(&context_, invocation.path(), {}, this);
    StartWriteLast(&request_, {});
    StartRead(&response_);
    AddHold();
    StartCall();
  }

  void ReadNext() override {
    if (held_) StartRead(&response_);
  }

  void Cancel() override {
    context_.TryCancel();
    Release();
  }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) return Release();
    listener_.received(ToBytes(response_));
  }

  void OnDone(const grpc::Status& status) override {
    std::exchange(listener_, {}).ended(ToRpcStatus(status));
    const std::shared_ptr<Reactor> self = shared_from_this();
    const std::scoped_lock lock(state_.mutex);
    state_.calls.erase(self);
    state_.one_ended.notify_all();
  }

  void Release() {
    if (held_.exchange(false)) RemoveHold();
  }

  State& state_;
  grpc::ClientContext context_;
  grpc::ByteBuffer request_;
  grpc::ByteBuffer response_;
  Listener listener_;
  std::atomic<bool> held_ = true;
};

Upstream::Upstream(const std::string& address) : state_(std::make_unique<State>(address)) {}

Upstream::~Upstream() {
  std::unique_lock lock(state_->mutex);
  const std::vector calls(state_->calls.begin(), state_->calls.end());
  lock.unlock();
  for (const std::shared_ptr<Reactor>& call : calls) call->Cancel();
  lock.lock();
  state_->one_ended.wait(lock, [this] { return state_->calls.empty(); });
}

std::shared_ptr<Upstream::Call> Upstream::Start(const Invocation& invocation, const Client& client,
                                                Listener listener) {
  auto call = std::make_shared<Reactor>(*state_, invocation.message, std::move(listener));
  {
    const std::scoped_lock lock(state_->mutex);
    state_->calls.insert(call);
  }
  call->Start(invocation, client);
  return call;
}

}  // namespace belfry::http
