#pragma once

#include <memory>
#include <vector>

#include "rpc/gate.h"

namespace grpc {
class Service;
}

namespace belfry::rpc {

// The services of belfry.v1, which pass every call through `gate`.
std::vector<std::unique_ptr<grpc::Service>> MakeServices(Gate& gate);

}  // namespace belfry::rpc
