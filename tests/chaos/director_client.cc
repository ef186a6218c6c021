#include "chaos/director_client.h"

#include <thread>
#include <tuple>
#include <utility>

#include "chaos/checks/schedule.h"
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
  if (ids.empty()) return "";  // Creating it failed, which the checks report.
  std::string id = std::move(ids.front());
  ids.pop_front();
  return id;
}

}  // namespace

DirectorClient::DirectorClient(std::string name, const std::string& address,
                               std::chrono::milliseconds timeout, test::SeededRandom rng,
                               Recorder& recorder)
    : name_(std::move(name)),
      client_(Client::Connect({.address = address, .retry_for = 0s, .timeout = timeout})),
      rng_(rng),
      recorder_(recorder) {}

void DirectorClient::Act() {
  std::this_thread::sleep_for(rng_.Between(0ms, 40ms));
  Finish(Draft(Choose()));
}

Change::Kind DirectorClient::Choose() {
  // Jumps are rare, since each sends every view all that it shows, which would hide a stale view.
  if (rng_.OneIn(100)) return kJump;
  if (rng_.OneIn(3)) return kStep;
  if (rng_.OneIn(2)) return kTurn;
  if (rng_.OneIn(2)) return orders_.empty() ? kOrder : kCancel;
  return spawned_.empty() ? kSpawn : kRemove;
}

Change DirectorClient::Draft(Change::Kind kind) {
  Change change{.kind = kind, .request_id = name_ + "-" + std::to_string(++requests_)};
  switch (kind) {
    case kStep:
    case kJump:
      // More than the clock runs by itself in a round, so that applying it twice is detectable.
      change.amount = rng_.Between(5min, 10min).count();
      break;
    case kTurn:
      change.subject = rng_.OneIn(2) ? kSmith : Walker(0);
      change.amount = rng_.OneIn(2) ? rng_.Between(1, 5) : rng_.Between(-5, -1);
      break;
    case kOrder:
      change.subject = Walker(rng_.Between(0, kWalkers - 1));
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

DirectorClient::Try DirectorClient::Send(const Change& change) {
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

void DirectorClient::Finish(Change change) {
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
