#include "sim/behaviour/dependents.h"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include "unit/sim/days/couple.h"

namespace belfry::sim::days {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr char kIfItRains[] = R"("when": {"flags": ["rain"]})";

std::vector<std::string> IdsOfDependents(const Town& town, const ChangedInputs& inputs) {
  std::vector<std::string> ids;
  for (const NpcIndex npc : DependentsOf(town.simulation().state(), inputs)) {
    ids.push_back(town.simulation().roster().IdOf(npc));
  }
  return ids;
}

std::vector<std::string> DependentsOfRain(const Town& town) {
  return IdsOfDependents(town, {.flags = {0}});
}

std::vector<std::string> InIfItRains() {
  return {EntryOf("08:00", {PlanAt("visit", "tavern", kIfItRains), PlanAt("visit", "square")})};
}

std::vector<std::string> ChattingWith(const std::string& id) {
  return {EntryOf("08:00", {PlanAt("chat", "square", R"("with": [")" + id + "\"]")})};
}

TEST(Dependents, OfAFlagThatNothingNamesAreNobody) {
  const Town town("07:00", With(Procession(), "t:gossip", ChattingWith("t:baker")));
  EXPECT_THAT(DependentsOfRain(town), IsEmpty());
}

TEST(Dependents, OfAFlagAreThoseWhosePlansMarkersOrVariantsNameIt) {
  Bakery bakery = With({.marker_fields = {{"tavern", kIfItRains}}}, "t:cook", InIfItRains());
  bakery = With(bakery, "t:dyer", {Entry("08:00", "work", "square")});
  bakery = With(bakery, "t:elder", {Entry("08:00", "work", "square")},
                absl::StrCat(R"("variants": [{"routine": "t:day", )", kIfItRains, "}]"));
  EXPECT_THAT(DependentsOfRain(Town("07:00", bakery)), ElementsAre("t:baker", "t:cook", "t:elder"));
}

TEST(Dependents, IncludePartnersAtOneRemoveAndFollowersAtAny) {
  Bakery bakery = With({}, "t:cook", InIfItRains());
  bakery = With(bakery, "t:friend", ChattingWith("t:cook"));
  bakery = With(bakery, "t:stranger", ChattingWith("t:friend"));
  bakery = With(bakery, "t:dog", Following("t:friend"));
  bakery = With(bakery, "t:pup", Following("t:dog"));
  EXPECT_THAT(DependentsOfRain(Town("07:00", bakery)),
              ElementsAre("t:cook", "t:dog", "t:friend", "t:pup"));
}

TEST(Dependents, OfOneWhoComesOrGoesAreThoseWhoNameIt) {
  const Town town("07:00", With(Procession(), "t:gossip", ChattingWith("t:ghost")));
  EXPECT_THAT(IdsOfDependents(town, {.npc_ids = {"t:ghost"}}), ElementsAre("t:gossip"));
  EXPECT_THAT(IdsOfDependents(town, {.npc_ids = {"t:baker"}}), ElementsAre("t:cook", "t:dog"));
}

TEST(Dependents, IncludeThoseWhomAnOrderOrASpawnHasGivenTheInput) {
  Bakery bakery = With({}, "t:cook", {Entry("08:00", "work", "square")});
  bakery.others.push_back(Routine("t:wet", InIfItRains()));
  Town town("07:00", bakery);
  town.Spawn("t:guest", "t:wet");
  town.Give({.plans = {town.PlanTo(Mode::kPet, "square")}});
  town.Give({.npc_ids = {"t:cook"}, .plans = {OrderToFollow("t:guest")}});
  EXPECT_THAT(DependentsOfRain(town), ElementsAre("t:cook", "t:guest"));
  EXPECT_THAT(IdsOfDependents(town, {.animals_at = town.MarkerNamed("square")}),
              ElementsAre("t:baker"));
  EXPECT_THAT(IdsOfDependents(town, {.animals_at = town.MarkerNamed("home")}), IsEmpty());
}

TEST(Dependents, AreFoundAmongManyAndNotBeyondTheLimit) {
  Bakery bakery{.others = {Routine("t:wet", InIfItRains())}};
  for (int i = 0; i < 300; ++i) {
    bakery.others.push_back(Resident(absl::StrCat("t:p", i), i % 3 == 0 ? "t:day" : "t:wet"));
  }
  const Town town("07:00", bakery);
  EXPECT_THAT(DependentsOfRain(town), SizeIs(200));
  EXPECT_TRUE(DependentsOf(town.simulation().state(), {.flags = {0}}, 200).has_value());
  EXPECT_FALSE(DependentsOf(town.simulation().state(), {.flags = {0}}, 199).has_value());
}

TEST(Dependents, OfAnEditToOneRoutineAreItsNpcsAndTheirFollowers) {
  Bakery bakery = With(Couple(), "t:dyer", {Entry("08:00", "work", "square")});
  Town town("07:00", bakery);
  bakery.entries[1] = Entry("12:30", "visit", "square");
  bakery.others.push_back(Routine("t:a_new_one", InIfItRains()));
  town.Reload(bakery.Documents());
  EXPECT_THAT(town.TakeNoticed(Notice::kReplanned), ElementsAre(kBaker, kCook));
  bakery.world_fields = R"("hurry_factor": 3)";
  town.Reload(bakery.Documents());
  EXPECT_THAT(town.TakeNoticed(Notice::kReplanned), SizeIs(3));
}

}  // namespace
}  // namespace belfry::sim::days
