#include "chaos/changer.h"

#include <thread>
#include <tuple>
#include <utility>

#include "chaos/schedule.h"
#include "chaos/town.h"
#include "support/eventually.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;
using enum Change::Kind;

void Note(const ClockSet& reply, Change& change) {
  change.count = static_cast<int64_t>(reply.clock.generation);
  change.value = reply.clock.time.time_since_epoch().count();
}

void Note(const Reaction& reply, Change& change) {
  change.count = static_cast<int64_t>(reply.relationship.turn_count);
  change.value = reply.relationship.feelings.trust;
}

void Note(const Order& reply, Change& change) { change.order_id = reply.id; }

void Note(Done /*reply*/, Change& /*change*/) {}

std::string TakeOldest(std::deque<std::string>& ids) {
  if (ids.empty()) return "";  // Its making failed, which is a finding already.
  std::string id = std::move(ids.front());
  ids.pop_front();
  return id;
}

}  // namespace

Changer::Changer(std::string name, const std::string& address, std::chrono::milliseconds timeout,
                 test::Dice dice, Recorder& recorder)
    : name_(std::move(name)),
      client_(Client::Connect({.address = address, .retry_for = 0s, .timeout = timeout})),
      dice_(dice),
      recorder_(recorder) {}

void Changer::Act() {
  std::this_thread::sleep_for(dice_.Between(0ms, 40ms));
  Finish(Draft(Choose()));
}

Change::Kind Changer::Choose() {
  // Jumps are rare, since each sends every view all that it shows, and so would mend it.
  if (dice_.OneIn(100)) return kJump;
  if (dice_.OneIn(3)) return kStep;
  if (dice_.OneIn(2)) return kTurn;
  if (dice_.OneIn(2)) return orders_.empty() ? kOrder : kCancel;
  return spawned_.empty() ? kSpawn : kRemove;
}

Change Changer::Draft(Change::Kind kind) {
  Change change{.kind = kind, .request_id = name_ + "-" + std::to_string(++requests_)};
  switch (kind) {
    case kStep:
    case kJump:
      // More than the clock runs by itself in a round, so that a second one cannot hide in that.
      change.amount = dice_.Between(5min, 10min).count();
      break;
    case kTurn:
      change.subject = dice_.OneIn(2) ? kSmith : Walker(0);
      change.amount = dice_.OneIn(2) ? dice_.Between(1, 5) : dice_.Between(-5, -1);
      break;
    case kOrder:
      change.subject = Walker(dice_.Between(0, kWalkers - 1));
      break;
    case kCancel:
      change.subject = TakeOldest(orders_);
      break;
    case kSpawn:
      change.subject = "c:" + name_ + "_guest" + std::to_string(requests_);
      break;
    case kRemove:
      change.subject = TakeOldest(spawned_);
      break;
  }
  return change;
}

Changer::Try Changer::Send(const Change& change) {
  const auto awaiting = [this, began = recorder_.Now()](const auto& pending) -> Try {
    return [this, began, pending](Change& tried) {
      const auto& result = pending.Wait();
      tried.tries.push_back({began, recorder_.Now()});
      if (!result.ok()) return NoteError(result.error(), tried);
      tried.outcome = Outcome::kDone;
      Note(*result, tried);
    };
  };
  Director& director = client_->director();
  const std::string& id = change.request_id;
  const std::string& subject = change.subject;
  switch (change.kind) {
    case kTurn: {
      const Feelings amounts{.trust = static_cast<int32_t>(change.amount)};
      return awaiting(director.ReportInteraction(
          {.npc_id = subject, .player_id = kGuest, .amounts = amounts}, id));
    }
    case kOrder:
      // The shard names it, so that applied twice it would be two orders.
      return awaiting(
          director.GiveOrder({.npc_ids = {subject}, .plans = {{.places = {{"well"}}}}}, id));
    case kCancel:
      return awaiting(director.CancelOrder(subject, id));
    case kSpawn:
      return awaiting(director.SpawnNpcs({{.id = subject, .routine = kWalkersRoutine}}, id));
    case kRemove:
      return awaiting(director.RemoveNpcs({subject}, id));
    case kStep:
    case kJump:
      break;
  }
  return awaiting(director.SetClock({.time = GameDuration(change.amount),
                                     .step = change.kind == kJump ? Step::kJump : Step::kRun,
                                     .request_id = id}));
}

void Changer::Finish(Change change) {
  std::ignore = test::Eventually([&] {
    Send(change)(change);
    if (change.outcome != Outcome::kUnanswered) return true;
    std::this_thread::sleep_for(kRetryPause);
    return false;
  });
  if (change.outcome == Outcome::kDone) {
    if (change.kind == kOrder) orders_.push_back(change.order_id);
    if (change.kind == kSpawn) spawned_.push_back(change.subject);
  }
  recorder_.Add(&History::changes, std::move(change));
}

}  // namespace belfry::chaos
