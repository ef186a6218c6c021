#include "rpc/gateway.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>

#include "rpc/status.h"

namespace belfry::rpc {

using grpc::ByteBuffer;

// One call. gRPC keeps what this points to until it is finished.
struct Gateway::Exchange {
  std::unique_ptr<Message> request;
  Call call;
  grpc::ServerUnaryReactor* reactor = nullptr;
  ByteBuffer* response = nullptr;
};

Gateway::Gateway(Gate& gate, const std::string& service)
    : gate_(gate),
      descriptor_(*google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(service)),
      role_(access::LeastRoleFor(service).value_or(access::Role::kAdmin)) {}

void Gateway::Add(const Message& request_type,
                  std::function<void(Shard&, const Call&, const Answer&)> work) {
  Route(request_type, [this, work = std::move(work)](const std::shared_ptr<Exchange>& exchange) {
    gate_.loop.Post([this, &work, exchange] {
      const Answer answer = [this, exchange](const absl::Status& status, const Message* response) {
        gate_.Conclude(exchange->call, status, response);
        Finish(*exchange, status, response);
      };
      const absl::Status admitted = gate_.Admit(exchange->call);
      admitted.ok() ? work(*gate_.shard, exchange->call, answer) : answer(admitted, nullptr);
    });
  });
}

void Gateway::Route(const Message& request_type,
                    std::function<void(const std::shared_ptr<Exchange>&)> once_let_in) {
  const auto take = [this, type = &request_type, once_let_in = std::move(once_let_in)](
                        grpc::CallbackServerContext* context, const ByteBuffer* request,
                        ByteBuffer* response) {
    const auto exchange = std::make_shared<Exchange>();
    exchange->request.reset(type->New());
    exchange->call = {context, exchange->request.get()};
    exchange->reactor = context->DefaultReactor();
    exchange->response = response;
    const absl::Status received =
        gate_.Receive(exchange->call, role_, *request, *exchange->request);
    received.ok() ? once_let_in(exchange) : Finish(*exchange, received, nullptr);
    return exchange->reactor;
  };
  Handle(descriptor_.FindMethodByName(Call{.request = &request_type}.Method())->index(),
         new grpc::internal::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(take));
}

void Gateway::Finish(Exchange& exchange, const absl::Status& status, const Message* response) {
  bool is_own = false;
  exchange.reactor->Finish(response == nullptr ? ToGrpc(status)
                                               : grpc::SerializationTraits<Message>::Serialize(
                                                     *response, exchange.response, &is_own));
}

}  // namespace belfry::rpc
