#include "belfry/types.h"

#include <absl/strings/ascii.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "sim/geometry.h"
#include "support/scratch_folder.h"
#include "wire.h"

namespace belfry {
namespace {

using namespace std::chrono_literals;

TEST(PositionAt, AgreesWithTheShardToTheMillimetre) {
  std::mt19937_64 random(11);
  const auto coordinate = [&] {
    return static_cast<int32_t>(random() % 1'000'000'001) - 500'000'000;
  };
  for (int i = 0; i < 20'000; ++i) {
    const sim::Point from{coordinate(), coordinate(), coordinate()};
    const sim::Point to{coordinate(), coordinate(), coordinate()};
    const GameDuration total(1 + random() % (uint64_t{2} << i % 43));
    const GameDuration elapsed(random() % (total.count() + 1));
    const GameTime start(-5h);
    const Npc npc{.walk = {{{from.x, from.y, from.z}, start}, {{to.x, to.y, to.z}, start + total}}};
    const sim::Point expected = sim::Between(from, to, elapsed, total);
    ASSERT_EQ(npc.PositionAt(start + elapsed), (Point{expected.x, expected.y, expected.z})) << i;
  }
}

TEST(PositionAt, FollowsEachLegAndWaitsAtBothEnds) {
  const Npc npc{
      .walk = {{{0, 0}, GameTime(10s)}, {{100, 0}, GameTime(20s)}, {{100, 50}, GameTime(30s)}}};
  EXPECT_EQ(npc.PositionAt(GameTime(0s)), (Point{0, 0}));
  EXPECT_EQ(npc.PositionAt(GameTime(26s)), (Point{100, 30}));
  EXPECT_EQ(npc.PositionAt(GameTime(99s)), (Point{100, 50}));
}

TEST(HourOf, WrapsAtMidnightOnAnyDay) {
  EXPECT_EQ(HourOf(GameTime(54h + 30min)), 6.5);
  EXPECT_EQ(HourOf(GameTime(-1h)), 23);
}

template <typename Enum>
void ExpectSameNames(const google::protobuf::EnumDescriptor& wire, const std::string& prefix) {
  for (int number = 1; number < wire.value_count(); ++number) {
    EXPECT_EQ(prefix + absl::AsciiStrToUpper(std::string(NameOf(Enum{number}))),
              wire.FindValueByNumber(number)->name());
  }
  EXPECT_EQ(NameOf(Enum{wire.value_count()}), "unknown");
}

TEST(Enumerations, AreNumberedAsTheApisAre) {
  ExpectSameNames<State>(*v1::NpcState_descriptor(), "NPC_STATE_");
  ExpectSameNames<Driver>(*v1::Driver_descriptor(), "DRIVER_");
  ExpectSameNames<Mode>(*v1::Mode_descriptor(), "MODE_");
  ExpectSameNames<TalkPolicy>(*v1::TalkPolicy_descriptor(), "TALK_POLICY_");
  ExpectSameNames<TalkEnd>(*v1::TalkEnd_descriptor(), "TALK_END_");
}

TEST(Enumerations, AValueFromANewerShardIsUnknown) {
  v1::Npc npc;
  npc.mutable_activity()->set_mode(static_cast<v1::Mode>(99));
  EXPECT_EQ(FromWire(npc).mode, Mode::kUnknown);
}

TEST(PublicHeaders, IncludeOnlyTheStandardLibraryAndEachOther) {
  const std::regex include("#include (.*)");
  int includes = 0;
  for (const auto& header :
       std::filesystem::directory_iterator(BELFRY_SOURCE_DIR "/client_sdk/include/belfry")) {
    const std::string text = test::ReadFile(header.path());
    for (std::sregex_iterator line(text.begin(), text.end(), include), end; line != end; ++line) {
      EXPECT_THAT(line->str(1), testing::MatchesRegex("<[a-z_]+>|\"belfry/[a-z_]+\\.h\""));
      ++includes;
    }
  }
  EXPECT_GT(includes, 0);
}

}  // namespace
}  // namespace belfry
