// Each check finds the violation that it is for, in a history made up to have it.

#include "chaos/checks/checks.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "chaos/checks/totals.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

auto Finds(const std::string& words) { return Contains(HasSubstr(words)); }

TalkCall Granted(const std::string& request, const std::string& token, RealTime at) {
  return {.npc = "smith",
          .request_id = request,
          .token = token,
          .span = {at, at + 10ms},
          .outcome = Outcome::kDone,
          .lease_left = 1s};
}

History WithTalks(const std::vector<TalkCall>& calls) {
  return {.max_talkers = {{"smith", 1}}, .talk_calls = calls};
}

TEST(CheckHolders, FindsASecondHolderWithinALease) {
  EXPECT_THAT(CheckHolders(WithTalks({Granted("a", "t1", 0s), Granted("b", "t2", 500ms)})),
              Finds("smith had 2 holders"));
  EXPECT_THAT(CheckHolders(WithTalks({Granted("a", "t1", 0s), Granted("b", "t2", 1s)})), IsEmpty());
}

TEST(CheckHolders, LetsAnEndOrARestartFreeTheNpc) {
  History history = WithTalks({Granted("a", "t1", 0s), Granted("b", "t2", 500ms)});
  history.faults = {{Fault::Kind::kKill, {200ms, 300ms}}};
  EXPECT_THAT(CheckHolders(history), IsEmpty());
  history.faults = {};
  history.talk_calls.push_back({.verb = TalkCall::Verb::kEnd, .token = "t1", .span = {400ms, 2s}});
  EXPECT_THAT(CheckHolders(history), IsEmpty());
}

TEST(CheckHolders, FindsALeaseThatRanOutWhileTheShardWasStopped) {
  History history = WithTalks({Granted("a", "t1", 0s), Granted("b", "t2", 3200ms)});
  history.faults = {{Fault::Kind::kLongStall, {100ms, 3100ms}}};
  EXPECT_THAT(CheckHolders(history), Finds("smith had 2 holders"));
}

TEST(CheckTokens, FindsOneThatIsGivenTwiceAndARetryThatGetsAnother) {
  EXPECT_THAT(CheckTokens(WithTalks({Granted("a", "t1", 0s), Granted("b", "t1", 9s)})),
              Finds("t1 was given to both a and b"));
  History retried = WithTalks({Granted("a", "t1", 0s), Granted("a", "t2", 9s)});
  EXPECT_THAT(CheckTokens(retried), Finds("a was given both t1 and t2"));
  retried.faults = {{Fault::Kind::kKill, {2s, 3s}}};
  EXPECT_THAT(CheckTokens(retried), IsEmpty());
}

TEST(CheckAnswers, FindsAChangeThatIsNeverMade) {
  EXPECT_THAT(CheckAnswers({.changes = {{.request_id = "q"}}}), Finds("q was never answered"));
}

// What is found if one `change` is acknowledged between an empty state and this one.
Findings AfterChange(Change change, const DirectedState& state) {
  change.tries = {{1s, 2s}, {3s, 4s}};
  change.outcome = Outcome::kDone;
  return CheckChanges({.changes = {change}, .checkpoints = {{0s}, {5s, 0, state}}});
}

TEST(CheckChanges, FindsAStepThatIsLostOrTakenTwice) {
  const Change step{.kind = Change::Kind::kStep, .amount = 700, .value = 700};
  EXPECT_THAT(AfterChange(step, {.time_ms = 700}), IsEmpty());
  EXPECT_THAT(AfterChange(step, {.time_ms = 0}), Finds("the clock lost 700 ms"));
  EXPECT_THAT(AfterChange(step, {.time_ms = 1400}), Finds("the clock gained 700 ms"));
}

TEST(CheckChanges, FindsATurnThatIsLostOrTakenTwice) {
  const Change turn{
      .kind = Change::Kind::kTurn, .subject = "smith", .amount = 3, .count = 1, .value = 3};
  EXPECT_THAT(AfterChange(turn, {.relationships = {{"smith", {1, 3}}}}), IsEmpty());
  EXPECT_THAT(AfterChange(turn, {}), Finds("the turn count of smith is 0, not 1"));
  EXPECT_THAT(AfterChange(turn, {.relationships = {{"smith", {2, 6}}}}), Finds("is 2, not 1"));
}

TEST(CheckChanges, FindsAnOrderThatIsLostOrGivenTwice) {
  const Change order{.kind = Change::Kind::kOrder, .order_id = "o2"};
  EXPECT_THAT(AfterChange(order, {.orders = {"o2"}}), IsEmpty());
  EXPECT_THAT(AfterChange(order, {}), Finds("o2 is missing"));
  EXPECT_THAT(AfterChange(order, {.orders = {"o1", "o2"}}), Finds("o1 should not be there"));
}

Delivery Heard(uint64_t epoch, const std::vector<uint64_t>& revisions,
               std::optional<Gap> gap = std::nullopt) {
  Delivery delivery{.reader = "reader", .gap = gap, .cursor = {epoch, revisions.back()}};
  for (const uint64_t revision : revisions) delivery.events.push_back({{epoch, revision}});
  return delivery;
}

Findings AfterOneAndTwo(const Delivery& next) {
  return CheckDeliveries({.deliveries = {Heard(7, {1, 2}), next}});
}

TEST(CheckDeliveries, FindsEventsThatAreRepeatedOutOfOrderOrMissing) {
  EXPECT_THAT(AfterOneAndTwo(Heard(7, {3, 4})), IsEmpty());
  EXPECT_THAT(AfterOneAndTwo(Heard(7, {2, 3})), Finds("went back"));
  EXPECT_THAT(AfterOneAndTwo(Heard(7, {3, 4, 3, 5})), Finds("went back"));
  EXPECT_THAT(AfterOneAndTwo(Heard(7, {4})), Finds("missed events"));
}

TEST(CheckDeliveries, TakesAGapJustWhereOneIsAnnounced) {
  EXPECT_THAT(AfterOneAndTwo(Heard(7, {9}, Gap::kTooOld)), IsEmpty());
  EXPECT_THAT(AfterOneAndTwo(Heard(7, {3}, Gap::kTooOld)), Finds("a gap where there is none"));
  EXPECT_THAT(AfterOneAndTwo(Heard(8, {1}, Gap::kRestarted)), IsEmpty());
  EXPECT_THAT(AfterOneAndTwo(Heard(8, {1})), Finds("was not told of a restart"));
}

TEST(CheckLog, FindsTooManyTalkersAndReadersWhoDisagree) {
  Delivery talks = Heard(7, {1, 2});
  talks.events[0] = {{7, 1}, 0, EventKind::kTalkBegan, "smith", "a"};
  talks.events[1] = {{7, 2}, 0, EventKind::kTalkBegan, "smith", "b"};
  EXPECT_THAT(CheckLog({.max_talkers = {{"smith", 2}}, .deliveries = {talks}}), IsEmpty());
  EXPECT_THAT(CheckLog({.max_talkers = {{"smith", 1}}, .deliveries = {talks}}),
              Finds("smith has 2 talkers"));
  EXPECT_THAT(CheckLog({.max_talkers = {{"smith", 2}}, .deliveries = {talks, Heard(7, {2})}}),
              Finds("heard another"));
}

TEST(CheckViews, FindsWhatIsMissingOrFalseButAllowsTheFringe) {
  const auto showing = [](const std::set<std::string>& facts) {
    return CheckViews({.comparisons = {{.shown = facts, .due = {"near"}, .fringe = {"edge"}}}});
  };
  EXPECT_THAT(showing({"near", "edge"}), IsEmpty());
  EXPECT_THAT(showing({}), Finds("lacks near"));
  EXPECT_THAT(showing({"near", "ghost"}), Finds("wrongly shows ghost"));
}

TEST(CheckCoverage, FindsARunInWhichNothingHappened) {
  EXPECT_THAT(CheckCoverage({}), Finds("vacuous"));
}

}  // namespace
}  // namespace belfry::chaos
