// Single faults whose outcome is worth stating in full.

#include "faults/game.h"
#include "faults/vfs.h"
#include "faults/watchers.h"

namespace belfry::faults {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
using codec::ReasonOf;
using test::Text;
using testing::HasSubstr;

class Mishap : public testing::Test {
 protected:
  // Ends the shard without its closing the database.
  void Die(Fault fault) {
    disk_.Inject(fault);
    rig_.Crash();
    disk_.Boot();
  }

  void RefuseAFlagAtItsSync() {
    ASSERT_OK(rig_.SetClock(Text{"paused: true"}));
    disk_.FailNextSync();
    absl::Status answer;
    rig_.shard().Direct<v1::SetFlagsResponse, v1::SetFlagsRequest>(
        Text{"flags { name: 'rain' on: true }"},
        [&](const auto& reply) { answer = reply.status(); });
    rig_.RunDiskWhileTheLoopStalls();
    rig_.RunLoopWhileTheDiskStalls();
    ASSERT_EQ(ReasonOf(answer), "NOT_SAVED");
  }

  Disk disk_{test::SeededRandom(1)};
  Vfs vfs_{disk_};
  test::Rig rig_{World()};
};

TEST_F(Mishap, AFullDiskRefusesChangesWhileTheWorldRunsOnAndThenSavesWhatItOwes) {
  rig_.Pass(1s);
  disk_.Inject(Fault::kFull);
  const absl::Status refused = rig_.SetFlag("rain", true);
  EXPECT_EQ(ReasonOf(refused), "NOT_SAVED");
  EXPECT_THAT(std::string(refused.message()), HasSubstr("disk is full"));
  rig_.Pass(59s);
  EXPECT_EQ(rig_.Clock().time_ms(), test::Ms("12:00"));
  EXPECT_THAT(rig_.shard().GetStatus().save_error(), HasSubstr("disk is full"));
  ASSERT_OK(rig_.Talk("h:guard"));

  disk_.Repair();
  rig_.Pass(1s);
  EXPECT_EQ(rig_.shard().GetStatus().save_error(), "");
  Die(Fault::kPowerCut);
  rig_.Reopen();
  EXPECT_GE(rig_.Clock().time_ms(), test::Ms("12:00"));
  EXPECT_EQ(ReadGameState(rig_)["flag rain"], 0);
}

TEST_F(Mishap, AChangeThatWasRefusedAtItsSyncIsNotThereAfterAKill) {
  ASSERT_NO_FATAL_FAILURE(RefuseAFlagAtItsSync());
  Die(Fault::kKill);
  rig_.Reopen();
  EXPECT_EQ(ReadGameState(rig_)["flag rain"], 0);
}

TEST_F(Mishap, ADiskThatHangsHasChangesBeyondTheMostRefusedAtOnce) {
  std::map<std::string, size_t> answers;
  const auto count = [&](const auto& answer) { ++answers[ReasonOf(answer.status())]; };
  const v1::SetFlagsRequest flag = Text{"flags { name: 'rain' on: true }"};
  const v1::ReportInteractionRequest turn = Text{"player_id: 'ann' npc_id: 'h:bo' text: 'Hello'"};
  for (size_t i = 0; i < codec::kMaxQueuedWrites + 2; ++i) {
    rig_.shard().Direct<v1::SetFlagsResponse>(flag, count);
    rig_.shard().relationships().Report(turn, count);
  }
  EXPECT_THAT(answers, testing::ElementsAre(testing::Pair("NOT_SAVED", 2)));
  rig_.Settle();
  EXPECT_EQ(answers["OK"], 2 * (codec::kMaxQueuedWrites + 1));
}

TEST_F(Mishap, ABackupWhoseReaderStallsIsGivenUpAndTheNextMayBegin) {
  BackupClient stalled;
  BackupClient next;
  ASSERT_OK(rig_.shard().Watch(v1::BackupRequest(), stalled));
  rig_.Pass(59s);
  EXPECT_EQ(ReasonOf(rig_.shard().Watch(v1::BackupRequest(), next)), "BACKUP_FAILED");
  rig_.Pass(2s);
  EXPECT_EQ(ReasonOf(stalled.end.value_or(absl::OkStatus())), "BACKUP_FAILED");

  ASSERT_OK(rig_.shard().Watch(v1::BackupRequest(), next));
  rig_.Settle();
  next.TakePiece(rig_.shard());
  EXPECT_EQ(next.end, absl::OkStatus());
}

}  // namespace
}  // namespace belfry::faults
