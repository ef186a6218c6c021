#pragma once

#include <grpcpp/server_context.h>

#include <memory>
#include <utility>

#include "rpc/gate.h"
#include "rpc/status.h"

namespace belfry::rpc {

using Context = grpc::CallbackServerContext;
using Reactor = grpc::ServerUnaryReactor;
using google::protobuf::Message;
using shard::Shard;

// A service whose methods are each served in their own way. gRPC has a ready-made one only for
// those that are all alike.
template <typename Plain, template <typename> typename... Methods>
struct Mixed {
  using Service = Plain;
};
template <typename Plain, template <typename> typename First, template <typename> typename... Rest>
struct Mixed<Plain, First, Rest...> : Mixed<First<Plain>, Rest...> {};

// Takes a service's calls to the shard's loop, if the caller has its role or a higher one. gRPC
// keeps a request and its response alive until the call is finished.
class Gateway {
 public:
  Gateway(Gate& gate, access::Role role) : gate_(gate), role_(role) {}
  virtual ~Gateway() = default;

  // To be registered before the server is built, and to be called after.
  virtual grpc::Service& service() = 0;
  virtual void ServeStreams() {}

 protected:
  Gate& gate() { return gate_; }
  access::Role role() const { return role_; }

  // For a call whose answer depends on who makes it.
  template <typename Response, typename Work>
  Reactor* ServeCaller(Context* context, const Message* request, Response* response, Work work) {
    Reactor* reactor = context->DefaultReactor();
    Call call{context, request};
    if (const absl::Status received = gate_.Receive(call, role_); !received.ok()) {
      reactor->Finish(ToGrpc(received));
      return reactor;
    }
    gate_.loop.Post([this, reactor, response, call, work] {
      const auto reply = [this, reactor, response, call](absl::StatusOr<Response> result) {
        const absl::Status status = result.status();
        if (status.ok()) *response = *std::move(result);
        gate_.Conclude(call, status, status.ok() ? response : nullptr);
        reactor->Finish(ToGrpc(status));
      };
      if (const absl::Status admitted = gate_.Admit(call); admitted.ok()) {
        work(*gate_.shard, call, reply);
      } else {
        reply(admitted);
      }
    });
    return reactor;
  }

  // For a call that answers through a shard::Reply.
  template <typename Response, typename Work>
  Reactor* ServeLater(Context* context, const Message* request, Response* response, Work work) {
    return ServeCaller(
        context, request, response,
        [work](Shard& shard, const Call& /*call*/, const auto& reply) { work(shard, reply); });
  }

  // For a call that returns its answer.
  template <typename Response, typename Work>
  Reactor* Serve(Context* context, const Message* request, Response* response, Work work) {
    return ServeCaller(
        context, request, response,
        [work](Shard& shard, const Call& /*call*/, const auto& reply) { reply(work(shard)); });
  }

 private:
  Gate& gate_;
  access::Role role_;
};

// Each is in a file of its own.
std::unique_ptr<Gateway> NewWorldService(Gate& gate);
std::unique_ptr<Gateway> NewDirectorService(Gate& gate);
std::unique_ptr<Gateway> NewAdminService(Gate& gate);

}  // namespace belfry::rpc
