#pragma once

#include <memory>
#include <string>

#include "access/secrets.h"

namespace grpc {
class ServerBuilder;
class ServerCredentials;
}  // namespace grpc

namespace belfry::rpc {

// TLS with whichever certificate `secrets` has when a client connects, or none if it has none. Keep
// both for as long as the server.
std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const access::Secrets& secrets);

// Has `builder` listen as a shard does. `port` is set once the server is built.
void ListenAt(const std::string& address, std::shared_ptr<grpc::ServerCredentials> credentials,
              grpc::ServerBuilder& builder, int& port);

// Raises this process's limit on open files, often a mere 1,024, as far as it may.
void AllowMostConnections();

}  // namespace belfry::rpc
