#include "chaos/player.h"

#include <thread>
#include <tuple>
#include <utility>

#include "chaos/checks/schedule.h"
#include "support/eventually.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;
using enum TalkCall::Verb;

// It misbehaves at fixed intervals, not at random, so that a short run has every case.
constexpr int kTalksPerRepeat = 3;
constexpr int kTalksPerWalkingAway = 8;

}  // namespace

Player::Player(std::string name, std::string npc, const std::string& address,
               test::SeededRandom rng, Recorder& recorder)
    : name_(std::move(name)),
      npc_(std::move(npc)),
      raw_client_({.address = address, .retry_for = 0s, .timeout = kTimeout}),
      rng_(rng),
      recorder_(recorder) {}

void Player::Act() {
  std::this_thread::sleep_for(rng_.Between(5ms, 50ms));
  TalkCall talk = Call(kBegin, {.request_id = name_ + "-" + std::to_string(++requests_)});
  if (!talk.found_it_live()) return;
  ++talks_;
  if (const std::optional<TalkCall> stale = std::exchange(last_talk_, talk)) Call(kEnd, *stale);
  if (talks_ % kTalksPerRepeat == 1) talk = Call(kBegin, talk);
  if (talks_ % kTalksPerWalkingAway == 2) return;

  for (int renewals = rng_.Between(1, 3); renewals > 0 && talk.found_it_live(); --renewals) {
    std::this_thread::sleep_for(rng_.Between(5ms, 40ms));
    talk = Call(kRenew, talk);
  }
  if (talk.found_it_live()) Call(kEnd, talk);
}

TalkCall Player::Call(TalkCall::Verb verb, const TalkCall& talk) {
  TalkCall call;
  std::ignore = test::Eventually([&] {
    call = {.verb = verb,
            .npc = npc_,
            .request_id = talk.request_id,
            .token = verb == kBegin ? "" : talk.token,
            .span = {.began = recorder_.Now()}};
    raw_client_.Send(call);
    call.span.ended = recorder_.Now();
    recorder_.Add(&History::talk_calls, call);
    if (call.outcome != Outcome::kUnanswered) return true;
    std::this_thread::sleep_for(kRetryPause);
    return false;
  });
  return call;
}

}  // namespace belfry::chaos
