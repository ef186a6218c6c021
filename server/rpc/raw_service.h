#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/async_unary_call.h>
#include <grpcpp/support/byte_buffer.h>

#include <memory>
#include <vector>

namespace belfry::rpc {

// A gRPC service whose methods take and give bytes, and are named by their index. So a request is
// not parsed until its sender is authorized, and a new method needs no code in this folder.
class RawService {
 public:
  using Responder = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;
  using Writer = grpc::ServerAsyncWriter<grpc::ByteBuffer>;

  virtual ~RawService() = default;

  virtual const char* full_name() const = 0;
  virtual grpc::Service& service() = 0;

  // These ask for the next call of a method. `tag` comes out of `queue` when there is one.
  virtual void Request(int method, grpc::ServerContext& context, grpc::ByteBuffer& request,
                       Responder& responder, grpc::ServerCompletionQueue* queue, void* tag) = 0;
  virtual void Request(int method, grpc::ServerContext& context, grpc::ByteBuffer& request,
                       Writer& writer, grpc::ServerCompletionQueue* queue, void* tag) = 0;
};

// One for each of Belfry's services.
std::vector<std::unique_ptr<RawService>> NewRawServices();

}  // namespace belfry::rpc
