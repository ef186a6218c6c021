#pragma once

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "rpc/gate.h"

namespace belfry::rpc {

using google::protobuf::Message;
using shard::Shard;

// Takes a service's calls to the shard's loop, if the caller has its role or a higher one. They
// come as bytes, so that a request is not parsed until its sender has been let in.
class Gateway {
 public:
  Gateway(Gate& gate, const std::string& service);
  virtual ~Gateway() = default;

  // To be registered before the server is built, and to be called after.
  virtual grpc::Service& service() = 0;
  virtual void ServeStreams() {}

 protected:
  // A method of a generated stub, which serves here only to name a call and its types.
  template <typename Stub, typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

  // `work` is given the shard, the request, the Call and a shard::Reply. The request and the Call
  // last as long as the reply does.
  template <typename Stub, typename Request, typename Response, typename Work>
  void ServeCaller(Method<Stub, Request, Response> /*method*/, Work work) {
    Add(Request::default_instance(), [work](Shard& shard, const Call& call, const Answer& answer) {
      const shard::Reply<Response> reply = [answer](const absl::StatusOr<Response>& result) {
        answer(result.status(), result.ok() ? &*result : nullptr);
      };
      work(shard, static_cast<const Request&>(*call.request), call, reply);
    });
  }

  // `work` is given the shard, the request and a shard::Reply.
  template <typename Method, typename Work>
  void ServeLater(Method method, Work work) {
    ServeCaller(method, [work](Shard& shard, const auto& request, const Call& /*call*/,
                               const auto& reply) { work(shard, request, reply); });
  }

  // `work` is given the shard and the request, and returns the answer.
  template <typename Method, typename Work>
  void Serve(Method method, Work work) {
    ServeCaller(method, [work](Shard& shard, const auto& request, const Call& /*call*/,
                               const auto& reply) { reply(work(shard, request)); });
  }

  // `work` returns the answer on one of gRPC's threads, and so even while the loop is stuck.
  template <typename Stub, typename Request, typename Response, typename Work>
  void ServeAtOnce(Method<Stub, Request, Response> /*method*/, Work work) {
    Route(Request::default_instance(), [work](const std::shared_ptr<Exchange>& exchange) {
      const Response response = work();
      Finish(*exchange, absl::OkStatus(), &response);
    });
  }

  Gate& gate() { return gate_; }
  access::Role role() const { return role_; }

 private:
  struct Exchange;
  using Answer = std::function<void(const absl::Status&, const Message* response)>;

  // Only a grpc::Service can do this for itself. It takes `handler` over.
  virtual void Handle(int method_index, grpc::internal::MethodHandler* handler) = 0;

  void Add(const Message& request_type,
           std::function<void(Shard&, const Call&, const Answer&)> work);
  void Route(const Message& request_type,
             std::function<void(const std::shared_ptr<Exchange>&)> once_let_in);
  static void Finish(Exchange& exchange, const absl::Status& status, const Message* response);

  Gate& gate_;
  const google::protobuf::ServiceDescriptor& descriptor_;
  access::Role role_;
};

// `Service` is that of `Api`, with its streams made raw.
template <typename Api, typename Service>
class GatewayOf : public Service, public Gateway {
 public:
  explicit GatewayOf(Gate& gate) : Gateway(gate, Api::service_full_name()) {}

  grpc::Service& service() override { return *this; }

 private:
  void Handle(int method_index, grpc::internal::MethodHandler* handler) override {
    this->MarkMethodRawCallback(method_index, handler);
  }
};

// Each is in a file of its own.
std::unique_ptr<Gateway> NewWorldService(Gate& gate);
std::unique_ptr<Gateway> NewDirectorService(Gate& gate);
std::unique_ptr<Gateway> NewAdminService(Gate& gate);

}  // namespace belfry::rpc
