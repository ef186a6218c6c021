#pragma once

#include <atomic>
#include <string>
#include <thread>

namespace belfry::test {

// A loopback port that passes its connections on to another, as a network that can fail.
class Relay {
 public:
  enum class Link {
    kWhole,
    kOneWay,  // Replies are lost.
    kCut,     // Every connection is closed, and so is each new one.
  };

  // `target` is 127.0.0.1:PORT.
  explicit Relay(const std::string& target);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  const std::string& address() const { return address_; }

  // It holds by the time this returns.
  void Set(Link link);

 private:
  void Run();

  int target_port_;
  int listener_;
  std::string address_;
  std::atomic<Link> link_ = Link::kWhole;
  std::atomic<Link> applied_ = Link::kWhole;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace belfry::test
