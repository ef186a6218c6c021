// The vectors that every client must pass.

#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>
#include <json/json.h>

#include <fstream>

#include "nav/geometry.h"
#include "smooth_clock.h"
#include "wire.h"

namespace belfry {
namespace {

Json::Value Vectors(const char* name) {
  Json::Value all;
  std::ifstream(BELFRY_SOURCE_DIR "/client_sdk/vectors.json") >> all;
  EXPECT_FALSE(all[name].empty()) << name;
  return all[name];
}

template <typename Message>
Message Read(const Json::Value& json) {
  Message message;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json.toStyledString(), &message).ok());
  return message;
}

Npc NpcOf(const Json::Value& walk) {
  Npc npc;
  Update(npc, Read<v1::Activity>(walk["activity"]));
  return npc;
}

GameTime TimeOf(const Json::Value& json) { return TimeFromWire(json["timeMs"].asInt64()); }

Point PointOf(const Json::Value& json) {
  return {json["xMm"].asInt(), json["yMm"].asInt(), json["zMm"].asInt(), json["space"].asString()};
}

TEST(Vectors, OfWalksHold) {
  for (const Json::Value& walk : Vectors("walks")) {
    const Npc npc = NpcOf(walk);
    for (const Json::Value& sample : walk["samples"]) {
      EXPECT_EQ(npc.PositionAt(TimeOf(sample)), PointOf(sample)) << walk["name"] << sample;
      EXPECT_EQ(npc.FacingAt(TimeOf(sample)), sample["facingDeg"].asInt())
          << walk["name"] << sample;
    }
  }
}

TEST(Vectors, OfWalksAreWhatTheShardWorksOut) {
  const auto plain = [](const Point& point) { return base::Point{point.x, point.y, point.z}; };
  int on_a_leg = 0;
  for (const Json::Value& walk : Vectors("walks")) {
    const std::vector<Waypoint> points = NpcOf(walk).walk;
    for (const Json::Value& sample : walk["samples"]) {
      const GameTime time = TimeOf(sample);
      const auto to = std::ranges::upper_bound(points, time, {}, &Waypoint::time);
      if (to == points.begin() || to == points.end()) continue;
      const Waypoint& from = *std::prev(to);
      EXPECT_EQ(nav::Between(plain(from.position), plain(to->position), time - from.time,
                             to->time - from.time),
                plain(PointOf(sample)))
          << walk["name"] << sample;
      ++on_a_leg;
    }
  }
  EXPECT_GT(on_a_leg, 50);
}

TEST(Vectors, OfTimesHold) {
  const Calendar calendar = FromWire(Read<v1::Calendar>(Vectors("calendar")));
  for (const Json::Value& time : Vectors("times")) {
    const Date date{time["season"].asString(), time["day"].asInt(), time["weekday"].asString()};
    EXPECT_EQ(HourOf(TimeOf(time)), time["hour"].asDouble()) << time;
    EXPECT_EQ(calendar.DateOf(TimeOf(time)), date) << time;
  }
}

TEST(Vectors, OfClocksHold) {
  for (const Json::Value& script : Vectors("clocks")) {
    SmoothClock clock;
    for (const Json::Value& step : script["steps"]) {
      const SmoothClock::RealTime at(std::chrono::milliseconds(step["atMs"].asInt()));
      if (step.isMember("clock")) {
        const Clock told = FromWire(Read<v1::Clock>(step["clock"]));
        EXPECT_EQ(clock.Take({told, at, step["reconnected"].asBool()}, at),
                  step["jumped"].asBool());
      }
      if (step["lost"].asBool()) clock.Lose(at);
      clock.Advance(at);
      EXPECT_EQ(clock.shown().time, TimeOf(step)) << script["name"] << step;
    }
  }
}

}  // namespace
}  // namespace belfry
