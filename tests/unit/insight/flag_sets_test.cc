#include "insight/check/flag_sets.h"

#include <gmock/gmock.h>

namespace belfry::insight {
namespace {

using content::Variant;
using testing::UnorderedElementsAre;

std::vector<FlagSet> SetsFor(const std::vector<Variant>& variants, FlagSet selectors) {
  ScheduleInputs inputs{.selectors = std::move(selectors), .variants = &variants};
  for (const Variant& variant : variants) {
    inputs.Add(variant.when);
    inputs.wanted.insert(With({}, variant.when.flags));
  }
  return FlagSetsFor(inputs);
}

TEST(FlagSets, AreOneForEachQuestAndOneForNone) {
  const std::vector<Variant> quests = {{{.flags = {0}}}, {{.flags = {1}}}, {{.flags = {2}}}};
  EXPECT_THAT(SetsFor(quests, {0, 1, 2}),
              UnorderedElementsAre(FlagSet(), FlagSet{0}, FlagSet{1}, FlagSet{2}));
  EXPECT_EQ(SetsFor(quests, {}).size(), 8);
}

TEST(FlagSets, CombineEachQuestWithFlagsThatHaveOtherEffects) {
  EXPECT_THAT(SetsFor({{{.flags = {0}}}, {{.flags = {1}}}}, {0}),
              UnorderedElementsAre(FlagSet(), FlagSet{0}, FlagSet{1}, FlagSet{0, 1}));
}

TEST(FlagSets, CombineQuestsWhereTheFirstHoldsOnlyOnSomeDays) {
  EXPECT_THAT(SetsFor({{{.weekdays = 1, .flags = {0}}}, {{.flags = {1}}}}, {0, 1}),
              UnorderedElementsAre(FlagSet(), FlagSet{0}, FlagSet{1}, FlagSet{0, 1}));
}

TEST(FlagSets, HaveTheOneThatRulesOutAnEarlierVariantAndThatOfOneWhichAlwaysLoses) {
  EXPECT_THAT(SetsFor({{{.not_flags = {0}}}, {{.flags = {1}}}}, {0, 1}),
              UnorderedElementsAre(FlagSet(), FlagSet{0}, FlagSet{1}, FlagSet{0, 1}));
  EXPECT_THAT(SetsFor({{{.flags = {0}}}, {{.flags = {0, 1}}}}, {0, 1}),
              UnorderedElementsAre(FlagSet(), FlagSet{0}, FlagSet{0, 1}));
}

}  // namespace
}  // namespace belfry::insight
