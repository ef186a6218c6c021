#include "base/loop.h"

#include <pthread.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>
#include <utility>

namespace belfry::base {

namespace asio = boost::asio;

struct Loop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
  asio::steady_timer timer{context};
  std::chrono::milliseconds period{};
  std::function<void()> periodic_task;
  std::thread thread;

  void AwaitPeriod() {
    const auto now = std::chrono::steady_clock::now();
    timer.expires_at(std::max(timer.expiry() + period, now + period / 2));
    timer.async_wait([this](const boost::system::error_code&) {
      if (!work.owns_work()) return;
      periodic_task();
      AwaitPeriod();
    });
  }
};

Loop::Loop() : state_(std::make_unique<State>()) {}

// If the thread cannot be stopped, ending the process is all that is left.
Loop::~Loop() { Stop(); }  // NOLINT(bugprone-exception-escape)

void Loop::Post(std::function<void()> task) { asio::post(state_->context, std::move(task)); }

void Loop::Every(std::chrono::milliseconds period, std::function<void()> task) {
  state_->period = period;
  state_->periodic_task = std::move(task);
  state_->AwaitPeriod();
}

void Loop::Start(const char* thread_name) {
  state_->thread = std::thread([this] { state_->context.run(); });
  pthread_setname_np(state_->thread.native_handle(), thread_name);
}

void Loop::Stop() {
  if (!state_->thread.joinable()) return;
  Post([this] {
    state_->work.reset();
    state_->timer.cancel();
  });
  state_->thread.join();
}

bool Loop::RunPosted() { return state_->context.poll() > 0; }

bool Loop::RunOnePosted() { return state_->context.poll_one() > 0; }

}  // namespace belfry::base
