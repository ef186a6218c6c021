#include "chaos/player.h"

#include <thread>
#include <tuple>
#include <utility>

#include "chaos/schedule.h"
#include "support/eventually.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;
using enum TalkCall::Verb;

// The habits come by count and not by chance, so that a short run has them all.
constexpr int kTalksPerRepeat = 3;
constexpr int kTalksPerWalkingAway = 8;

}  // namespace

Player::Player(std::string name, std::string npc, const std::string& address, test::Dice dice,
               Recorder& recorder)
    : name_(std::move(name)),
      npc_(std::move(npc)),
      line_({.address = address, .retry_for = 0s, .timeout = kTimeout}),
      dice_(dice),
      recorder_(recorder) {}

void Player::Act() {
  std::this_thread::sleep_for(dice_.Between(5ms, 50ms));
  TalkCall talk = Call(kBegin, {.request_id = name_ + "-" + std::to_string(++requests_)});
  if (!talk.found_it_live()) return;
  ++talks_;
  if (const std::optional<TalkCall> stale = std::exchange(last_talk_, talk)) Call(kEnd, *stale);
  if (talks_ % kTalksPerRepeat == 1) talk = Call(kBegin, talk);
  if (talks_ % kTalksPerWalkingAway == 2) return;

  for (int renewals = dice_.Between(1, 3); renewals > 0 && talk.found_it_live(); --renewals) {
    std::this_thread::sleep_for(dice_.Between(5ms, 40ms));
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
    line_.Send(call);
    call.span.ended = recorder_.Now();
    recorder_.Add(&History::talk_calls, call);
    if (call.outcome != Outcome::kUnanswered) return true;
    std::this_thread::sleep_for(kRetryPause);
    return false;
  });
  return call;
}

}  // namespace belfry::chaos
