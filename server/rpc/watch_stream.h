#pragma once

#include <grpcpp/support/server_callback.h>

#include "rpc/gate.h"

namespace belfry::rpc {

// Each serves one call. The reactor deletes itself.
grpc::ServerWriteReactor<v1::WatchResponse>* StartWatch(Gate& gate,
                                                        const v1::WatchRequest& request);
grpc::ServerWriteReactor<v1::WatchEventsResponse>* StartWatch(
    Gate& gate, const v1::WatchEventsRequest& request);

}  // namespace belfry::rpc
