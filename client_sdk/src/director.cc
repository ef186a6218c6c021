#include "belfry/director.h"

#include <utility>

#include "connection/connection.h"
#include "connection/stubs.h"

namespace belfry {
namespace {

// Clock reports are not retried: the next one supersedes a lost one.
constexpr Connection::RetryPolicy kClockReportPolicy{.retry_for = {},
                                                     .timeout = std::chrono::seconds(1)};

static_assert(static_cast<int>(Step::kJump) == v1::STEP_JUMP &&
              static_cast<int>(Step::kRun) == v1::STEP_RUN);

template <typename Time, typename Request>
void SetTime(const Time& time, Request& request) {
  if (const auto* absolute = std::get_if<GameTime>(&time)) request.set_time_ms(ToWire(*absolute));
  if (const auto* hour = std::get_if<Hour>(&time)) request.set_hour(hour->value);
}

template <typename Request>
Request WithRequestId(const std::string& request_id) {
  Request request;
  request.set_request_id(request_id.empty() ? NewId() : request_id);
  return request;
}

constexpr auto kToDone = [](const auto&) { return Done(); };

Pending<std::vector<std::string>> SendSetAnimals(Connection& connection,
                                                 const v1::SetAnimalsRequest& request) {
  return connection.Ask(&DirectorStub::AsyncSetAnimals, request, connection.patience_for_change(),
                        [](const auto& response) { return ListFromWire(response.animals()); });
}

}  // namespace

Director::Director(std::shared_ptr<Connection> connection)
    : connection_(std::move(connection)), source_(NewId()) {}

Pending<ClockSet> Director::SetClock(const ClockChange& change) {
  auto request = WithRequestId<v1::SetClockRequest>(change.request_id);
  SetTime(change.time, request);
  if (const auto* by = std::get_if<GameDuration>(&change.time)) request.set_advance_ms(by->count());
  request.set_step(static_cast<v1::Step>(change.step));
  if (change.rate) request.set_rate(*change.rate);
  if (change.paused) request.set_paused(*change.paused);
  return connection_->Ask(
      &DirectorStub::AsyncSetClock, request, connection_->patience_for_change(),
      [](const auto& response) { return ClockSet{FromWire(response.clock()), response.jumped()}; });
}

Pending<Clock> Director::FollowClock(std::variant<GameTime, Hour> time, double rate) {
  v1::FollowClockRequest request;
  request.set_source(source_);
  request.set_sequence(++sequence_);
  SetTime(time, request);
  request.set_rate(rate);
  return connection_->Ask(&DirectorStub::AsyncFollowClock, request, kClockReportPolicy,
                          [](const auto& response) { return FromWire(response.clock()); });
}

Pending<int> Director::BreakTalks(const TalkFilter& filter) {
  auto request = WithRequestId<v1::BreakTalksRequest>("");
  request.set_npc_id(filter.npc_id);
  request.set_player_id(filter.player_id);
  return connection_->Ask(
      &DirectorStub::AsyncBreakTalks, request, connection_->patience_for_change(),
      [](const auto& response) { return static_cast<int>(response.broken_count()); });
}

Pending<bool> Director::ChangeFlags(const std::vector<Flag>& set,
                                    const std::vector<std::string>& reset,
                                    const std::string& request_id) {
  auto request = WithRequestId<v1::SetFlagsRequest>(request_id);
  ListToWire(set, request.mutable_flags());
  ListToWire(reset, request.mutable_reset());
  return connection_->Ask(&DirectorStub::AsyncSetFlags, request, connection_->patience_for_change(),
                          [](const auto& response) { return response.changed(); });
}

Pending<std::vector<Flag>> Director::ListFlags() {
  return connection_->AskPages<std::vector<Flag>>(
      &DirectorStub::AsyncListFlags, v1::ListFlagsRequest(),
      [](const auto& page, auto& flags) { AppendFromWire(page.flags(), flags); });
}

Pending<std::vector<FlagStatus>> Director::DescribeFlags() {
  return connection_->AskPages<std::vector<FlagStatus>>(
      &DirectorStub::AsyncListFlags, v1::ListFlagsRequest(), [](const auto& page, auto& flags) {
        for (const v1::Flag& flag : page.flags()) {
          flags.push_back(
              {flag.name(), flag.on(), flag.is_public(), flag.scheduled(), flag.overridden()});
        }
      });
}

Pending<std::vector<std::string>> Director::SetAnimals(const std::string& marker,
                                                       const std::vector<std::string>& animals,
                                                       const std::string& request_id) {
  auto request = WithRequestId<v1::SetAnimalsRequest>(request_id);
  request.set_marker(marker);
  ListToWire(animals, request.mutable_animals());
  return SendSetAnimals(*connection_, request);
}

Pending<std::vector<std::string>> Director::ResetAnimals(const std::string& marker,
                                                         const std::string& request_id) {
  auto request = WithRequestId<v1::SetAnimalsRequest>(request_id);
  request.set_marker(marker);
  request.set_reset(true);
  return SendSetAnimals(*connection_, request);
}

Pending<Route> Director::FindRoute(const RouteRequest& request) {
  return connection_->Ask(&DirectorStub::AsyncFindRoute, ToWire(request), connection_->patience(),
                          [](const auto& response) { return FromWire(response); });
}

Pending<Order> Director::GiveOrder(const Order& order, const std::string& request_id) {
  auto request = WithRequestId<v1::GiveOrderRequest>(request_id);
  *request.mutable_order() = ToWire(order);
  return connection_->Ask(&DirectorStub::AsyncGiveOrder, request,
                          connection_->patience_for_change(), [](const auto& response) {
                            Order given = FromWire(response.order());
                            given.replaced = response.replaced();
                            return given;
                          });
}

Pending<Done> Director::CancelOrder(const std::string& order_id, const std::string& request_id) {
  auto request = WithRequestId<v1::CancelOrderRequest>(request_id);
  request.set_order_id(order_id);
  return connection_->Ask(&DirectorStub::AsyncCancelOrder, request,
                          connection_->patience_for_change(), kToDone);
}

Pending<std::vector<Order>> Director::ListOrders(const std::string& npc_id) {
  v1::ListOrdersRequest request;
  request.set_npc_id(npc_id);
  return connection_->AskPages<std::vector<Order>>(
      &DirectorStub::AsyncListOrders, request,
      [](const auto& page, auto& orders) { AppendFromWire(page.orders(), orders); });
}

Pending<Raid> Director::StartRaid(const Raid& raid, const std::string& request_id) {
  auto request = WithRequestId<v1::StartRaidRequest>(request_id);
  *request.mutable_raid() = ToWire(raid);
  return connection_->Ask(&DirectorStub::AsyncStartRaid, request,
                          connection_->patience_for_change(), [](const auto& response) {
                            Raid started = FromWire(response.raid());
                            started.replaced = response.replaced();
                            return started;
                          });
}

Pending<Done> Director::EndRaid(const std::string& raid_id, const std::string& request_id) {
  auto request = WithRequestId<v1::EndRaidRequest>(request_id);
  request.set_raid_id(raid_id);
  return connection_->Ask(&DirectorStub::AsyncEndRaid, request, connection_->patience_for_change(),
                          kToDone);
}

Pending<std::vector<Raid>> Director::ListRaids() {
  return connection_->AskPages<std::vector<Raid>>(
      &DirectorStub::AsyncListRaids, v1::ListRaidsRequest(),
      [](const auto& page, auto& raids) { AppendFromWire(page.raids(), raids); });
}

std::unique_ptr<Control> Director::TakeControl(const ControlRequest& request) {
  return std::unique_ptr<Control>(new Control(connection_, request));
}

Pending<std::vector<ControlLease>> Director::ListControls(const std::string& npc_id) {
  v1::ListControlsRequest request;
  request.set_npc_id(npc_id);
  return connection_->AskPages<std::vector<ControlLease>>(
      &DirectorStub::AsyncListControls, request,
      [](const auto& page, auto& leases) { AppendFromWire(page.controls(), leases); });
}

Pending<ControlEnd> Director::ReleaseControl(const std::string& token) {
  v1::ReleaseControlRequest request;
  request.set_token(token);
  return connection_->Ask(
      &DirectorStub::AsyncReleaseControl, request, connection_->patience_for_change(),
      [](const auto& response) { return Known<ControlEnd>(response.control().end()); });
}

Pending<Done> Director::SpawnNpcs(const std::vector<Newcomer>& npcs,
                                  const std::string& request_id) {
  auto request = WithRequestId<v1::SpawnNpcsRequest>(request_id);
  ListToWire(npcs, request.mutable_npcs());
  return connection_->Ask(&DirectorStub::AsyncSpawnNpcs, request,
                          connection_->patience_for_change(), kToDone);
}

Pending<Done> Director::RemoveNpcs(const std::vector<std::string>& npc_ids,
                                   const std::string& request_id) {
  auto request = WithRequestId<v1::RemoveNpcsRequest>(request_id);
  ListToWire(npc_ids, request.mutable_npc_ids());
  return connection_->Ask(&DirectorStub::AsyncRemoveNpcs, request,
                          connection_->patience_for_change(), kToDone);
}

Pending<GameTime> Director::RemoveNpcsTemporarily(const std::vector<std::string>& npc_ids,
                                                  std::variant<GameTime, GameDuration> end,
                                                  const std::string& request_id) {
  auto request = WithRequestId<v1::RemoveNpcsRequest>(request_id);
  ListToWire(npc_ids, request.mutable_npc_ids());
  SetExpiry(end, request);
  return connection_->Ask(&DirectorStub::AsyncRemoveNpcs, request,
                          connection_->patience_for_change(),
                          [](const auto& response) { return TimeFromWire(response.until_ms()); });
}

Pending<Reaction> Director::ReportInteraction(const Interaction& interaction,
                                              const std::string& request_id) {
  auto request = WithRequestId<v1::ReportInteractionRequest>(request_id);
  request.set_npc_id(interaction.npc_id);
  request.set_player_id(interaction.player_id);
  request.set_interaction_id(interaction.interaction_id);
  if (interaction.amounts) *request.mutable_amounts() = ToWire(*interaction.amounts);
  request.set_text(interaction.text);
  return connection_->Ask(&DirectorStub::AsyncReportInteraction, request,
                          connection_->patience_for_change(),
                          [](const auto& response) { return FromWire(response); });
}

std::unique_ptr<EventStream> Director::WatchEvents(const EventFilter& filter,
                                                   std::optional<Cursor> after) {
  return std::unique_ptr<EventStream>(new EventStream(connection_, filter, after));
}

}  // namespace belfry
