#pragma once

#include <string>

namespace grpc {
class ServerBuilder;
}

namespace belfry::rpc {

// Has `builder` listen as a shard does. `port` is set once the server is built.
void ListenAt(const std::string& address, grpc::ServerBuilder& builder, int& port);

// Raises this process's limit on open files, often a mere 1,024, as far as it may.
void AllowMostConnections();

}  // namespace belfry::rpc
