#pragma once

#include <vector>

#include "api/dispatch/authorizer.h"
#include "api/dispatch/method.h"
#include "api/dispatch/stream_registry.h"
#include "api/dispatch/task_batch.h"

namespace belfry::api {

// What a method's handler may use.
struct HandlerContext {
  Shard* shard;  // Null for a method that runs off the loop.
  const Policy& policy;
  Authorizer& authorizer;
  StreamRegistry& streams;
  TaskBatch& finished_writes;
};

// Every method of the three services, and what handles it. A transport serves whatever is here.
const std::vector<Method>& MethodTable();

}  // namespace belfry::api
