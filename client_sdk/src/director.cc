#include "belfry/director.h"

#include <utility>

#include "belfry/v1/director_service.grpc.pb.h"
#include "connection.h"

namespace belfry {
namespace {

using Stub = v1::DirectorService::Stub;

// The next report is worth more than a late one.
constexpr Connection::Patience kReportPatience{.retry_for = {}, .timeout = std::chrono::seconds(1)};

static_assert(static_cast<int>(Step::kJump) == v1::STEP_JUMP &&
              static_cast<int>(Step::kRun) == v1::STEP_RUN);

template <typename Time, typename Request>
void SetTime(const Time& time, Request& request) {
  if (const auto* absolute = std::get_if<GameTime>(&time)) request.set_time_ms(ToWire(*absolute));
  if (const auto* hour = std::get_if<Hour>(&time)) request.set_hour(hour->value);
}

}  // namespace

Director::Director(std::shared_ptr<Connection> connection)
    : connection_(std::move(connection)), source_(NewId()) {}

Pending<ClockSet> Director::SetClock(const ClockChange& change) {
  v1::SetClockRequest request;
  request.set_request_id(change.request_id.empty() ? NewId() : change.request_id);
  SetTime(change.time, request);
  if (const auto* by = std::get_if<GameDuration>(&change.time)) request.set_advance_ms(by->count());
  request.set_step(static_cast<v1::Step>(change.step));
  if (change.rate) request.set_rate(*change.rate);
  if (change.paused) request.set_paused(*change.paused);
  return connection_->Ask(
      &Stub::AsyncSetClock, request, connection_->patience(),
      [](const auto& response) { return ClockSet{FromWire(response.clock()), response.jumped()}; });
}

Pending<Clock> Director::FollowClock(std::variant<GameTime, Hour> time, double rate) {
  v1::FollowClockRequest request;
  request.set_source(source_);
  request.set_sequence(++sequence_);
  SetTime(time, request);
  request.set_rate(rate);
  return connection_->Ask(&Stub::AsyncFollowClock, request, kReportPatience,
                          [](const auto& response) { return FromWire(response.clock()); });
}

Pending<int> Director::BreakTalks(const TalkFilter& filter) {
  v1::BreakTalksRequest request;
  request.set_request_id(NewId());
  request.set_npc_id(filter.npc_id);
  request.set_player_id(filter.player_id);
  return connection_->Ask(&Stub::AsyncBreakTalks, request, connection_->patience(),
                          [](const auto& response) { return int{response.broken_count()}; });
}

}  // namespace belfry
