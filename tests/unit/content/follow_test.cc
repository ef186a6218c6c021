#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

std::string Following(const std::string& fields) {
  return RoutineDoing(R"({"mode": "follow", )" + fields + "}");
}

std::string RoutineBehind(const std::string& id, const std::string& leader) {
  return absl::StrFormat(R"({"kind": "routine", "id": "%s", "home": "home",
      "entries": [{"minute": 0, "plans": [{"mode": "follow", "leader": "%s"}]}]})",
                         id, leader);
}

// An NPC, and a routine of the same id.
std::string Follower(const std::string& id, const std::string& leader) {
  return absl::StrFormat(R"({"kind": "npc", "id": "%s", "routine": "%s"}, %s)", id, id,
                         RoutineBehind(id, leader));
}

std::string FollowingCrowd(const std::string& id, int count, const std::string& leader) {
  return absl::StrFormat(R"({"kind": "crowd", "id": "%s", "count": %d, "routines": ["%s"]}, %s)",
                         id, count, id, RoutineBehind(id, leader));
}

TEST(Follow, KeepsAMetreBehindUnlessItSaysOtherwise) {
  const std::vector<Plan> plans = LoadedPlans(R"(
      {"mode": "follow", "leader": "t:ann"},
      {"mode": "follow", "leader": "t:ann", "offset_m": [0, 1.5], "radius_m": 2},
      {"mode": "follow", "leader": "t:ann", "offset_mm": [0, 0]})");
  EXPECT_EQ(*plans[0].act->leader, "t:ann");
  EXPECT_THAT(plans[0].places,
              ElementsAre(FieldsAre(std::nullopt, FieldsAre(-1000, 0, 0), 0, std::nullopt)));
  EXPECT_THAT(plans[1].places,
              ElementsAre(FieldsAre(std::nullopt, FieldsAre(0, 1500, 0), 2000, std::nullopt)));
  EXPECT_THAT(plans[2].places[0].offset, FieldsAre(0, 0, 0));
}

TEST(Follow, RefusesAPlaceAndFieldsThatAreOutOfPlace) {
  ExpectErrors({
      {Following(""), R"(this plan needs "leader")"},
      {Following(R"("with": ["t:ann"])"), R"("with" does not say whom to follow)"},
      {Following(R"("leeder": "t:ann")"), R"(did you mean "leader"?)"},
      {Following(R"("leader": "ann")"), R"(like "core:baker")"},
      {Following(R"("leader": "t:ann", "place": "home")"), "so it takes no place"},
      {Following(R"("leader": "t:ann", "any_of": ["home", "bakery"])"), "so it takes no place"},
      {Following(R"("leader": "t:ann", "offset_m": [-1000, 0])"), "at most 100 m from its leader"},
      {Following(R"("leader": "t:ann", "radius_m": 101)"), "metres from 0 to 100"},
      {RoutineDoing(R"({"mode": "folow", "leader": "t:ann"})"), R"(did you mean "follow"?)"},
      {RoutineDoing(R"({"mode": "home", "leader": "t:ann"})"),
       R"(only the mode "follow" takes "leader")"},
      {RoutineDoing(R"({"mode": "home", "offset_m": [1, 0]})"), "put this inside the place"},
  });
}

TEST(Follow, WarnsOfAnUnknownLeaderAndOfMetresInMillimetres) {
  const auto warnings = [](const std::string& fields) {
    return Warnings(ParseTown(
        ListOf({NpcWith(""), Following(fields),
                R"({"kind": "crowd", "id": "t:guards", "count": 2, "routines": ["t:rest"]})"})));
  };
  for (const std::string leader : {"t:ann", "t:guards", "t:guards_2"}) {
    EXPECT_THAT(warnings(R"("leader": ")" + leader + '"'), IsEmpty());
  }
  EXPECT_THAT(
      warnings(R"("leader": "t:anne")"),
      OneError(
          R"(no npc "t:anne", so this plan fails unless the game spawns it (did you mean "t:ann"?))"));
  EXPECT_THAT(warnings(R"("leader": "t:gaurds")"), OneError(R"(did you mean "t:guards"?)"));
  EXPECT_THAT(warnings(R"("leader": "t:ann", "offset_mm": [-1, 0])"),
              OneError(R"(write "offset_m")"));
  EXPECT_THAT(warnings(R"("leader": "t:ann", "radius_mm": 2)"), OneError(R"(write "radius_m")"));
}

TEST(Follow, ALoopOfLeadersIsOneErrorThatNamesIt) {
  const std::string variant =
      NpcWith(R"("variants": [{"when": {"days": [2]}, "routine": "t:alt"}])");
  ExpectErrors({
      {ListOf({Follower("t:a", "t:b"), Follower("t:b", "t:c"), Follower("t:c", "t:b"),
               Follower("t:d", "t:c")}),
       R"(a loop of leaders: "t:b" follows "t:c", which follows "t:b")"},
      {ListOf({Follower("t:a", "t:a")}), R"("t:a" follows itself)"},
      {ListOf({variant, RoutineBehind("t:alt", "t:b"), Follower("t:b", "t:ann")}),
       "a loop of leaders"},
      {ListOf({FollowingCrowd("t:a", 5, "t:a")}), R"("t:a" follows itself)"},
      {ListOf({FollowingCrowd("t:a", 5, "t:b"), FollowingCrowd("t:b", 3, "t:a")}),
       R"("t:a" follows "t:b", which follows "t:a")"},
      {ListOf({Follower("t:a", "t:b"), FollowingCrowd("t:b", 3, "t:a")}),
       R"("t:a" follows "t:b_1", which follows "t:a")"},
  });
}

TEST(Follow, ALeaderMayShareItsFollowersRoutine) {
  for (const std::string& documents :
       {Follower("t:a", "t:a") + R"(, {"kind": "npc", "id": "t:b", "routine": "t:a"})",
        FollowingCrowd("t:a", 5, "t:a_1"), FollowingCrowd("t:a", 0, "t:a")}) {
    EXPECT_THAT(Errors(ParseTown(ListOf({documents}))), IsEmpty()) << documents;
  }
}

TEST(Follow, AChainHasAtMostThirtyTwoLeadersInEitherOrderOfId) {
  for (const int step : {1, -1}) {
    std::vector<std::string> chain = {NpcWith("")};
    std::string leader = "t:ann";
    for (int i = 1; i <= 33; ++i) {
      if (i == 33) {
        EXPECT_THAT(Errors(ParseTown(ListOf(chain))), IsEmpty());
      }
      const std::string id = absl::StrFormat("t:n%d", 500 + i * step);
      chain.push_back(Follower(id, leader));
      leader = id;
    }
    EXPECT_THAT(Errors(ParseTown(ListOf(chain))),
                OneError('"' + leader + R"(" has a chain of more than 32 leaders)"));
  }
}

}  // namespace
}  // namespace belfry::content
