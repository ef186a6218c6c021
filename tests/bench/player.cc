#include "bench/player.h"

#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <boost/asio/steady_timer.hpp>
#include <cmath>
#include <numbers>
#include <utility>

#include "belfry/v1/clock.pb.h"
#include "belfry/v1/talk.pb.h"
#include "bench/connections/grpc_connection.h"
#include "bench/connections/http_connection.h"
#include "bench/expected_views.h"
#include "grpc/health/v1/health.pb.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr int32_t kStrollMm = 25_m;

std::string WorldMethod(const char* method) {
  return std::string("/belfry.v1.WorldService/") + method;
}

std::unique_ptr<Connection> Connect(boost::asio::io_context& context, const Endpoint& endpoint,
                                    const std::string& player) {
  const auto& [port, secrets, protocol] = endpoint;
  if (protocol != Protocol::kGrpc)
    return std::make_unique<HttpConnection>(context, port, protocol == Protocol::kJson);
  return std::make_unique<GrpcConnection>(
      context, port, secrets == nullptr ? "" : secrets->Token(access::Role::kPlayer, player));
}

// It skips the fields, which costs far less than parsing them.
bool HasField(std::string_view message, int number) {
  using Wire = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(message.data()),
                                               static_cast<int>(message.size()));
  for (uint32_t tag = input.ReadTag(); tag != 0 && Wire::SkipField(&input, tag);
       tag = input.ReadTag()) {
    if (Wire::GetTagFieldNumber(tag) == number) return true;
  }
  return false;
}

// When the NPC set off or arrived, if that is what has changed.
std::optional<GameTime> TimeOfEvent(const Npc& before, const Npc& after) {
  if (!after.walk.empty() && after.walk != before.walk) return after.walk.front().time;
  if (after.state == State::kAtPlace && !before.walk.empty()) return before.walk.back().time;
  return std::nullopt;
}

// How long ago, to a real millisecond, a walker last came into the circle. Unset if it did not.
std::optional<GameDuration> TimeSinceCrossing(const Npc& npc, const Circle& circle, GameTime now) {
  if (npc.walk.empty()) return std::nullopt;
  bool was_inside = false;
  for (GameTime time = now; time >= npc.walk.front().time; time -= 60ms) {
    const bool is_inside = IsWithin(circle, 0, npc.PositionAt(time));
    if (std::exchange(was_inside, is_inside) && !is_inside) return now - time;
  }
  return std::nullopt;
}

}  // namespace

void SharedState::At(RealTime time, std::function<void()> task) {
  const auto timer = std::make_shared<boost::asio::steady_timer>(context, time);
  timer->async_wait([timer, task = std::move(task)](const auto& /*error*/) { task(); });
}

GameTime SharedState::GameNow() const {
  if (!clock) return {};
  return clock->game + duration_cast<GameDuration>((Now() - clock->real) * kRate);
}

Player::Player(SharedState& shared, const Endpoint& endpoint, std::string id,
               const PlayerProfile& profile)
    : shared_(shared),
      id_(std::move(id)),
      protocol_(endpoint.protocol),
      connection_(Connect(shared.context, endpoint, id_)),
      view_{profile} {
  const auto& [min, max] = profile.ground;
  view_.area = {
      {shared.rng.Uniform<int32_t>(min.x, max.x), shared.rng.Uniform<int32_t>(min.y, max.y)},
      profile.radius_mm};
  v1::WatchRequest request;
  *request.mutable_area() = ToWire(view_.area);
  request.set_compact(profile.compact);
  ++shared_.awaited;
  connection_->Call(WorldMethod("Watch"), request,
                    {[this](std::string_view bytes) { OnMessage(bytes); },
                     [](int status) { Check(false, "a watch ended: " + std::to_string(status)); }});
}

void Player::BeginRecording() {
  view_.bytes = 0;
  view_.updates.clear();
  if (!view_.profile.recorded) return;
  for (const auto& [handle, npc] : view_.npcs) view_.updates.push_back({{}, npc.id, npc});
}

// `then` is given the response, or nothing if the shard has refused by its rules.
template <typename Response, typename Then>
void Player::Call(const std::string& method, const google::protobuf::Message& request, Then then) {
  ++shared_.awaited;
  ++shared_.tally.calls;
  const auto response = std::make_shared<std::optional<Response>>();
  const auto on_message = [this, response](std::string_view bytes) {
    Check(connection_->Parse(bytes, response->emplace()), "a response is garbled");
  };
  connection_->Call(method, request,
                    {on_message, [this, method, response, then, made = Now()](int status) {
                       shared_.tally.call_delays.push_back(SecondsSince(made));
                       Check(status == grpc::OK || status == grpc::FAILED_PRECONDITION,
                             method + " failed: " + std::to_string(status));
                       --shared_.awaited;
                       then(*response);
                     }});
}

void Player::Stroll() {
  const auto& [min, max] = view_.profile.ground;
  const double angle = shared_.rng.Uniform<int>(0, 359) * std::numbers::pi / 180;
  Point& at = view_.area.center;
  at.x = std::clamp(at.x + static_cast<int32_t>(kStrollMm * std::cos(angle)), min.x, max.x);
  at.y = std::clamp(at.y + static_cast<int32_t>(kStrollMm * std::sin(angle)), min.y, max.y);
  v1::MoveWatchRequest request;
  request.set_watch_id(watch_id_);
  request.set_sequence(++sequence_);
  if (view_.profile.sampled) moves_.push_back(Now());
  *request.mutable_area() = ToWire(view_.area);
  Call<v1::MoveWatchResponse>(WorldMethod("MoveWatch"), request, [](const auto& /*response*/) {});
}

// A player who sees nobody talks to an NPC that every world of the benchmark has.
void Player::Talk(RealTime due) {
  Npc npc{.id = "bench:town0_1"};
  if (!view_.npcs.empty()) {
    npc = std::next(view_.npcs.begin(), shared_.rng.Uniform(0, std::ssize(view_.npcs) - 1))->second;
  }
  v1::BeginTalkRequest request;
  request.set_npc_id(npc.id);
  request.set_player_id(id_);
  *request.mutable_player_position() = ToWire(npc.PositionAt(shared_.GameNow()));
  Call<v1::BeginTalkResponse>(WorldMethod("BeginTalk"), request, [this, due](const auto& response) {
    shared_.tally.talk_delays.push_back(SecondsSince(due));
    if (!response) return;
    ++shared_.tally.talks_begun;
    ++shared_.awaited;
    shared_.At(Now() + 2s, [this, token = response->talk().token()] { EndTalk(token); });
  });
}

void Player::EndTalk(const std::string& token) {
  --shared_.awaited;
  v1::EndTalkRequest request;
  request.set_token(token);
  Call<v1::EndTalkResponse>(WorldMethod("EndTalk"), request, [](const auto& /*response*/) {});
}

// That is a service of gRPC's own, so by HTTP it asks the time.
void Player::AskHealth(RealTime due) {
  if (protocol_ != Protocol::kGrpc) {
    return Call<v1::GetClockResponse>(WorldMethod("GetClock"), v1::GetClockRequest(),
                                      [](const auto& /*response*/) {});
  }
  using grpc::health::v1::HealthCheckResponse;
  Call<HealthCheckResponse>("/grpc.health.v1.Health/Check", grpc::health::v1::HealthCheckRequest(),
                            [this, due](const auto& response) {
                              Check(response && response->status() == HealthCheckResponse::SERVING,
                                    "it is not serving");
                              shared_.tally.health_delays.push_back(SecondsSince(due));
                            });
}

void Player::OnMessage(std::string_view bytes) {
  ++shared_.tally.messages;
  shared_.tally.bytes += std::ssize(bytes);
  view_.bytes += std::ssize(bytes);
  if (expected_field_ != 0 && HasField(bytes, expected_field_)) {
    expected_field_ = 0;
    --shared_.unshown;
    shared_.last_shown = Now();
  }
  if (synced_ && !view_.profile.sampled) return;

  v1::WatchResponse message;
  Check(connection_->Parse(bytes, message), "a garbled message");
  if (watch_id_.empty()) watch_id_ = message.watch_id();
  if (message.synced() && !std::exchange(synced_, true)) --shared_.awaited;
  if (!view_.profile.sampled) return;
  if (message.has_compact()) message = expander_.Expand(std::move(message));

  for (const uint32_t handle : message.left()) {
    Record(view_.npcs.at(handle).id, nullptr);
    view_.npcs.erase(handle);
  }
  for (const v1::WatchResponse::Entered& entered : message.entered()) OnEntered(entered);
  for (const v1::WatchResponse::Changed& changed : message.changed()) OnChanged(changed);
  for (; message.synced() && moves_.size() > sequence_ - message.area_sequence();
       moves_.pop_front()) {
    shared_.tally.move_delays.push_back(SecondsSince(moves_.front()));
  }
}

void Player::OnEntered(const v1::WatchResponse::Entered& entered) {
  const auto [place, is_new] = view_.npcs.emplace(entered.handle(), FromWire(entered.npc()));
  Check(is_new, "an NPC has entered twice");
  const Npc& npc = place->second;
  Record(npc.id, &npc);
  if (!moves_.empty() || !shared_.clock) return;
  if (const auto since = TimeSinceCrossing(npc, view_.area, shared_.GameNow())) {
    shared_.tally.crossing_delays.push_back(Seconds(*since).count() / kRate);
  }
}

void Player::OnChanged(const v1::WatchResponse::Changed& changed) {
  Npc& npc = view_.npcs.at(changed.handle());
  const Npc before = npc;
  if (changed.has_npc()) npc = FromWire(changed.npc());
  if (changed.has_activity()) Update(npc, changed.activity());
  Record(npc.id, &npc);
  if (npc.walk != before.walk && !npc.walk.empty()) CountWalk(changed, npc);
  if (const std::optional<GameTime> time = TimeOfEvent(before, npc); time && shared_.clock) {
    shared_.tally.event_delays.push_back(Seconds(shared_.GameNow() - *time).count() / kRate);
  }
}

// The first waypoint counts with the walk.
void Player::CountWalk(const v1::WatchResponse::Changed& changed, const Npc& npc) {
  v1::Walk bare;
  bare.set_start_ms(changed.activity().walk().start_ms());
  *bare.mutable_start() = changed.activity().walk().start();
  Tally& tally = shared_.tally;
  ++tally.walks;
  tally.waypoints += std::ssize(npc.walk) - 1;
  tally.walk_bytes += static_cast<int64_t>(changed.ByteSizeLong());
  tally.waypoint_bytes +=
      static_cast<int64_t>(changed.activity().walk().ByteSizeLong() - bare.ByteSizeLong());
}

void Player::Record(const std::string& npc_id, const Npc* npc) {
  if (!view_.profile.recorded) return;
  view_.updates.push_back(
      {shared_.GameNow(), npc_id, npc == nullptr ? std::nullopt : std::optional(*npc)});
}

}  // namespace belfry::bench
