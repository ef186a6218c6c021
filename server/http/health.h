#pragma once

#include <memory>
#include <string>

namespace grpc {
class Channel;
}

namespace belfry::http {

// Asks a shard's gRPC health service, as any other client would.
class Health {
 public:
  explicit Health(const std::string& grpc_address);

  // Takes at most a second.
  bool IsServing() const;

 private:
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace belfry::http
