#include <map>
#include <ranges>
#include "support/seeded_random.h"
#include "unit/store/database_file.h"

namespace belfry::store {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int64_t kDayMs = 86'400'000;

TEST_F(DatabaseFile, GivesBackWhatWasCommittedEvenAfterACrash) {
  const ClockRecord clock{5000, 2.5, true, 3, -40, 99};
  const PlaceRecord standing{"a:ann", 3, 10, "mill", {"", {1, -2, 3}}};
  const PlaceRecord walking{.npc_id = "a:bo",
                            .generation = 3,
                            .as_of_ms = 20,
                            .marker_id = "well",
                            .spot = {"hill", {4, 5, 6}},
                            .excused = true,
                            .point = {{"", {7, 8, -9}}},
                            .origin_marker_id = "mill",
                            .on_time_arrival_ms = 6000,
                            .length_left_mm = 11,
                            .seat_marker_id = "inn",
                            .seat = 2,
                            .refused_at = "pub bar",
                            .refused_for_ms = 12,
                            .driver = "raid",
                            .driver_serial = 13,
                            .driver_start_ms = 14,
                            .raids = "9 13",
                            .excused_through_ms = 15};
  CrashAfter({clock, {walking, standing}});
  EXPECT_FALSE(found);

  ASSERT_TRUE(Open().ok());
  EXPECT_EQ(found.value_or(Saved()).clock, clock);
  EXPECT_THAT(places, ElementsAre(standing, walking));
}

TEST_F(DatabaseFile, KeepsTheLastPlaceOfEachNpcWhateverTheOrderOfTheWrites) {
  test::SeededRandom rng(1);
  const auto any_id = [&] { return "a:" + std::to_string(rng.Uniform(0, 2999)); };
  std::map<std::string, PlaceRecord> expected;
  auto database = Open().value();
  for (int64_t write = 0; write < 30; ++write) {
    Batch batch;
    for (int64_t left = rng.Pick({1, 20, 2000}); left > 0; --left) {
      batch.places.push_back({.npc_id = any_id(), .as_of_ms = write, .seat = left});
      expected[batch.places.back().npc_id] = batch.places.back();
    }
    for (int64_t left = rng.Pick({0, 1, 1500}); left > 0; --left) {
      expected.erase(batch.edits.forget_places.emplace_back(any_id()));
    }
    ASSERT_TRUE(database->Commit(batch).ok());
  }
  database.reset();

  ASSERT_TRUE(Open().ok());
  EXPECT_GT(places.size(), 500);
  EXPECT_TRUE(std::ranges::equal(places, expected | std::views::values));
}

TEST_F(DatabaseFile, KeepsWhatTheGameSetUntilItIsErasedOrExpires) {
  using enum DirectionKind;
  const DirectionRecord rain{{kFlag, "rain"}};
  const DirectionRecord first{{kOrder, "feast"}, 1, 100, "first"};
  const DirectionRecord second{{kOrder, "feast"}, 2, 200, "second"};
  const DirectionRecord raid{{kRaid, "feast"}, 3, 300, "raid"};
  const MarkerRecord mill{"mill", {"hill", {1, 2, 3}}, 8};
  CrashAfter(
      {.places = {{.npc_id = "a:ann"}}, .edits = {.put = {{{kFlag, "fog"}}, rain, second, raid}}});
  CrashAfter({.expired = {first, raid},
              .edits = {.erase = {{kFlag, "fog"}},
                        .forget_places = {"a:ann"},
                        .content_digest = 8,
                        .markers = {mill}}});

  ASSERT_TRUE(Open().ok());
  const Saved saved = found.value_or(Saved());
  EXPECT_THAT(saved.directions, ElementsAre(rain, second));
  EXPECT_THAT(saved.markers, ElementsAre(mill));
  EXPECT_EQ(saved.shard.content_digest, 8);
  EXPECT_TRUE(places.empty());
}

TEST_F(DatabaseFile, CommitsAllOfABatchOrNone) {
  auto database = Open().value();
  const RequestRecord request{"id", "question", "answer"};
  ASSERT_TRUE(database->Commit({.clock = {.time_ms = 1}, .request = request}).ok());
  EXPECT_FALSE(database->Commit({{.time_ms = 2}, {{.npc_id = "a:ann"}}, request}).ok());
  database.reset();

  ASSERT_TRUE(Open().ok());
  EXPECT_EQ(found.value_or(Saved()).clock.time_ms, 1);
  EXPECT_TRUE(places.empty());
}

TEST_F(DatabaseFile, KeepsARequestForADay) {
  auto database = Open().value();
  const auto commit = [&](const std::string& id, int64_t unix_ms) {
    return database->Commit({{.saved_at_unix_ms = unix_ms}, {}, {{id, "question", "answer"}}});
  };
  ASSERT_TRUE(commit("first", 0).ok());
  ASSERT_TRUE(commit("second", kDayMs).ok());
  EXPECT_EQ(database->FindRequest("first")->value_or(RequestRecord()).reply, "answer");
  ASSERT_TRUE(commit("third", kDayMs + 1).ok());
  EXPECT_FALSE(database->FindRequest("first").value());
}

TEST_F(DatabaseFile, FromANewerVersionIsRefused) {
  Create();
  Connection(file).Execute("PRAGMA user_version = 999");
  ExpectRefusedAndUntouched("newer version of Belfry: its schema is 999");
}

TEST_F(DatabaseFile, ThatItsLoaderRefusesIsUntouchedEvenWithALogToRecover) {
  CrashAfter({.clock = {.time_ms = 1}});
  ASSERT_TRUE(Files().contains("shard.db-wal"));
  ExpectRefusedAndUntouched("is another world's",
                            absl::FailedPreconditionError("is another world's"));
}

TEST_F(DatabaseFile, BehindALinkIsUntouchedToo) {
  CrashAfter({.clock = {.time_ms = 1}});
  std::filesystem::create_symlink(file, folder.path() / "link.db");
  file = folder.path() / "link.db";
  ExpectRefusedAndUntouched("is no good", absl::FailedPreconditionError("is no good"));
}

TEST_F(DatabaseFile, OfAnotherProgramIsRefused) {
  Connection(file).Execute("CREATE TABLE recipes (name)");
  ExpectRefusedAndUntouched("is not Belfry's");
}

TEST_F(DatabaseFile, ThatIsNotSqliteIsRefused) {
  folder.Write("shard.db", std::string(5000, 'z'));
  ExpectRefusedAndUntouched("is damaged, or is not a SQLite file");
}

TEST_F(DatabaseFile, WithAnOverwrittenPageIsRefused) {
  Create();
  std::string bytes = test::ReadFile(file);
  folder.Write("shard.db", bytes.replace(bytes.size() - 8192, 4096, 4096, '\x7f'));
  ExpectRefusedAndUntouched("is damaged");
}

TEST_F(DatabaseFile, ThatIsCutShortIsRefused) {
  Create();
  std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
  ExpectRefusedAndUntouched("is damaged");
}

TEST_F(DatabaseFile, WithATableOrARowMissingIsRefused) {
  Create();
  Connection(file).Execute("ALTER TABLE requests RENAME TO other");
  ExpectRefusedAndUntouched("is damaged (no such table: requests)");
  Connection(file).Execute("ALTER TABLE other RENAME TO requests; DELETE FROM clock");
  ExpectRefusedAndUntouched("is damaged (its world or its clock is missing)");
}

TEST_F(DatabaseFile, ThatIsGoneButForItsLogIsRefused) {
  CrashAfter({});
  std::filesystem::remove(file);
  ExpectRefusedAndUntouched("its -wal file");
  folder.Write("shard.db-wal", "");
  ExpectRefusedAndUntouched("its -wal file");
}

TEST_F(DatabaseFile, ThatIsCutToNothingIsRefused) {
  Create();
  for (const int bytes : {1, 0}) {
    std::filesystem::resize_file(file, bytes);
    ExpectRefusedAndUntouched("is damaged (it is empty)");
  }
}

TEST_F(DatabaseFile, WhoseFirstStartWasCutShortIsMadeAtTheNext) {
  ASSERT_FALSE(Open(absl::AbortedError("cut short")).ok());
  ASSERT_EQ(std::filesystem::file_size(file), 0);
  ASSERT_TRUE(Open().ok());
  EXPECT_THAT(Files(), ElementsAre(testing::Key("shard.db")));
}

TEST_F(DatabaseFile, WithAutoVacuumIsRefused) {
  Create();
  Connection(file).Execute("PRAGMA auto_vacuum = FULL; VACUUM");
  ExpectRefusedAndUntouched("PRAGMA auto_vacuum = NONE; VACUUM");
}

TEST_F(DatabaseFile, InUseIsRefused) {
  const auto first = Open();
  ExpectRefusedAndUntouched("is in use");
}

TEST_F(DatabaseFile, InAFolderThatDoesNotExistSaysSo) {
  file = folder.path() / "nowhere" / "shard.db";
  ExpectRefusedAndUntouched("No such file or directory");
}

}  // namespace
}  // namespace belfry::store
