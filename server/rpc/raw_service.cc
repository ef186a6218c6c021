#include "rpc/raw_service.h"

#include <google/protobuf/descriptor.h>

#include "belfry/v1/admin_service.grpc.pb.h"
#include "belfry/v1/director_service.grpc.pb.h"
#include "belfry/v1/world_service.grpc.pb.h"

namespace belfry::rpc {
namespace {

// It does for every method what the generated WithRawMethod_ templates do for one.
template <typename Api>
class RawServiceOf final : public RawService, private Api::Service {
 public:
  RawServiceOf() {
    const auto* descriptor = google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
        Api::service_full_name());
    for (int method = 0; method < descriptor->method_count(); ++method) this->MarkMethodRaw(method);
  }

  const char* full_name() const override { return Api::service_full_name(); }
  grpc::Service& service() override { return *this; }

  void Request(int method, grpc::ServerContext& context, grpc::ByteBuffer& request,
               Responder& responder, grpc::ServerCompletionQueue* queue, void* tag) override {
    this->RequestAsyncUnary(method, &context, &request, &responder, queue, queue, tag);
  }

  void Request(int method, grpc::ServerContext& context, grpc::ByteBuffer& request, Writer& writer,
               grpc::ServerCompletionQueue* queue, void* tag) override {
    this->RequestAsyncServerStreaming(method, &context, &request, &writer, queue, queue, tag);
  }
};

}  // namespace

std::vector<std::unique_ptr<RawService>> NewRawServices() {
  std::vector<std::unique_ptr<RawService>> services;
  services.push_back(std::make_unique<RawServiceOf<v1::WorldService>>());
  services.push_back(std::make_unique<RawServiceOf<v1::DirectorService>>());
  services.push_back(std::make_unique<RawServiceOf<v1::AdminService>>());
  return services;
}

}  // namespace belfry::rpc
