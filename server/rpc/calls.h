#pragma once

#include <string>

#include "api/dispatch/dispatcher.h"
#include "api/dispatch/stream_sender.h"
#include "rpc/completion_queue.h"
#include "rpc/raw_service.h"

// gRPC's calls as api::Call and api::Stream.
namespace belfry::rpc {

// All that serving one method takes. It must last until the queue has stopped.
struct Binding {
  const api::Method& method;
  RawService& service;
  api::Dispatcher& dispatcher;
  CompletionQueue& queue;  // For a stream, one with a single thread.
  api::StreamSender& sender;
  std::string address;  // Of the port.
};

// Serves every call of the method, until the server is shut down.
void Serve(const Binding& binding);

}  // namespace belfry::rpc
