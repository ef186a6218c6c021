#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <string>

#include "unit/insight/street.h"
#include "unit/sim/support/bakery.h"

// What CheckWorld makes of chance, flags that the clock sets, following, `until` and repetition.
namespace belfry::insight {
namespace {

using sim::Entry;
using sim::EntryOf;
using sim::PlanAt;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

const std::string kSeldom = R"("when": {"chance": 0.0001})";
const std::string kAtNight = R"("when": {"flags": ["night"]})";
const std::string kNightFlag =
    R"(, {"kind": "flag", "id": "night", "from": "20:00", "until": "06:00"})";
const std::string kHourly = R"("repeat": {"every_minutes": 60, "until": "18:00"})";
const std::string kBehindBo = R"({"mode": "follow", "leader": "t:bo"})";
const std::string kShopWork = PlanAt("work", "shop");

std::string SeatsAt(const std::string& id, const std::string& seats, const std::string& more = "") {
  return absl::StrCat(R"(, {"kind": "marker", "id": ")", id, R"(", "at_m": [20, 0], "seats": [)",
                      seats, "]", more, "}");
}

// Others who share t:ann's routine.
std::string Others(int count, const std::string& more = "") {
  return absl::StrCat(R"(, {"kind": "crowd", "id": "t:folk", "routines": ["t:day"], "count": )",
                      count, more, "}");
}

TEST(CheckChance, ALineMayWinHoweverUnlikelyAndSoMayTheOneBehindIt) {
  const std::string mostly = R"("when": {"chance": 0.9999})";
  const Street street{
      .entries = {EntryOf("08:00", {PlanAt("work", "stall", kSeldom), kShopWork}, mostly),
                  EntryOf("08:00",
                          {PlanAt("work", "shop", mostly), PlanAt("visit", "shop", kSeldom)},
                          kSeldom),
                  EntryOf("12:00", {PlanAt("visit", "fair"), PlanAt("visit", "shop", kSeldom)})},
      .ann = R"(, "variants": [{"routine": "t:bos", )" + kSeldom + "}]",
      .others = Bo({EntryOf("09:00", {PlanAt("work", "stall", kSeldom)})}) +
                R"(, {"kind": "marker", "id": "fair", "at_m": [30, 0], )" + mostly + "}"};
  EXPECT_THAT(street.Warnings(), IsEmpty());
}

TEST(CheckChance, WarnsOfALineThatNoDrawLetsWin) {
  EXPECT_THAT(
      (Street{{EntryOf("08:00", {kShopWork, PlanAt("visit", "shop", kSeldom)})}}.Warnings()),
      ElementsAre(HasSubstr("this plan never wins: whenever it could, another comes first")));
  EXPECT_THAT((Street{{EntryOf("08:00", {kShopWork}, R"("when": {"chance": 0})")}}.Warnings()),
              ElementsAre(StartsWith("2 never-wins: this entry never wins")));
}

TEST(CheckChance, FindsAnEntryThatIsTightOnlyByARareDraw) {
  EXPECT_THAT((Street{{Entry("08:00", "work", "shop"),
                       EntryOf("08:05", {PlanAt("visit", "bench")}, kSeldom)}}
                   .Warnings()),
              ElementsAre(AllOf(StartsWith("3 tight-entry"),
                                HasSubstr(", if the chance at a.json:3 holds"))));
  const Street alternatives{
      {Entry("08:00", "work", "shop"),
       EntryOf("08:05", {R"({"mode": "visit", "any_of": ["shop", "bench"]})"})}};
  EXPECT_THAT(alternatives.Warnings(), ElementsAre(HasSubstr(R"(from "shop" to "bench")")));
}

TEST(CheckChance, TriesOnlySomeOfManyChancesAndBlamesNoneOfThem) {
  Street street;
  for (int minute = 0; minute < 80; ++minute) {
    street.entries.push_back(
        absl::StrCat(R"({"minute": )", minute, R"(, "plans": [{"mode": "home"}], )", kSeldom, "}"));
  }
  EXPECT_THAT(street.Warnings(), IsEmpty());
}

TEST(CheckChance, APartnerMayComeByADraw) {
  const std::string chat =
      EntryOf("08:00", {PlanAt("chat", "shop", R"("with": ["t:bo"])"), PlanAt("home", "home")});
  const auto visiting = [&](const std::string& places) {
    return Street{
        .entries = {chat},
        .others = Bo({EntryOf("08:00", {R"({"mode": "visit", "any_of": )" + places + "}"})})}
        .Warnings();
  };
  EXPECT_THAT(visiting(R"(["shop", "bench"])"), IsEmpty());
  EXPECT_THAT(visiting(R"(["stall", "bench"])"), ElementsAre(StartsWith("2 absent-partner")));
}

TEST(CheckClockFlags, APlanWinsOnlyIfTheClockSetsItsFlagDuringItsEntry) {
  const std::string evening = EntryOf("18:00", {PlanAt("visit", "shop", kAtNight), kShopWork});
  EXPECT_THAT((Street{.entries = {evening}, .others = kNightFlag}.Warnings()), IsEmpty());
  EXPECT_THAT((Street{.entries = {evening, Entry("20:00", "home", "home")}, .others = kNightFlag}
                   .Warnings()),
              ElementsAre(AllOf(StartsWith("2 never-wins"), HasSubstr("night"),
                                HasSubstr("never wins while the clock sets its flags"))));
}

TEST(CheckClockFlags, AFlagIsOnOnlyOnItsDaysAndMayBeOffIfItHasAChance) {
  const auto warnings = [](const std::string& flag, const std::string& day) {
    return Street{.entries = {EntryOf("08:00", {PlanAt("visit", "shop", kInRain), kShopWork},
                                      R"("when": {"weekdays": [")" + day + R"("]})")},
                  .others = R"(, {"kind": "flag", "id": "rain", )" + flag + "}"}
        .Warnings();
  };
  EXPECT_THAT(warnings(R"("when": {"weekdays": ["fri"], "chance": 0.01})", "fri"), IsEmpty());
  EXPECT_THAT(warnings(R"("when": {"weekdays": ["fri"]})", "fri"),
              ElementsAre(HasSubstr("another comes first")));
  EXPECT_THAT(warnings(R"("when": {"weekdays": ["fri"]})", "sat"),
              ElementsAre(HasSubstr("it fails")));
}

TEST(CheckClockFlags, ADetourCountsOnlyWhileTheClockClosesTheWay) {
  const auto warnings = [](const std::string& hour, const std::string& when) {
    return Street{
        .entries = {Entry(hour + ":00", "work", "shop"), Entry(hour + ":10", "home", "home")},
        .ann = R"(, "walk_m_per_minute": 1)",
        .others = kNightFlag + R"(, {"kind": "road", "from": "home", "to": "shop", "when": )" +
                  when + R"(},
                      {"kind": "road", "from": "home", "to": "bench"}, {"kind": "road", "from": "bench", "to": "shop"})"}
        .Warnings(kTightEntry);
  };
  EXPECT_THAT(warnings("12", R"({"not_flags": ["night"]})"), IsEmpty());
  EXPECT_THAT(warnings("21", R"({"not_flags": ["night"]})"),
              ElementsAre(HasSubstr("with night on")));
  EXPECT_THAT(warnings("21", R"({"flags": ["night"]})"), IsEmpty());
  EXPECT_THAT(warnings("12", R"({"chance": 0.9999})"), ElementsAre(HasSubstr(" fails")));
}

TEST(CheckClockFlags, OneThatIsScheduledOrPublicOrThatAScheduleNamesIsUsed) {
  const Street street{.others = R"(, {"kind": "flag", "id": "shower", "when": {"flags": ["rain"]}},
      {"kind": "flag", "id": "fair", "public": true}, {"kind": "flag", "id": "idle"})"};
  EXPECT_THAT(street.Warnings(kUnused),
              AllOf(Contains(HasSubstr(R"(flag "idle")")), Contains(HasSubstr("flag")).Times(1)));
}

TEST(CheckEntryTimes, AnUntilMakesNoEntryTightButMustComeBeforeSomeNextOne) {
  const auto warnings = [](const std::string& until, const std::string& next_when = "") {
    return Street{{EntryOf("08:00", {kShopWork}, R"("until": ")" + until + '"'),
                   EntryOf("08:10", {PlanAt("visit", "shop")}, next_when)}}
        .Warnings();
  };
  EXPECT_THAT((Street{{EntryOf("08:00", {kShopWork}, R"("until": "08:10")"),
                       Entry("08:10", "visit", "bench")}}
                   .Warnings()),
              IsEmpty());
  EXPECT_THAT(warnings("17:00", kInRain), IsEmpty());
  EXPECT_THAT(
      warnings("07:00"),
      ElementsAre(StartsWith(R"(2 ignored-until: this "until" has no effect: it is 23 h after the )"
                             "start, and the entry at a.json:3 starts after 10 min")));
  EXPECT_THAT(
      (Street{{EntryOf("08:00", {kShopWork}, kHourly + R"(, "until": "23:00")")}}.Warnings()),
      ElementsAre(HasSubstr("the entry repeats after 1 h")));
}

TEST(CheckEntryTimes, WarnsOfAVariationThatItsNeighboursAlwaysCutShort) {
  const auto warnings = [](int minutes, const std::string& next_when = "") {
    return Street{{EntryOf("08:00", {kShopWork}, absl::StrCat(R"("vary_minutes": )", minutes)),
                   EntryOf("08:20", {PlanAt("visit", "bench")}, next_when)}}
        .Warnings();
  };
  EXPECT_THAT(warnings(10), IsEmpty());
  EXPECT_THAT(warnings(30, kInRain), IsEmpty());
  EXPECT_THAT(warnings(30), ElementsAre(StartsWith(
                                R"(2 limited-variation: "vary_minutes" asks for 30 min, but this )"
                                "entry can start only 30 min earlier and 10 min later")));
}

TEST(CheckEntryTimes, AnEntryThatRepeatsGetsEachWarningOnce) {
  EXPECT_THAT((Street{{EntryOf("08:00", {kShopWork}, kHourly), Entry("12:00", "visit", "bench")}}
                   .Warnings()),
              IsEmpty());
  const Street street{{EntryOf("08:00", {kShopWork, PlanAt("visit", "shop")}, kHourly),
                       EntryOf("08:05", {PlanAt("visit", "bench")}, kHourly)}};
  EXPECT_THAT(street.Warnings(),
              ElementsAre(StartsWith("2 never-wins"), StartsWith("3 tight-entry")));
}

TEST(CheckLeaders, AFollowerMayNeedItsFallbackAndIsNeverTight) {
  const Street street{
      .entries = {EntryOf("08:00", {kBehindBo, kShopWork}), Entry("08:05", "visit", "bench")},
      .others = Bo({Entry("07:00", "work", "shop")})};
  EXPECT_THAT(street.Warnings(), IsEmpty());
  const Street sharing{
      .entries = {EntryOf("08:00", {R"({"mode": "follow", "leader": "t:ann"})", kShopWork})},
      .others = Others(3)};
  EXPECT_THAT(sharing.Warnings(), IsEmpty());
}

TEST(CheckLeaders, WarnsOfOneThatIsAwayThroughoutInEveryCase) {
  const auto warnings = [](const std::string& leaves, const std::string& returns,
                           const std::string& when = "") {
    return Street{.entries = {EntryOf("08:00", {kBehindBo}), Entry("12:00", "home", "home")},
                  .others = Bo({Entry(leaves, "away", "shop"), EntryOf(returns, {kShopWork}, when),
                                Entry("20:00", "home", "home")})}
        .Warnings();
  };
  EXPECT_THAT(warnings("08:00", "12:00"),
              ElementsAre(StartsWith(
                  R"(2 absent-leader: leader "t:bo" is away whenever this plan is tried)")));
  EXPECT_THAT(warnings("09:00", "12:00"), IsEmpty());
  EXPECT_THAT(warnings("07:00", "11:00"), IsEmpty());
  EXPECT_THAT(warnings("07:00", "11:00", kSeldom), IsEmpty());
  EXPECT_THAT(warnings("07:00", "11:00", kInRain), IsEmpty());
}

TEST(CheckLeaders, WarnsOfOneThatNoWayLeadsTo) {
  const Street street{
      .entries = {EntryOf("08:00", {kBehindBo})},
      .others = R"(, {"kind": "marker", "id": "cell", "at_m": [0, 0], "space": "cave"},
      {"kind": "npc", "id": "t:bo", "routine": "t:bos"}, {"kind": "routine", "id": "t:bos", "home": "cell",
       "entries": [{"at": "06:00", "plans": [{"mode": "home"}]}]})"};
  EXPECT_THAT(street.Warnings(), ElementsAre(HasSubstr(R"(leader "t:bo" is out of reach)")));
}

TEST(CheckSeatModes, CountsOnlyTheSeatsForTheModeAndBedsAtHomeToo) {
  const auto warnings = [](int sleepers) {
    return Street{
        .entries = {EntryOf("13:00", {R"({"mode": "sleep"})"}), Entry("15:00", "work", "shop")},
        .others = SeatsAt("hut", R"({}, {}, {"for": ["sleep"]}, {"for": ["sleep", "home"]})") +
                  Others(sleepers, R"(, "homes": ["hut"])")}
        .Warnings();
  };
  EXPECT_THAT(warnings(2), IsEmpty());
  EXPECT_THAT(warnings(3),
              ElementsAre(HasSubstr(
                  R"(marker "hut" has 2 seats for "sleep", but 3 NPCs want one at once)")));
}

TEST(CheckSeatModes, ModesThatShareASeatCompeteForIt) {
  const auto warnings = [](const std::string& seats) {
    return Street{.entries = {Entry("08:00", "work", "forge")},
                  .others = SeatsAt("forge", seats) + Bo({Entry("08:00", "visit", "forge")})}
        .Warnings();
  };
  EXPECT_THAT(warnings(R"({"for": ["work"]}, {"for": ["visit"]})"), IsEmpty());
  EXPECT_THAT(warnings(R"({"for": ["work", "visit"]})"),
              ElementsAre(HasSubstr(R"(has 1 seat for "work" or "visit", but 2 NPCs)")));
}

TEST(CheckSeatModes, AlternativesPoolTheirSeats) {
  const auto warnings = [](int others, const std::string& second) {
    return Street{.entries = {EntryOf(
                      "08:00", {R"({"mode": "sit", "any_of": ["bench", ")" + second + R"("]})"})},
                  .others = SeatsAt("inn", "{}, {}") + Others(others)}
        .Warnings();
  };
  EXPECT_THAT(warnings(2, "inn"), IsEmpty());
  EXPECT_THAT(warnings(9, "shop"), IsEmpty());
  EXPECT_THAT(
      warnings(3, "inn"),
      ElementsAre(HasSubstr(R"(markers "bench", "inn" have 3 seats for "sit", but 4 NPCs)")));
}

TEST(CheckSeatModes, EachOfACrowdDrawsForItself) {
  const auto warnings = [](const std::string& chance) {
    return Street{.entries = {EntryOf("08:00", {PlanAt("sit", "inn")},
                                      R"("when": {"chance": )" + chance + "}")},
                  .others = SeatsAt("inn", "{}, {}, {}, {}, {}, {}") + Others(50)}
        .Warnings();
  };
  EXPECT_THAT(warnings("0.01"), IsEmpty());
  EXPECT_THAT(warnings("0.5"), ElementsAre(HasSubstr("overbooked")));
}

TEST(CheckSeatModes, WarnsOfAQueueOrASeatThatNoPlanThereTakes) {
  const auto unused = [](const std::string& seats, const std::string& more = "") {
    return Street{
        .entries = {Entry("08:00", "visit", "till"), EntryOf("13:00", {R"({"mode": "sleep"})"})},
        .ann = R"(, "home": "hut")",
        .others = SeatsAt("till", seats, more) + SeatsAt("hut", R"({"for": ["sleep"]})")}
        .Warnings(kUnused);
  };
  EXPECT_THAT(unused(R"({}, {"for": ["visit"]})"), Not(Contains(HasSubstr("no plan there"))));
  EXPECT_THAT(
      unused("{}", R"(, "queue": true)"),
      Contains(HasSubstr(
          R"(the queue at marker "till" is for "sit", but no plan there has such a mode; add "visit" to its "for")")));
  EXPECT_THAT(unused(R"({"for": ["work"]})"),
              Contains(HasSubstr(R"(a seat of marker "till" is for "work")")));
}

}  // namespace
}  // namespace belfry::insight
