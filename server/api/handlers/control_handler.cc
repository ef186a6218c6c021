#include "api/handlers/control_handler.h"

#include <ranges>

#include "codec/encode.h"
#include "codec/errors.h"
#include "codec/page.h"
#include "engine/leases/encode_leases.h"
#include "engine/leases/lease_token.h"

namespace belfry::api {
namespace {

constexpr int64_t kShortestLeaseMs = 100;
constexpr int64_t kDefaultLeaseMs = 10'000;
constexpr int64_t kLongestLeaseMs = 3'600'000;

template <typename Request>
std::optional<base::Point> ReadPosition(codec::RequestReader& read, const Request& request) {
  if (!request.has_position()) return std::nullopt;
  return read.Point("position", request.position());
}

}  // namespace

template <typename Response>
absl::StatusOr<Response> ControlHandler::ResponseFor(const std::string& token,
                                                     const engine::Control* control) const {
  Response response;
  if (control != nullptr) {
    *response.mutable_control() = Encode(*control);
  } else if (engine::IsFromEarlierRun(token, epoch_)) {
    response.mutable_control()->set_token(token);
    response.mutable_control()->set_end(v1::CONTROL_END_SHARD_RESTARTED);
  } else {
    return codec::Refusal(v1::ERROR_REASON_UNKNOWN_CONTROL,
                          "no lease has this token, or it ended long ago");
  }
  return response;
}

absl::StatusOr<v1::TakeControlResponse> ControlHandler::Take(
    const v1::TakeControlRequest& request) {
  codec::RequestReader read(simulation_.world());
  const int64_t lease_ms = request.lease_ms() == 0 ? kDefaultLeaseMs : request.lease_ms();
  const engine::Control wanted{
      .token = engine::NewToken(epoch_),
      .request_id = read.OptionalText("request_id", request.request_id()),
      .npc = read.Npc("npc_id", request.npc_id(), simulation_),
      .lease = std::chrono::milliseconds(
          read.Between("lease_ms", lease_ms, kShortestLeaseMs, kLongestLeaseMs)),
      .allow_talks = request.allow_talks(),
  };
  if (!read.ok()) return read.status();

  const auto [control, taken] = leases_.Take(wanted, clock_.Now());
  if (taken) return ResponseFor<v1::TakeControlResponse>(control->token, control);
  return codec::WithRetryDelay(codec::Refusal(v1::ERROR_REASON_NPC_CONTROLLED,
                                              control->npc_id + " is already under control"),
                               engine::InMillis(control->expires - clock_.Now()));
}

absl::StatusOr<v1::ReportControlResponse> ControlHandler::Report(
    const v1::ReportControlRequest& request) {
  codec::RequestReader read(simulation_.world());
  const std::string token = read.Text("token", request.token());
  engine::ControlLeases::Report report{request.sequence(), ReadPosition(read, request)};
  if (request.has_facing_deg()) report.facing = read.Facing("facing_deg", request.facing_deg());
  read.Require(report.sequence > 0 || (!report.position && !report.facing), "sequence",
               "must be at least 1 with a position or a facing");
  if (!read.ok()) return read.status();
  return ResponseFor<v1::ReportControlResponse>(token, leases_.Renew(token, report, clock_.Now()));
}

absl::StatusOr<v1::ReleaseControlResponse> ControlHandler::Release(
    const v1::ReleaseControlRequest& request) {
  codec::RequestReader read(simulation_.world());
  const std::string token = read.Text("token", request.token());
  const std::optional<base::Point> position = ReadPosition(read, request);
  if (!read.ok()) return read.status();
  return ResponseFor<v1::ReleaseControlResponse>(token,
                                                 leases_.Release(token, position, clock_.Now()));
}

absl::StatusOr<v1::ListControlsResponse> ControlHandler::List(
    const v1::ListControlsRequest& request) const {
  codec::RequestReader read(simulation_.world());
  codec::Page page(read, request);
  const std::string& npc_id = request.npc_id();
  if (!npc_id.empty()) read.Npc("npc_id", npc_id, simulation_);
  if (!read.ok()) return read.status();

  const auto& live = leases_.live();
  const auto rest = npc_id.empty() ? std::pair(live.lower_bound(page.start()), live.end())
                                   : live.equal_range(npc_id);
  v1::ListControlsResponse response;
  response.set_next_page_token(page.Fill(
      std::ranges::subrange(rest.first, rest.second), [](const auto& lease) { return lease.first; },
      [&](const auto& lease) {
        return (*response.add_controls() = Encode(leases_.Get(lease.second))).ByteSizeLong();
      }));
  return response;
}

v1::Control ControlHandler::Encode(const engine::Control& control) const {
  v1::Control out;
  out.set_token(control.token);
  out.set_npc_id(control.npc_id);
  if (control.end) {
    out.set_end(engine::Encode(*control.end));
    return out;
  }
  codec::Encode(simulation_.world(), simulation_.PositionOf(control.npc), *out.mutable_position());
  out.set_lease_left_ms(engine::InMillis(control.expires - clock_.Now()).count());
  out.set_allow_talks(control.allow_talks);
  return out;
}

}  // namespace belfry::api
