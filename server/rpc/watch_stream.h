#pragma once

#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>

#include "rpc/gate.h"

namespace belfry::rpc {

// Asks gRPC for the next call of a method. These streams take and give bytes: a message is turned
// into those while it is still in the cache, and need not be kept until it has been written.
using NextCall = std::function<void(
    grpc::ServerContext*, grpc::ByteBuffer*, grpc::ServerAsyncWriter<grpc::ByteBuffer>*,
    grpc::CompletionQueue*, grpc::ServerCompletionQueue*, void* tag)>;

// Each serves every call of its method, until the server is shut down.
void ServeWatches(Gate& gate, access::Role least, NextCall next_call);
void ServeSceneWatches(Gate& gate, access::Role least, NextCall next_call);
void ServeEventWatches(Gate& gate, access::Role least, NextCall next_call);
void ServeBackups(Gate& gate, access::Role least, NextCall next_call);

}  // namespace belfry::rpc
