#pragma once

#include <functional>
#include <memory>
#include <string>

#include "http/connect.h"

namespace belfry::http {

// The shard's gRPC port, called as any other client would, with messages as bytes. Use it from one
// thread.
class Upstream {
 public:
  // These are called on gRPC's threads, and are destroyed after `ended`.
  struct Listener {
    std::function<void(std::string message)> received;
    std::function<void(Outcome)> ended;
  };

  class Call {
   public:
    virtual ~Call() = default;

    // After each message, one of these must follow. Until then the shard sees a slow reader.
    virtual void ReadNext() = 0;
    virtual void Cancel() = 0;  // At any time.
  };

  // Whom a call is made for.
  struct Client {
    std::string authorization;
    std::string address;
  };

  explicit Upstream(const std::string& address);

  // Cancels the calls under way, and waits until they have ended.
  ~Upstream();

  // Of a unary or a server-streaming method, which are alike on the wire.
  std::shared_ptr<Call> Start(const Invocation& invocation, const Client& client,
                              Listener listener);

 private:
  class Reactor;
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace belfry::http
