#pragma once

#include <grpcpp/support/server_callback.h>

#include "rpc/gate.h"

namespace belfry::rpc {

// Serves one Watch call. The reactor deletes itself.
grpc::ServerWriteReactor<v1::WatchResponse>* StartWatch(Gate& gate,
                                                        const v1::WatchRequest& request);

}  // namespace belfry::rpc
