#include "api/handlers/warnings_handler.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "codec/page.h"
#include "insight/check/check_world.h"

namespace belfry::api {

void WarningsHandler::List(const v1::ListWarningsRequest& request,
                           std::function<bool()> is_cancelled,
                           codec::Reply<v1::ListWarningsResponse> reply) {
  waiting_.push_back({request, std::move(is_cancelled), std::move(reply)});
  Serve();
}

void WarningsHandler::DropCancelled() {
  for (Job& job : std::exchange(waiting_, {})) {
    job.is_cancelled() ? job.reply(absl::CancelledError()) : waiting_.push_back(std::move(job));
  }
  if (waiting_.empty()) Preempt();
}

void WarningsHandler::RefuseWaiting(const absl::Status& why) {
  Preempt();
  for (const Job& job : std::exchange(waiting_, {})) job.reply(why);
}

void WarningsHandler::Serve() {
  if (busy_ || waiting_.empty()) return;
  const std::shared_ptr<const sim::World>& world = simulation_.context().shared_world();
  if (checked_world_.lock() == world) {
    for (const Job& job : std::exchange(waiting_, {})) job.reply(PageOf(job.request));
    return;
  }
  busy_ = true;
  stop_ = {};
  loops_.reader.Post([this, world, stop = stop_.get_token()] {
    loops_.shard.Post([this, world, stop, warnings = insight::CheckWorld(world, stop)]() mutable {
      busy_ = false;
      if (!stop.stop_requested()) {
        checked_world_ = world;
        warnings_ = std::move(warnings);
      }
      Serve();
    });
  });
}

absl::StatusOr<v1::ListWarningsResponse> WarningsHandler::PageOf(
    const v1::ListWarningsRequest& request) const {
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  size_t first = 0;
  read.Require(page.start().empty() || absl::SimpleAtoi(page.start(), &first), "page_token",
               "must be the next_page_token of an earlier reply");
  if (!read.ok()) return read.status();

  v1::ListWarningsResponse response;
  response.set_total_count(warnings_.size());
  const auto key = [](size_t position) { return std::to_string(position); };
  response.set_next_page_token(
      page.Fill(std::views::iota(std::min(first, warnings_.size()), warnings_.size()), key,
                [&](size_t position) {
                  return (*response.add_warnings() = warnings_[position]).ByteSizeLong();
                }));
  return response;
}

}  // namespace belfry::api
