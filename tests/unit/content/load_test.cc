#include "content/load.h"

#include <gmock/gmock.h>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

const Traits& TraitsOf(const World& world, size_t npc) { return *world.npcs.at(npc).traits; }

TEST(Load, GivesAWorldItsDefaults) {
  const World world = Loaded(ParseTown(NpcWith("")));
  EXPECT_EQ(world.id, "t:town");
  EXPECT_EQ(base::FormatTime(world.start), "d1 06:00");
  EXPECT_EQ(world.rate, 60);
  EXPECT_EQ(Person(world.npcs.at(0)).name(), "t:ann");
  EXPECT_EQ(TraitsOf(world, 0), Traits());
}

TEST(Load, ReadsEverySettingOfAWorld) {
  const World world = Loaded(ParseTown(NpcWith(""), WorldWith(R"(
      "start": "d3 7:30", "rate": 0.5, "travel_hours": 0.1, "hurry_factor": 1.5, "skip_hours": 3,
      "late_minutes": 0.5, "walk_mm_per_minute": 900, "max_talk_seconds": 0.25, "data": 7)")));
  EXPECT_EQ(base::FormatTime(world.start), "d3 07:30");
  EXPECT_EQ(world.rate, 0.5);
  EXPECT_EQ(world.tuning.hurry_permille, 1500);
  EXPECT_EQ(world.tuning.skip, 3h);
  EXPECT_EQ(world.tuning.late_after, 30s);
  EXPECT_EQ(world.data, "7");
  EXPECT_EQ(TraitsOf(world, 0),
            (Traits{.travel = 6min, .walk_mm_per_minute = 900, .max_talk = 250ms}));
  EXPECT_EQ(world.default_traits, TraitsOf(world, 0));
}

TEST(Load, SortsMarkersByIdAndNumbersTheirSpaces) {
  const World world =
      Loaded(ParseTown(MarkerWith(R"("at_mm": [1, -2, 3], "space": "cave", "facing_deg": -90)")));
  EXPECT_EQ(world.FindMarker("bakery"), 0);
  EXPECT_EQ(world.FindMarker("well"), 2);
  EXPECT_EQ(world.FindMarker("mill"), std::nullopt);
  EXPECT_THAT(world.spaces, ElementsAre("", "cave"));
  EXPECT_EQ(world.markers[2].at, (Point{1, -2, 3, 1}));
  EXPECT_EQ(world.markers[2].facing, 270);
}

TEST(Load, LetsAnNpcsOwnTravelHoursBeatTheWorldsSpeed) {
  const World world =
      Loaded(ParseTown(NpcWith(R"("travel_hours": 1)"), WorldWith(R"("walk_mm_per_minute": 900)")));
  EXPECT_EQ(TraitsOf(world, 0), Traits{.travel = 1h});
}

TEST(Load, LetsAnNpcsOwnSpeedBeatItsTravelHours) {
  const World world = Loaded(ParseTown(NpcWith(R"("travel_hours": 1, "walk_mm_per_minute": 50)")));
  EXPECT_EQ(TraitsOf(world, 0).walk_mm_per_minute, 50);
}

TEST(Load, GivesAnNpcNoHomeButItsOwn) {
  const World inherited = Loaded(ParseTown(NpcWith("")));
  const World own = Loaded(ParseTown(NpcWith(R"("home": "bakery")")));
  EXPECT_EQ(inherited.npcs.at(0).home, std::nullopt);
  EXPECT_EQ(inherited.routines.at(0).home, inherited.FindMarker("home"));
  EXPECT_EQ(own.npcs.at(0).home, own.FindMarker("bakery"));
}

TEST(Load, KeepsVariantsInTheOrderWritten) {
  const World world = Loaded(ParseTown(ListOf({RoutineWith(""), NpcWith(R"("variants": [
      {"when": {"days": [3]}, "routine": "t:rest"}, {"when": {}, "routine": "t:day"}])")})));
  EXPECT_THAT(TraitsOf(world, 0).variants,
              ElementsAre(Variant{.when = {.days = {3}}, .routine = 1}, Variant{.routine = 0}));
}

TEST(Load, RefusesAVariantWithNoRoutine) {
  ExpectErrors({
      {NpcWith(R"("variants": [{"when": {}}])"), R"(this variant needs "routine")"},
      {NpcWith(R"("variants": [{"routine": "t:rst"}])"), R"(did you mean "t:rest"?)"},
      {NpcWith(R"("variants": )" + Repeated(1001, R"({"routine": "t:rest"})")), "at most 1000"},
  });
}

TEST(Load, SortsNpcsByIdAndSharesEqualTraits) {
  const World world = Loaded(ParseTown(R"([
      {"kind": "npc", "id": "t:cy", "routine": "t:rest", "name": "Zoë \ud83d\udd14"},
      {"kind": "npc", "id": "t:bo", "routine": "t:rest", "max_talkers": 3},
      {"kind": "npc", "id": "t:al", "routine": "t:rest"}])"));
  EXPECT_EQ(world.npcs.at(2).id, "t:cy");
  EXPECT_EQ(world.npcs[2].name, "Zoë 🔔");
  EXPECT_EQ(world.npcs[0].traits, world.npcs[2].traits);
  EXPECT_EQ(TraitsOf(world, 1).max_talkers, 3);
}

TEST(Load, PassesDataThroughAsItWasWritten) {
  const World world = Loaded(ParseTown(NpcWith(R"("data": {
      "z": [0.1, 123456789012345678901234567890, ],  // A comment.
      "$a": "b \" // ,] \\", })")));
  EXPECT_EQ(TraitsOf(world, 0).data,
            R"({"z":[0.1,123456789012345678901234567890],"$a":"b \" // ,] \\"})");
}

TEST(Load, IgnoresFieldsThatStartWithADollar) {
  EXPECT_TRUE(ParseTown(RoutineDoing(R"({"$note": {"a": 1}, "mode": "home"})")).world);
}

TEST(Load, AcceptsDataInADemeanourAnEntryAndAPlace) {
  EXPECT_TRUE(ParseTown(R"({"kind": "demeanour", "id": "t:a", "words": "sly", "data": 1})").world);
  EXPECT_TRUE(
      ParseTown(RoutineOf(R"({"minute": 0, "plans": [{"mode": "home"}], "data": {"a": 1}})"))
          .world);
  EXPECT_TRUE(
      ParseTown(RoutineDoing(R"({"mode": "work", "place": {"marker": "home", "data": "x"}})"))
          .world);
  EXPECT_TRUE(
      ParseTown(RoutineOf(R"({"minute": 0, "data": [], "plans": [{"mode": "home"}]})")).world);
}

TEST(Load, GivesADigestThatFollowsTheBytesAlone) {
  const uint64_t digest = Loaded(ParseWorld({{"a/w.json", kWorld}, {"a/x.json", "[]"}})).digest;
  EXPECT_EQ(digest, Loaded(ParseWorld({{"b/x.json", "[]"}, {"b/w.json", kWorld}})).digest);
  EXPECT_NE(digest, Loaded(ParseWorld({{"a/w.json", kWorld}, {"a/x.json", "[ ]"}})).digest);
  EXPECT_EQ(digest, 0x86cb7d6fcfd9c9beU);
}

}  // namespace
}  // namespace belfry::content
