#include "chaos/fault_injector.h"

#include <absl/strings/str_cat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "chaos/checks/schedule.h"
#include "chaos/recorder.h"
#include "chaos/town.h"

namespace belfry::chaos {
namespace {

using Link = test::Relay::Link;

constexpr size_t kLogBytesShown = 4000;

}  // namespace

FaultInjector::FaultInjector(Recorder& recorder) : recorder_(recorder) {
  folder_.Write("world/town.json", Town());
  Start();
}

void FaultInjector::Inject(Fault::Kind kind, std::chrono::milliseconds length) {
  using enum Fault::Kind;
  Fault fault{kind};
  if (fault.restarts()) {
    fault.span = Stop(kind == kKill ? SIGKILL : SIGTERM);
  } else if (fault.stalls()) {
    fault.span = Stall(length);
  } else {
    fault.span = Partition(kind == kCut ? Link::kCut : Link::kOneWay, length);
  }
  recorder_.Add(&History::faults, fault);
  if (!fault.restarts()) return;
  std::this_thread::sleep_for(length);
  Start();
}

void FaultInjector::Await(const std::string& what, const std::function<bool()>& condition) {
  const bool held = test::Eventually([&] { return shard_->HasExited() || condition(); });
  if (shard_->HasExited()) Fail(absl::StrCat("the shard exited with ", shard_->Wait()));
  if (!held) Fail("waited in vain for " + what);
}

void FaultInjector::Close() { Stop(SIGTERM); }

void FaultInjector::Start() {
  shard_ = std::make_unique<test::Program>(test::Arguments{
      "serve", folder_.path() / "world", "--db", folder_.path() / "shard.db", "--listen",
      "127.0.0.1:0", "--event-history", absl::StrCat(kEventHistory), "--talk-lease-seconds",
      absl::StrCat(std::chrono::duration<double>(kLease).count()),
      // So that every change is staged, as a large one is.
      "--longest-step-ms", "0"});
  Redirect(test::LoggedAddress(*shard_));
}

Span FaultInjector::Stop(int signal) {
  const RealTime began = recorder_.Now();
  shard_->Signal(signal);
  const int status = shard_->Wait();
  Redirect(test::Relay::kNowhere);
  if (status != (signal == SIGKILL ? 128 + SIGKILL : 0)) {
    Fail(absl::StrCat("after signal ", signal, " the shard's exit status was ", status));
  }
  return {began, recorder_.Now()};
}

Span FaultInjector::Stall(std::chrono::milliseconds length) {
  shard_->Signal(SIGSTOP);
  Await("the shard to stall", [&] {
    siginfo_t stopped{};
    return waitid(P_PID, shard_->pid(), &stopped, WSTOPPED | WNOHANG) == 0 && stopped.si_pid != 0;
  });
  const RealTime began = recorder_.Now();
  std::this_thread::sleep_for(length);
  const RealTime ended = recorder_.Now();
  shard_->Signal(SIGCONT);
  return {began, ended};
}

Span FaultInjector::Partition(Link link, std::chrono::milliseconds length) {
  const RealTime began = recorder_.Now();
  far_.Set(link);
  std::this_thread::sleep_for(length);
  far_.Set(Link::kCut);  // No TCP connection goes on with bytes missing.
  far_.Set(Link::kWhole);
  return {began, recorder_.Now()};
}

void FaultInjector::Redirect(const std::string& address) {
  for (test::Relay* relay : {&near_, &far_, &spare_}) relay->Redirect(address);
}

void FaultInjector::Fail(const std::string& why) const {
  const std::string log = shard_->err();
  throw std::runtime_error(why + ". Its log ends:\n" +
                           log.substr(log.size() - std::min(log.size(), kLogBytesShown)));
}

}  // namespace belfry::chaos
