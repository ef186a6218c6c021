#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <set>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::IsEmpty;
using testing::Le;
using testing::Pair;

std::string CrowdOf(int count, const std::string& more = "", const std::string& id = "t:folk") {
  return absl::StrCat(R"({"kind": "crowd", "id": ")", id, R"(", "count": )", count,
                      R"(, "routines": ["t:rest"], )", more, "}");
}

std::string NpcNamed(const std::string& id) {
  return R"({"kind": "npc", "routine": "t:rest", "id": ")" + id + "\"}";
}

Person Find(const World& world, const std::string& id) {
  const std::optional<Person> person = FindPerson(world, id);
  if (!person) throw std::runtime_error("no " + id);
  return *person;
}

// Two routines and two homes.
World Mixed(int count) {
  return Loaded(ParseTown(
      ListOf({RoutineDoing(R"({"mode": "home"})"),
              absl::StrCat(R"({"kind": "crowd", "id": "t:folk", "routines": ["t:rest", "t:day"],
                        "homes": ["home", "bakery"], "spread_minutes": 40, "count": )",
                           count, "}")})));
}

TEST(Crowd, NumbersItsMembersFromOne) {
  const World world = Loaded(ParseTown(CrowdOf(3)));
  EXPECT_THAT(IdsIn(world), ElementsAre("t:folk_1", "t:folk_2", "t:folk_3"));
  EXPECT_EQ(Find(world, "t:folk_3").name(), "t:folk_3");
  for (const char* id : {"t:folk", "t:folk_", "t:folk_0", "t:folk_4", "t:folk_01", "t:folk_+1",
                         "t:folk_-1", "t:folk_1x", "t:folk_4294967297", "_1", ""}) {
    EXPECT_FALSE(FindPerson(world, id)) << id;
  }
  EXPECT_THAT(IdsIn(Loaded(ParseTown(CrowdOf(0)))), IsEmpty());
}

TEST(Crowd, TakesItsPlaceAmongEveryoneInOrderOfId) {
  const World world = Loaded(
      ParseTown(ListOf({CrowdOf(1234), CrowdOf(25, "", "t:folk_1"), CrowdOf(12, "", "t:folk2"),
                        NpcNamed("t:folk"), NpcNamed("t:folk_10x"), NpcNamed("t:folk_1235")})));
  const std::vector<std::string> ids = IdsIn(world);
  EXPECT_EQ(ids.size(), 1234 + 25 + 12 + 3);
  EXPECT_EQ(ids.size(), PopulationOf(world));
  EXPECT_EQ(std::ranges::adjacent_find(ids, std::greater_equal()), ids.end());
  for (const std::string& id : ids) EXPECT_EQ(Find(world, id).id(), id);
}

TEST(Crowd, DealsEveryRoutineToEveryHomeEvenly) {
  const World world = Mixed(400);
  std::map<std::pair<RoutineIndex, MarkerIndex>, int> dealt;
  for (const Person& person : PeopleOf(world))
    ++dealt[{person.routine(), person.home().value_or(9)}];
  EXPECT_THAT(dealt, AllOf(testing::SizeIs(4), Each(Pair(testing::_, 100))));
  EXPECT_EQ(Find(world, "t:folk_1").routine(), world.FindRoutine("t:rest"));
  EXPECT_EQ(Find(world, "t:folk_2").home(), world.FindMarker("bakery"));
}

TEST(Crowd, UsesEveryRoutineAndHomeBeforeAnyTwiceAndEveryPairInTheEnd) {
  for (uint32_t routines = 1; routines <= 8; ++routines) {
    for (uint32_t homes = 1; homes <= 8; ++homes) {
      SCOPED_TRACE(absl::StrCat(routines, " routines, ", homes, " homes"));
      Crowd crowd{.count = routines * homes};
      for (uint32_t i = 0; i < routines; ++i) crowd.routines.push_back(i);
      for (uint32_t i = 0; i < homes; ++i) crowd.homes.push_back(i);
      const Character character{.id = "t:folk", .crowd = std::make_shared<const Crowd>(crowd)};
      std::set<std::pair<RoutineIndex, std::optional<MarkerIndex>>> pairs;
      for (uint32_t turn = 0; turn < crowd.count; ++turn) {
        const Person person(character, turn + 1);
        EXPECT_TRUE(turn >= routines || person.routine() == turn);
        EXPECT_EQ(person.home(), turn % homes);
        pairs.emplace(person.routine(), person.home());
      }
      EXPECT_EQ(pairs.size(), crowd.count);
    }
  }
}

TEST(Crowd, SpreadsItsMembersOverTheWholeSpread) {
  const World world = Mixed(4000);
  std::array<int, 4> by_ten_minutes{};
  for (const Person& person : PeopleOf(world)) ++by_ten_minutes.at(person.delay() / 10min);
  EXPECT_THAT(by_ten_minutes, Each(AllOf(Ge(900), Le(1100))));
}

TEST(Crowd, KeepsItsMembersAsTheyAreWhenItGrows) {
  const World small = Mixed(9);
  const World large = Mixed(5000);
  for (const Person& before : PeopleOf(small)) {
    const Person after = Find(large, before.id());
    EXPECT_EQ(std::tuple(after.routine(), after.home(), after.delay(), after.seed()),
              std::tuple(before.routine(), before.home(), before.delay(), before.seed()));
  }
}

TEST(Crowd, GivesEveryMemberWhatAnNpcMayHave) {
  const World world = Loaded(
      ParseTown(CrowdOf(2, R"("name": "Pilgrim", "max_talkers": 3, "travel_hours": 1, "data": [7],
                    "variants": [{"routine": "t:rest"}])")));
  const Person second = Find(world, "t:folk_2");
  EXPECT_EQ(second.name(), "Pilgrim");
  EXPECT_EQ(second.traits(),
            (Traits{.travel = 1h, .max_talkers = 3, .variants = {{}}, .data = "[7]"}));
  EXPECT_EQ(second.home(), std::nullopt);
  EXPECT_EQ(second.delay(), 0ms);
}

TEST(Crowd, HasMembersThatAPlanMayName) {
  const LoadResult result = ParseTown(ListOf(
      {CrowdOf(2),
       RoutineDoing(R"({"mode": "chat", "place": "home", "with": ["t:folk_2", "t:folk_3"]})")}));
  EXPECT_THAT(Warnings(result), OneError(R"(no npc "t:folk_3")"));
}

TEST(Crowd, IsNoPartnerItself) {
  const LoadResult result = ParseTown(ListOf(
      {CrowdOf(2), RoutineDoing(R"({"mode": "chat", "place": "home", "with": ["t:folk"]})")}));
  EXPECT_THAT(Warnings(result), OneError("that is a crowd, so name its members"));
}

TEST(Crowd, IsRefusedWithTheCause) {
  const auto with = [](const std::string& fields) {
    return R"({"kind": "crowd", "id": "t:folk", )" + fields + "}";
  };
  const std::string cave = R"({"kind": "marker", "id": "cave", "at_mm": [0, 0], "space": "hill"})";
  const std::string baker = RoutineDoing(R"({"mode": "work", "place": "bakery"})");
  ExpectErrors({
      {with(R"("routines": ["t:rest"])"), R"(this crowd needs "count")"},
      {with(R"("count": 2)"), R"(this crowd needs "routines")"},
      {with(R"("count": 2, "routine": "t:rest")"), R"(did you mean "routines"?)"},
      {with(R"("count": 2, "routines": [])"), "must name at least one routine"},
      {with(R"("count": 2, "routines": "t:rest")"), R"("routines" must be a list)"},
      {with(R"("count": 2, "routines": ["t:rset"])"), R"(no routine "t:rset")"},
      {CrowdOf(-1), R"("count" must be)"},
      {CrowdOf(20'000'001), R"("count" must be)"},
      {CrowdOf(2, R"("spread_minutes": 721)"), R"("spread_minutes" must be)"},
      {CrowdOf(2, R"("homes": ["hme"])"), R"(no marker "hme" (did you mean "home"?))"},
      {CrowdOf(10, "", "t:" + std::string(94, 'a')), "too long to have a member's number"},
      {ListOf({CrowdOf(2), CrowdOf(3)}), R"(crowd "t:folk" is already defined)"},
      {ListOf({CrowdOf(2), NpcNamed("t:folk_2")}), R"(is already a member of crowd "t:folk")"},
      {ListOf({CrowdOf(15'000'000), CrowdOf(6'000'000, "", "t:more")}), "to 21000000 NPCs"},
      {ListOf({baker, with(R"("count": 2, "routines": ["t:rest", "t:day", "t:day"])")}),
       R"(this crowd needs "homes", as routine "t:day" has none)"},
      {ListOf(
           {baker, cave, with(R"("count": 1, "routines": ["t:day"], "homes": ["home", "cave"])")}),
       R"(crowd "t:folk" has no way)"},
  });
}

}  // namespace
}  // namespace belfry::content
