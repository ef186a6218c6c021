// Which of an entry's plans is used, and who an NPC's partners are.

#include <gmock/gmock.h>

#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr char kInRain[] = R"("when": {"flags": ["rain"]})";
constexpr char kWithTheCook[] = R"("with": ["t:cook"])";

// He tries `plan` from noon to two, and falls back on the tavern.
Bakery WhoTries(const std::string& plan) {
  return {.entries = {Entry("06:00", "work", "bakery"),
                      EntryOf("12:00", {plan, PlanAt("visit", "tavern")}),
                      Entry("14:00", "work", "bakery")}};
}

std::string AtOne(const Bakery& bakery) { return Town("13:00", bakery).Doing(); }

TEST(Plan, OfAnyModeNeedsItsOwnWhenAndItsMarkers) {
  for (const char* mode : {"home", "sleep", "work", "visit", "chat", "sit", "pet"}) {
    Bakery open = WhoTries(PlanAt(mode, "square"));
    open.marker_fields["square"] = R"("animals": ["t:cat"], )";
    EXPECT_EQ(AtOne(open), "at square") << mode;

    Bakery closed = open;
    closed.marker_fields["square"] += kInRain;
    EXPECT_EQ(AtOne(closed), "at tavern") << mode;

    Bakery unwilling = WhoTries(PlanAt(mode, "square", kInRain));
    unwilling.marker_fields = open.marker_fields;
    EXPECT_EQ(AtOne(unwilling), "at tavern") << mode;
  }
}

TEST(Plan, IsToGoHomeIfNoneCanBeCarriedOutEvenIfHomeIsClosed) {
  Bakery bakery = WhoTries(PlanAt("visit", "home"));
  bakery.marker_fields = {{"tavern", kInRain}, {"home", kInRain}};
  const Town town("13:00", bakery);
  EXPECT_EQ(town.Doing(), "at home");
  EXPECT_EQ(town.npc().act->mode, Mode::kHome);
}

TEST(Plan, ToSleepGoesToTheNpcsOwnHomeBeforeTheRoutinesWhateverItsWhen) {
  Bakery bakery = WhoTries(R"({"mode": "sleep"})");
  EXPECT_EQ(AtOne(bakery), "at home");
  bakery.baker_fields = R"("home": "square")";
  bakery.marker_fields["square"] = kInRain;
  EXPECT_EQ(AtOne(bakery), "at square");
}

TEST(Plan, ToPetNeedsOneOfItsAnimalsOrAnyIfItNamesNone) {
  const auto where = [](std::string_view wanted, std::string_view there) {
    Bakery bakery = WhoTries(PlanAt("pet", "square", wanted));
    bakery.marker_fields["square"] = there;
    return AtOne(bakery);
  };
  EXPECT_EQ(where("", ""), "at tavern");
  EXPECT_EQ(where("", R"("animals": ["t:cat"])"), "at square");
  EXPECT_EQ(where(R"("animals": ["t:dog"])", R"("animals": ["t:cat"])"), "at tavern");
  EXPECT_EQ(where(R"("animals": ["t:dog", "t:hen"])", R"("animals": ["t:cat", "t:hen"])"),
            "at square");
}

TEST(Plan, ThatFallsBackSetsOffInTimeForItsOwnSpot) {
  Bakery bakery = WhoTries(PlanAt("pet", "square"));
  bakery.world_fields = R"("walk_mm_per_minute": 6000)";
  Town town("11:00", bakery);
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:50 walking to tavern", "d1 12:00 at tavern"));
}

// The baker would chat with the cook, who has `plan` from `from` to `until`.
Bakery WithACook(std::string_view from, std::string_view until, const std::string& plan) {
  Bakery bakery = WhoTries(PlanAt("chat", "square", kWithTheCook));
  bakery.others = {Resident("t:cook", "t:cooking"),
                   Routine("t:cooking", {EntryOf(from, {plan}), Entry(until, "work", "home")})};
  return bakery;
}

TEST(With, IsMetByAPartnerWhoIsTimetabledThereAtAnyTimeOfTheEntry) {
  const std::string visit = PlanAt("visit", "square");
  EXPECT_EQ(AtOne(WithACook("09:00", "12:00", visit)), "at tavern");
  EXPECT_EQ(AtOne(WithACook("09:00", "12:01", visit)), "at square");
  EXPECT_EQ(AtOne(WithACook("13:59", "18:00", visit)), "at square");
  EXPECT_EQ(AtOne(WithACook("14:00", "18:00", visit)), "at tavern");
}

TEST(With, IsNotMetByAPartnerWhosePlanFails) {
  EXPECT_EQ(AtOne(WithACook("12:00", "14:00", PlanAt("visit", "square", kInRain))), "at tavern");
}

TEST(With, TakesThePartnersOwnWithAsMet) {
  const std::string in_vain = PlanAt("chat", "square", R"("with": ["t:nobody"])");
  const Town town("13:00", WithACook("12:00", "14:00", in_vain));
  EXPECT_EQ(town.Doing(), "at square");
  EXPECT_EQ(town.Doing(kCook), "at home");
}

TEST(With, IsNotMetByAnUnknownIdOrByTheNpcItself) {
  EXPECT_EQ(AtOne(WhoTries(PlanAt("chat", "square", R"("with": ["t:baker", "t:cook"])"))),
            "at tavern");
}

Bakery Rendezvous() {
  const char* north = R"({"marker": "square", "offset_mm": [0, 1000]})";
  Bakery bakery = WithACook("12:30", "13:30", PlanAt("visit", north));
  bakery.marker_fields["square"] = R"("facing_deg": 200)";
  return bakery;
}

TEST(Partner, IsFacedFromWhenItArrivesUntilItSetsOff) {
  Town town("12:10", Rendezvous());
  town.Run("12:29:59.999");
  EXPECT_THAT(town.simulation().PartnersOf(kBaker), IsEmpty());
  EXPECT_EQ(town.Faces(), 200);

  town.Run("12:30");
  EXPECT_THAT(town.simulation().PartnersOf(kBaker), ElementsAre(Partner{kCook, {90'000, 1000}}));
  EXPECT_THAT(town.simulation().PartnersOf(kCook), IsEmpty());
  EXPECT_EQ(town.Faces(), 90);
  EXPECT_THAT(town.TakeNoticed(Notice::kAppearance), ElementsAre(kBaker));

  town.Run("13:15");
  EXPECT_EQ(town.Faces(), 200);
  EXPECT_THAT(town.TakeNoticed(Notice::kAppearance), ElementsAre(kBaker));
  EXPECT_THAT(town.TakeLog(), IsEmpty());
}

TEST(Partner, CountsWhileItTalksButNotWhileTheGameHasIt) {
  Town town("13:00", Rendezvous());
  town.Talk(kCook);
  EXPECT_EQ(town.Faces(), 90);
  town.Take(kCook);
  EXPECT_EQ(town.Faces(), 200);
}

TEST(Partner, GivesWayToATalker) {
  Town town("13:00", Rendezvous());
  town.simulation().BeginTalk(kBaker, {90'000, -500});
  EXPECT_EQ(town.Faces(), 270);
  town.EndTalk();
  EXPECT_EQ(town.Faces(), 90);
}

TEST(Facing, IsAlongTheWalkAndThenAsThePlaceSaysBeforeTheMarker) {
  Bakery bakery = WhoTries(PlanAt("visit", R"({"marker": "tavern", "facing_deg": -10})"));
  bakery.marker_fields = {{"tavern", R"("facing_deg": 45)"}, {"bakery", R"("facing_deg": 135)"}};
  Town town("11:00", bakery);
  EXPECT_EQ(town.Faces(), 135);
  town.Run("11:45");
  EXPECT_EQ(town.Faces(), 90);
  town.Run("12:00");
  EXPECT_EQ(town.Faces(), 350);
}

}  // namespace
}  // namespace belfry::sim
