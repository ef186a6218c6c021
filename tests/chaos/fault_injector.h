#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "chaos/checks/history.h"
#include "system/program.h"
#include "system/relay.h"

namespace belfry::chaos {

class Recorder;

// Few enough for a reader that is cut off to fall behind.
inline constexpr int kEventHistory = 150;

// Runs `belfry serve` behind TCP relays, and injects process and network faults. Each start takes a
// free port, since another program may take the last one meanwhile. Failures throw. Use
// it from one thread, which must outlive it.
class FaultInjector {
 public:
  explicit FaultInjector(Recorder& recorder);

  // For clients whose network never fails, and for those whose network has the faults.
  const std::string& near() const { return near_.address(); }
  const std::string& far() const { return far_.address(); }

  // A network that fails only when it is told to.
  test::Relay& spare() { return spare_; }

  // Returns when the fault is over, and the shard serves again.
  void Inject(Fault::Kind kind, std::chrono::milliseconds length);

  // Waits for `condition`. It throws, naming `what`, after a minute or if the shard has exited.
  void Await(const std::string& what, const std::function<bool()>& condition);

  // Stops the shard cleanly, for good.
  void Close();

 private:
  void Start();
  Span Stop(int signal);
  Span Stall(std::chrono::milliseconds length);
  Span Partition(test::Relay::Link link, std::chrono::milliseconds length);
  void Redirect(const std::string& address);
  [[noreturn]] void Fail(const std::string& why) const;

  Recorder& recorder_;
  test::ScratchFolder folder_;
  std::unique_ptr<test::Program> shard_;
  test::Relay near_{test::Relay::kNowhere};
  test::Relay far_{test::Relay::kNowhere};
  test::Relay spare_{test::Relay::kNowhere};
};

}  // namespace belfry::chaos
