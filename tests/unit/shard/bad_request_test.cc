#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

// Every test here ends by checking that nothing has changed, in memory or on disk.
class BadRequest : public testing::Test {
 protected:
  void SetUp() override {
    rig.SetTime("11:50");
    rig.Pass(1s);
    before_ = State();
  }

  void TearDown() override {
    rig.Pass(1s);
    EXPECT_TRUE(State() == before_);
  }

  static void ExpectInvalid(const absl::Status& status, const std::string& message) {
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument) << message;
    EXPECT_EQ(ReasonOf(status), "INVALID_FIELD") << message;
    EXPECT_THAT(std::string(status.message()), HasSubstr(message));
  }

  using Cases = std::vector<std::pair<std::string, std::string>>;  // The request, and the message.

  Rig rig;

 private:
  std::string State() {
    v1::GetStatusResponse status = rig.shard().GetStatus();
    status.clear_uptime_ms();
    return status.DebugString() + rig.Npc().DebugString() +
           ReadFile(rig.options.database.string() + "-wal");
  }

  std::string before_;
};

TEST_F(BadRequest, ToSetTheClock) {
  for (const auto& [request, message] : Cases{
           {"", "time is required"},
           {"hour: nan", "hour must be from 0 to 24"},
           {"hour: 24.5 paused: false", "hour must be from 0 to 24"},
           {"rate: 0", "rate must be from"},
           {"rate: inf", "rate must be from"},
           {"time_ms: 9223372036854775807", "time_ms must be from"},
           {"advance_ms: -9223372036854775808", "advance_ms must be from"},
           {"hour: 1 step: 9", "step is not a known step"},
           {"rate: 1 step: STEP_JUMP", "step needs a time"},
           {"hour: 1 request_id: '" + std::string(129, 'x') + "'", "request_id must be at most"},
       }) {
    ExpectInvalid(rig.SetClock(Text{request}).status(), message);
  }
  for (const char* request :
       {"advance_ms: -1 step: STEP_RUN", "advance_ms: 86400001 step: STEP_RUN",
        "advance_ms: 1000000000000000"}) {
    const absl::Status status = rig.SetClock(Text{request}).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kOutOfRange) << request;
    EXPECT_EQ(ReasonOf(status), "STEP_OUT_OF_RANGE") << request;
  }
}

TEST_F(BadRequest, ToFollowTheClock) {
  for (const auto& [request, message] : Cases{
           {"hour: 1", "sequence must be at least 1"},
           {"sequence: 1 rate: 60", "time is required"},
           {"sequence: 1 hour: -1", "hour must be from"},
           {"sequence: 1 hour: 1 rate: nan", "rate must be from"},
       }) {
    ExpectInvalid(rig.shard().FollowClock(Text{request}).status(), message);
  }
}

TEST_F(BadRequest, ToTalk) {
  const std::string ann = "npc_id: 'v:miller' player_id: 'ann' ";
  for (const auto& [request, message] : Cases{
           {"npc_id: 'v:miller'", "player_id is required"},
           {"player_id: 'ann'", "npc_id is required"},
           {"player_id: '\\033[2J'", "player_id must not hold control characters"},
           {"player_id: '\\302\\233'", "player_id must not hold control characters"},
           {ann, "player_position is required"},
           {ann + "player_position { z_mm: -2147483648 }", "must be within 500 km"},
           {ann + "player_position { space: 'moon' }", "\"moon\" is no space"},
       }) {
    ExpectInvalid(rig.shard().talks().Begin(Text{request}).status(), message);
  }
  ExpectInvalid(rig.shard().talks().Renew({}).status(), "token is required");
  ExpectInvalid(rig.shard().talks().BreakAll({}).status(), "npc_id is required");
  EXPECT_EQ(ReasonOf(rig.shard().talks().End(Text{"token: '1-0'"}).status()), "UNKNOWN_TALK");
}

TEST_F(BadRequest, ToWatch) {
  for (const auto& [request, message] : Cases{
           {"", "area must be a circle"},
           {"area { circle { radius_mm: -1 } }", "radius_mm must be from"},
           {"area { circle { radius_mm: 2147483647 } }", "radius_mm must be from"},
           {"area { box { min { x_mm: 1 } } }", "min beyond its max"},
           {"area { box { max { space: 'hill' } } }", "both corners in one space"},
           {"area { npcs {} }", "must name from 1 to 10,000"},
           {"area { everything {} } positions_hz: nan", "positions_hz must be"},
           {"area { everything {} } positions_hz: 21", "positions_hz must be"},
       }) {
    ExpectInvalid(rig.Watch(Text{request}).end, message);
  }
  const auto moved =
      rig.shard().MoveWatch(Text{"watch_id: 'w' sequence: 1 area { everything {} }"});
  EXPECT_EQ(ReasonOf(moved.status()), "UNKNOWN_WATCH");
}

TEST_F(BadRequest, ForAList) {
  for (const auto& [request, message] : Cases{
           {"page_size: -1", "page_size must not be negative"},
           {"page_token: 'page 2'", "page_token must be"},
           {"state: 77", "state is not a known state"},
           {"place: 'wel'", "\"wel\" is no marker (did you mean \"well\"?)"},
       }) {
    ExpectInvalid(rig.shard().queries().ListNpcs(Text{request}).status(), message);
  }
}

TEST_F(BadRequest, ForAnNpcThatDoesNotExistNamesTheNearest) {
  const absl::Status status = rig.shard().queries().GetNpc(Text{"npc_id: 'v:miler'"}).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kNotFound);
  EXPECT_EQ(ReasonOf(status), "UNKNOWN_NPC");
  EXPECT_EQ(status.message(), R"(no NPC "v:miler" (did you mean "v:miller"?))");
}

}  // namespace
}  // namespace belfry::test
