#include "support/seeded_random.h"
#include "unit/shard/support/inn_rig.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

v1::ExportPlayerResponse Export(Rig& rig, const std::string& player, int page_size = 0) {
  v1::ExportPlayerResponse all;
  do {
    const std::string request = absl::StrCat("player_id: '", player, "' page_size: ", page_size,
                                             " page_token: '", all.next_page_token(), "'");
    all.clear_next_page_token();
    all.MergeFrom(rig.Await(rig.shard().players(), &api::PlayerHandler::Export, request).value());
  } while (!all.next_page_token().empty());
  return all;
}

// Two turns with the host and one with the cook, a talk that has ended, and one that goes on.
v1::Talk Play(InnRig& rig, const std::string& player, const std::string& ids) {
  int number = 0;
  for (const char* npc : {"i:host", "i:host", "i:cook"}) {
    const std::string turn =
        absl::StrCat("request_id: '", ids, ++number, "' text: 'said by ", player, "'");
    EXPECT_EQ(rig.Interact(turn, player, npc).status(), absl::OkStatus());
  }
  rig.End(rig.Talk("i:groom", player).value().token());
  return rig.Talk(player == "bo" ? "i:cook" : "i:host", player).value();
}

TEST(ExportPlayer, GivesAllOfOnePlayerWhateverThePageSize) {
  InnRig rig;
  Play(rig, "ann", "a");
  Play(rig, "bo", "z");
  const v1::ExportPlayerResponse all = Export(rig, "ann");
  EXPECT_EQ(all.relationships_size(), 2);
  ASSERT_EQ(all.reports_size(), 3);
  EXPECT_EQ(all.reports(1).request().text(), "said by ann");
  EXPECT_EQ(all.reports(1).response().relationship().turn_count(), 2);
  EXPECT_EQ(all.talks_size(), 2);
  EXPECT_EQ(all.events_size(), 6);
  EXPECT_THAT(all.DebugString(), Not(AnyOf(HasSubstr("\"bo\""), HasSubstr("token"))));
  EXPECT_EQ(Export(rig, "ann", 1).DebugString(), all.DebugString());
  EXPECT_EQ(ReasonOf(rig.Await(rig.shard().players(), &api::PlayerHandler::Export,
                               "player_id: 'ann' page_token: 'from/x'")
                         .status()),
            "INVALID_FIELD");
}

TEST(ErasePlayer, LeavesNothingOfThatPlayerAndAllOfAnother) {
  InnRig rig;
  const v1::Talk talk = Play(rig, "ann", "a");
  Play(rig, "bo", "z");
  const std::string of_bo = Export(rig, "bo").DebugString();
  EXPECT_EQ(rig.Erase("ann").value().ShortDebugString(),
            "relationship_count: 2 report_count: 3 talk_count: 2 event_count: 7");
  EXPECT_EQ(Export(rig, "ann").DebugString(), "");
  EXPECT_EQ(Export(rig, "bo").DebugString(), of_bo);
  EXPECT_EQ(rig.Renew(talk.token()).end(), v1::TALK_END_BROKEN);
  EXPECT_EQ(rig.Renew(talk.token()).player_id(), "");
  for (const v1::Event& event : rig.Read(Text{"after {}"}).events) {
    EXPECT_THAT(event.DebugString(), Not(HasSubstr("ann")));
  }
  EXPECT_EQ(rig.Erase("ann").value().ShortDebugString(), "");
  rig.Reopen();
  EXPECT_EQ(rig.Relationship().turn_count(), 0);
}

TEST(ErasePlayer, ALateRetryDoesNotBringThePlayerBack) {
  InnRig rig;
  Play(rig, "ann", "a");
  ASSERT_OK(rig.Erase("ann"));
  EXPECT_THAT(rig.Interact("request_id: 'a1' text: 'said by ann'").status().ToString(),
              HasSubstr("a player who has been erased"));
  EXPECT_EQ(Export(rig, "ann").DebugString(), "");
}

// With enough rows that SQLite has moved many from page to page.
TEST(ErasePlayer, APurgeLeavesNoBytesOfAnyErasedPlayerInTheFiles) {
  InnRig rig;
  SeededRandom rng(1);
  const auto name = [](int64_t number) {
    return absl::StrCat(number, number % 3 == 0 ? "-kept" : "-gone");
  };
  for (int i = 0; i < 1500; ++i) {
    const std::string player = name(rng.Uniform(0, 59));
    ASSERT_OK(rig.Interact(absl::StrCat("request_id: '", rng.Seed(), "' text: '", player,
                                        std::string(rng.Uniform(0, 300), '.'), "'"),
                           player, rng.Pick({"i:host", "i:cook", "i:groom"})));
  }
  for (int number = 0; number < 60; ++number) {
    if (number % 3 != 0) {
      ASSERT_OK(rig.Erase(name(number), number == 59 ? "purge: true" : ""));
    }
  }
  const std::string files =
      ReadFile(rig.options.database) + ReadFile(rig.options.database.string() + "-wal");
  EXPECT_EQ(files.find("-gone"), std::string::npos);
  EXPECT_NE(files.find("-kept"), std::string::npos);
  ASSERT_OK(rig.Interact("text: 'back'", "1-gone"));
  rig.Reopen();
  EXPECT_EQ(rig.Relationship("1-gone").turn_count(), 1);
  EXPECT_GT(rig.Relationship("0-kept").turn_count(), 0);
}

}  // namespace
}  // namespace belfry::test
