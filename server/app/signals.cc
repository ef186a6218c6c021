#include "app/signals.h"

#include <ctime>

namespace belfry::app {

using std::chrono::steady_clock;

StopRequest::StopRequest() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

void StopRequest::CatchHangups() {
  sigaddset(&signals_, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

void StopRequest::SetTimeLimit(std::optional<double> seconds) {
  if (!seconds) return;
  const std::chrono::duration<double> after(*seconds);
  limit_ = steady_clock::now() + duration_cast<steady_clock::duration>(after);
}

bool StopRequest::WaitFor(std::chrono::milliseconds time) {
  return WaitForSignal(time) || steady_clock::now() >= limit_;
}

bool StopRequest::WaitForSignal(std::chrono::milliseconds time) {
  const timespec timeout{.tv_sec = time.count() / 1000, .tv_nsec = time.count() % 1000 * 1'000'000};
  const int signal = sigtimedwait(&signals_, nullptr, &timeout);
  hung_up_ |= signal == SIGHUP;
  return signal > 0 && signal != SIGHUP;
}

}  // namespace belfry::app
