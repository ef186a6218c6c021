// What happens to an NPC that a talk or the game changes while an operation is staged.
#include <gmock/gmock.h>

#include "sim/operations/staged_operation.h"
#include "unit/sim/days/couple.h"
#include "unit/sim/support/observation.h"

namespace belfry::sim::days {
namespace {

// The copy has had the whole operation before `meanwhile` is called.
void Stage(Town& town, const Operation& operation, const std::function<void()>& meanwhile) {
  StagedOperation staged(town.simulation(), operation);
  staged.Prepare({.pause = [] {}});
  meanwhile();
  staged.Switch();
  staged.RedoTouched();
}

// The result is that of `meanwhile` and then the operation, for the rest of the day.
void ExpectAsIfFirst(const Bakery& bakery, std::string_view start, const Operation& operation,
                     const std::function<void(Town&)>& meanwhile) {
  Town staged("05:00", bakery);
  Town serial("05:00", bakery);
  staged.Run(start);
  serial.Run(start);
  Stage(staged, operation, [&] { meanwhile(staged); });
  meanwhile(serial);
  serial.Apply(operation);
  for (int step = 0; step < 40; ++step) {
    ASSERT_TRUE(ObserveAll(staged.simulation()) == ObserveAll(serial.simulation())) << step;
    for (Town* town : {&staged, &serial}) {
      if (step == 1 && town->npc().has_talker) town->EndTalk();
      town->simulation().RunTo(town->now() + std::chrono::minutes(step));
    }
  }
}

Bakery InTheTavernIfItRains() {
  return {.entries = {EntryOf("06:00", {PlanAt("visit", "tavern", R"("when": {"flags": ["rain"]})"),
                                        PlanAt("work", "bakery")}),
                      Entry("12:00", "visit", "square")}};
}

TEST(Staged, TheOriginalIsUnchangedUntilTheSwitch) {
  Town town("07:00");
  Stage(town, Jumping(At("13:00")), [&] {
    EXPECT_EQ(town.now(), At("07:00"));
    EXPECT_EQ(town.Doing(), "at bakery");
  });
  EXPECT_EQ(town.Doing(), "at square");
}

TEST(Staged, ATalkOrControlThatBeginsMeanwhileComesFirst) {
  const std::vector<Operation> operations = {Jumping(At("13:00")), SettingFlags({{0, true}})};
  for (const Operation& operation : operations) {
    for (const char* start : {"07:00", "11:50"}) {
      SCOPED_TRACE(start);
      ExpectAsIfFirst(InTheTavernIfItRains(), start, operation, [](Town& town) { town.Talk(); });
      ExpectAsIfFirst(InTheTavernIfItRains(), start, operation, [](Town& town) { town.Take(); });
    }
  }
}

TEST(Staged, AFollowerLandsBesideALeaderWhoseTalkHasBegunMeanwhile) {
  ExpectAsIfFirst(Couple(), "10:00", Jumping(At("13:00")), [](Town& town) { town.Talk(); });
}

TEST(Staged, OneWhoseTalkEndsMeanwhileLandsLikeAnyOther) {
  Town town("07:00");
  town.Talk();
  Stage(town, Jumping(At("13:00")), [&] { town.EndTalk(); });
  EXPECT_EQ(town.Doing(), "at square");
}

TEST(Staged, ARaidEndsATalkThatHasBegunMeanwhile) {
  Town town("07:00");
  const Raid raid{.serial = 1, .area = nav::Everything(), .until = At("09:00")};
  Stage(town, StartingRaid(raid, {}), [&] { town.Talk(); });
  EXPECT_EQ(town.Doing(), "hurrying to home");
}

TEST(Staged, OneWhoBeginsToTalkMeanwhileKeepsItsSeatFromWhoeverGotIt) {
  const auto sitting_at = [](const char* from, const char* until) {
    return std::vector{EntryOf(from, {PlanAt("sit", "tavern"), PlanAt("visit", "square")}),
                       Entry(until, "work", "bakery")};
  };
  const Bakery bakery = With({.marker_fields = {{"tavern", R"("seats": [{"offset_mm": [9, 0]}])"}},
                              .entries = sitting_at("07:00", "10:00")},
                             "t:cook", sitting_at("12:00", "15:00"));
  ExpectAsIfFirst(bakery, "08:00", Jumping(At("13:00")), [](Town& town) { town.Talk(); });

  Town town("08:00", bakery);
  Stage(town, PassingTime(At("13:00")), [&] { town.Talk(); });
  EXPECT_EQ(town.simulation().seats().NumberOf(kBaker), 0);
  EXPECT_EQ(town.Doing(kCook), "walking to square");
}

TEST(Staged, OneWhoseTalkEndsWhileTimeIsMadeToPassWalksOnFromWhereItWas) {
  Town town("11:00");
  town.Run("11:50");
  town.Talk();
  Stage(town, PassingTime(At("12:30")), [&] { town.EndTalk(); });
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

}  // namespace
}  // namespace belfry::sim::days
