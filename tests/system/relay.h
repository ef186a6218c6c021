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

  // A target that refuses every connection.
  static constexpr char kNowhere[] = "127.0.0.1:0";

  // `target` is 127.0.0.1:PORT.
  explicit Relay(const std::string& target);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  const std::string& address() const { return address_; }

  // It holds by the time this returns.
  void Set(Link link);

  // Where new connections go.
  void Redirect(const std::string& target);

 private:
  void Run();

  std::atomic<int> target_port_;
  int listener_;
  std::string address_;
  std::atomic<Link> link_ = Link::kWhole;
  std::atomic<Link> applied_ = Link::kWhole;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace belfry::test
