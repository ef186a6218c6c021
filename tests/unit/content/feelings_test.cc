#include <gmock/gmock.h>

#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

std::string Rule(const std::string& id, const std::string& fields) {
  return R"({"kind": "demeanour", "id": "t:)" + id + R"(", "words": ")" + id + R"(")" + fields +
         "}";
}

std::string Saying(const std::string& words) {
  return R"({"kind": "demeanour", "id": "t:a", "words": ")" + words + R"("})";
}

TEST(Feelings, AreReadForNpcsCrowdsAndInteractions) {
  const World world = Loaded(
      ParseTown(ListOf({NpcWith(R"("relationship": {"trust": 40, "intimacy": 5})"),
                        R"({"kind": "crowd", "id": "t:mob", "count": 2, "routines": ["t:rest"],
                  "relationship": {"fear": 100}})",
                        R"({"kind": "interaction", "id": "t:shout", "trust": -30, "fear": 45})"}),
                WorldWith(R"("earshot_mm": 0, "mood_hours": 0.5)")));
  EXPECT_EQ(world.npcs.at(0).traits->relationship, (Feelings{40, 0, 5}));
  EXPECT_EQ(world.crowds.at(0).traits->relationship, (Feelings{0, 100, 0}));
  EXPECT_EQ(world.interactions.at(0).adds, (Feelings{-30, 45, 0}));
  EXPECT_EQ(world.tuning.earshot_mm, 0);
  EXPECT_EQ(world.tuning.mood, std::chrono::minutes(30));
}

TEST(Demeanours, AreTriedByPriorityThenByHowMuchTheyAskThenById) {
  const World world = Loaded(ParseTown(ListOf({
      Rule("e", R"(, "priority": -1, "fear": [0, 9], "trust": [0, 9], "modes": ["work"])"),
      Rule("c", R"(, "fear": [0, 9])"),
      Rule("b", R"(, "trust": [0, 9], "modes": [])"),
      Rule("d", R"(, "fear": [0, 9], "states": ["talking"])"),
      Rule("z", R"(, "priority": 1)"),
  })));
  std::string order;
  for (const DemeanourRule& rule : world.demeanours) order += rule.words;
  EXPECT_EQ(order, "zdbce");
}

TEST(Demeanours, WarnOfAnNpcThatIsNotThere) {
  const LoadResult result = ParseTown(
      ListOf({NpcWith(R"("name": "Ann")"), Rule("a", R"(, "npcs": ["t:ann", "t:anne"])")}));
  EXPECT_THAT(Warnings(result), OneError("only if the game spawns it"));
}

TEST(Feelings, ThatAreBadEachGiveOneError) {
  const std::string gift = R"({"kind": "interaction", "id": "t:gift"})";
  ExpectErrors({
      {NpcWith(R"("relationship": {"trust": 101})"), "a whole number from 0 to 100"},
      {NpcWith(R"("relationship": {"fera": 1})"), R"(did you mean "fear")"},
      {NpcWith(R"("relationship": 5)"), "must be an object"},
      {R"({"kind": "interaction", "id": "t:a", "fear": 1.5})", "a whole number from -1000 to 1000"},
      {ListOf({gift, gift}), "already"},
      {R"({"kind": "demeanour", "id": "t:a"})", R"(needs "words")"},
      {Saying("one two three four"), "one to three words"},
      {Saying(""), "one to three words"},
      {Saying("sly,"), "one to three words"},
      {Saying("sly=1"), "one to three words"},
      {Rule("a", R"(, "fear": 50)"), "must be [low, high]"},
      {Rule("a", R"(, "fear": [50, 101])"), "from 0 to 100"},
      {Rule("a", R"(, "modes": ["wrok"])"), R"(unknown mode "wrok" (did you mean "work"?))"},
      {ListOf({gift, Rule("a", R"(, "last_interactions": ["t:gfit"])")}),
       R"(did you mean "t:gift")"},
  });
}

}  // namespace
}  // namespace belfry::content
