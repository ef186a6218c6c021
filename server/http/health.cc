#include "http/health.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "grpc/health/v1/health.grpc.pb.h"

namespace belfry::http {

namespace health = grpc::health::v1;

Health::Health(const std::string& grpc_address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  channel_ = grpc::CreateCustomChannel(grpc_address, grpc::InsecureChannelCredentials(), arguments);
}

bool Health::IsServing() const {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(1));
  health::HealthCheckResponse response;
  return health::Health::Stub(channel_).Check(&context, {}, &response).ok() &&
         response.status() == health::HealthCheckResponse::SERVING;
}

}  // namespace belfry::http
