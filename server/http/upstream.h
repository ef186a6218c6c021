#pragma once

#include <functional>
#include <memory>
#include <string>

#include "http/connect.h"

namespace belfry::http {

// The gRPC client through which the HTTP port proxies calls to the shard, with messages as bytes.
// Use it from one thread.
class Upstream {
 public:
  // These are called on gRPC's threads, and are destroyed after `ended`.
  struct Listener {
    std::function<void(std::string message)> received;
    std::function<void(RpcStatus)> ended;
  };

  class Call {
   public:
    virtual ~Call() = default;

    // After each message, call one of these. Until then, backpressure makes the shard wait.
    virtual void ReadNext() = 0;
    virtual void Cancel() = 0;  // At any time.
  };

  // The HTTP client on whose behalf a call is made.
  struct Client {
    std::string authorization;
    std::string address;
  };

  explicit Upstream(const std::string& address);

  // Cancels the calls under way, and waits until they have ended.
  ~Upstream();

  // Starts a unary or a server-streaming call; the two are alike on the wire.
  std::shared_ptr<Call> Start(const Invocation& invocation, const Client& client,
                              Listener listener);

 private:
  class Reactor;
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace belfry::http
