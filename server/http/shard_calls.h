#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <functional>
#include <memory>
#include <string>
#include <unordered_set>

#include "api/dispatch/stream_sender.h"
#include "http/connect.h"

namespace belfry::http {

// Takes the HTTP port's calls to the shard's api::Dispatcher, and brings their messages back as
// bytes. Use it on the port's thread. It must outlive the shard's loop.
class ShardCalls {
 public:
  // These are called on the port's thread, and are destroyed after `ended`.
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

  ShardCalls(api::Dispatcher& dispatcher, boost::asio::io_context& context);

  // The listeners of the calls under way are destroyed, and not told.
  ~ShardCalls();

  // Starts a unary or a server-streaming call. It takes the invocation's request.
  std::shared_ptr<Call> Start(Invocation& invocation, Client client, Listener listener);

  // Whether every call has ended. Any thread may ask.
  bool idle() const { return idle_; }

 private:
  class Exchange;
  class UnaryExchange;
  class StreamExchange;

  api::Dispatcher& dispatcher_;
  boost::asio::io_context& context_;
  api::StreamSender sender_;
  std::unordered_set<std::shared_ptr<Exchange>> exchanges_;
  std::atomic<bool> idle_ = true;
};

}  // namespace belfry::http
