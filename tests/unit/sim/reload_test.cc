#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "sim/operations/staged_operation.h"
#include "sim/reload/reload.h"
#include "unit/sim/support/observation.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

std::vector<std::string> Edited(const Bakery& bakery, const std::string& from,
                                const std::string& to) {
  std::vector<std::string> documents = bakery.Documents();
  for (std::string& document : documents) absl::StrReplaceAll({{from, to}}, &document);
  return documents;
}

TEST(Reload, OfTheSameContentIsNoNews) {
  for (const char* time : {"11:30", "11:50"}) {
    Town town("11:00");
    town.Run(time);
    town.TakeLog();
    int notices = 0;
    town.listeners.notice = [&](NpcIndex, Notice) { ++notices; };
    EXPECT_THAT(town.Reload(Bakery().Documents()),
                FieldsAre(IsEmpty(), IsEmpty(), IsEmpty(), 0, 0, 0));
    EXPECT_THAT(town.TakeLog(), IsEmpty());
    EXPECT_EQ(notices, 0);
  }
}

TEST(Reload, ThatRenamesAMarkerMovesNobodyThoughAnotherSharesItsPoint) {
  const Bakery bakery{
      .entries = {Entry("06:00", "visit", R"({"marker": "square", "radius_mm": 5000})")},
      .others = {Marker("fountain", kSquare)}};
  Town town("13:00", bakery);
  const Point before = town.Position();
  EXPECT_THAT(town.Reload(Edited(bakery, "square", "plaza")).moved, IsEmpty());
  EXPECT_EQ(town.Doing(), "at plaza");
  EXPECT_EQ(town.Position(), before);
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  EXPECT_THAT(town.TakeNoticed(Notice::kAppearance), ElementsAre(kBaker));
}

TEST(Reload, ThatRenamesAMarkerLetsAWalkToItGoOn) {
  Town town("11:00");
  town.Run("11:50");
  town.TakeLog();
  town.Reload(Edited({}, "square", "agora"));
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 12:00 at agora"));
}

Bakery AtSixMetresAMinute() { return {.world_fields = R"("walk_mm_per_minute": 6000)"}; }

TEST(Reload, ThatMovesAMarkerHasItsNpcsWalkAfterItAndSaysWho) {
  Town town("13:00", AtSixMetresAMinute());
  const ReloadReport report = town.Reload(Edited(AtSixMetresAMinute(), "90000", "30000"));
  EXPECT_THAT(report.moved, ElementsAre(FieldsAre("t:baker", "square", "square")));
  EXPECT_EQ(town.Position(), kSquare);
  town.Run("13:30");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 13:00 walking to square", "d1 13:10 at square"));
}

TEST(Reload, ThatMovesAMarkerLetsAWalkEndAtTheOldSpotFirst) {
  Town town("11:00", AtSixMetresAMinute());
  town.Run("11:50");
  town.Reload(Edited(AtSixMetresAMinute(), "90000", "30000"));
  town.Run("12:00");
  EXPECT_EQ(town.Position(), kSquare);
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.npc().arrival, At("12:10"));
}

Bakery WithAMill() {
  return {.entries = {Entry("06:00", "work", "mill")}, .others = {Marker("mill", {80'000, 0})}};
}

TEST(Reload, ThatRemovesAMarkerLeavesItsNpcAtTheNearestToWalkOn) {
  Town town("07:00", WithAMill());
  const ReloadReport report = town.Reload(Bakery().Documents());
  EXPECT_THAT(report.moved, ElementsAre(FieldsAre("t:baker", "mill", "bakery")));
  EXPECT_EQ(town.npc().place.marker, town.MarkerNamed("square"));
  EXPECT_EQ(town.Position(), TowardTheSquare(80));
  EXPECT_EQ(town.Doing(), "walking to bakery");
}

TEST(Reload, ThatRemovesASpacePutsItsNpcOnItsNewSpot) {
  Town town("07:00", {.baker_fields = R"("home": "cell")",
                      .entries = {EntryOf("06:00", {R"({"mode": "sleep"})"})},
                      .others = {Marker("cell", {}, R"("space": "dungeon")")}});
  town.Reload(Bakery().Documents());
  EXPECT_EQ(town.Doing(), "at bakery");
  EXPECT_EQ(town.Position(), kBakery);
}

TEST(Reload, AddsAndRemovesNpcsAndLeavesTheOthersTheirIndicesAndTalks) {
  Town town("07:00", {.others = {Resident("t:cook", "t:day"), Resident("t:dyer", "t:day")}});
  const NpcIndex dyer = town.Find("t:dyer");
  const NpcIndex guest = town.Spawn("t:guest");
  town.Talk(dyer);
  const ReloadReport report = town.Reload(
      Bakery{.others = {Resident("t:dyer", "t:day"), Resident("t:elder", "t:day")}}.Documents());
  EXPECT_THAT(report, FieldsAre(IsEmpty(), ElementsAre("t:elder"), ElementsAre("t:cook"), 0, 1, 1));
  EXPECT_EQ(town.Find("t:dyer"), dyer);
  EXPECT_EQ(town.Find("t:guest"), guest);
  EXPECT_EQ(town.Doing(dyer), "talking");
  EXPECT_EQ(town.Doing(town.Find("t:elder")), "at bakery");
}

TEST(Reload, TellsOfANewNameOrNewHabits) {
  for (const Bakery& edited : {Bakery{.baker_fields = R"("name": "Bram")"},
                               Bakery{.routine_fields = R"("topics": ["bread"])"}}) {
    Town town("07:00");
    town.Reload(edited.Documents());
    EXPECT_THAT(town.TakeNoticed(Notice::kProfile), ElementsAre(kBaker));
    EXPECT_THAT(town.TakeLog(), IsEmpty());
  }
}

TEST(Reload, ThatRaisesTheHurryFactorLeavesAHurrierTheNormalTimeThatItHadLeft) {
  Town town("07:00");
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "square")}, .hurry = true});
  town.Run("07:05");  // With five normal minutes to go.
  town.Reload(Bakery{.world_fields = R"("hurry_factor": 5)"}.Documents());
  town.Talk();
  town.EndTalk();
  EXPECT_EQ(town.npc().arrival, At("07:06"));
}

TEST(Reload, KeepsOrdersInTheNewWorldsTermsAndFreesTheNpcsOfOneThatLiesDormant) {
  Bakery bakery{.others = {Marker("mill", {80'000, 0})}};
  Town town("07:00", bakery);
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "mill")}});
  town.Run("08:00");
  bakery.others.push_back(Marker("abbey", {5, 5}));
  town.Reload(bakery.Documents());
  EXPECT_EQ(town.Doing(), "at mill");
  town.Reload(Bakery().Documents());
  EXPECT_EQ(town.Doing(), "walking to bakery");
  EXPECT_EQ(town.npc().driver, Driver::kTimetable);
}

TEST(Reload, ARehearsalReportsWhoWouldMoveAndChangesNothing) {
  Town town("07:00", WithAMill());
  const auto before = ObserveAll(town.simulation());
  const Bakery edited{.others = {Resident("t:cook", "t:day")}};
  const auto edit = std::make_shared<ContentEdit>(town.simulation().context().shared_world(),
                                                  Load(edited.Documents()));
  const auto report = std::make_shared<ReloadReport>();
  const auto plan = std::make_shared<ReloadPlan>(edit, town.simulation().roster(), Directions());
  StagedOperation(town.simulation(), Reloading(plan, report)).Prepare({.pause = [] {}});
  EXPECT_THAT(*report, FieldsAre(ElementsAre(FieldsAre("t:baker", "mill", "bakery")),
                                 ElementsAre("t:cook"), IsEmpty(), 1, 1, 0));
  town.Run("23:00");
  EXPECT_TRUE(ObserveAll(town.simulation()) == before);
  EXPECT_THAT(town.transitions(), IsEmpty());
}

}  // namespace
}  // namespace belfry::sim
