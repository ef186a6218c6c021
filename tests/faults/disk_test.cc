#include "faults/disk.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <functional>
#include <set>

namespace belfry::faults {
namespace {

using testing::ElementsAre;

// What a file that began as "old", and was overwritten with "new", may hold after `then`.
std::set<std::string> Outcomes(const std::function<void(Disk&, Disk::File&)>& then) {
  std::set<std::string> outcomes;
  for (uint32_t seed = 0; seed < 50; ++seed) {
    Disk disk{test::SeededRandom(seed)};
    Disk::Handle file;
    disk.Open("/a", file);
    disk.Write(*file, "old", 0);
    disk.Sync(*file);
    disk.Write(*file, "new", 0);
    then(disk, *file);
    disk.Boot();
    std::string bytes(3, ' ');
    disk.Open("/a", file);
    EXPECT_EQ(disk.Read(*file, bytes, 0), SQLITE_OK);
    outcomes.insert(bytes);
  }
  return outcomes;
}

TEST(Disk, MayLoseWhatWasNotSyncedInAPowerCutButNotInAKill) {
  EXPECT_THAT(Outcomes([](Disk& disk, auto&) { disk.Inject(Fault::kPowerCut); }),
              ElementsAre("new", "old"));
  EXPECT_THAT(Outcomes([](Disk& disk, auto&) { disk.Inject(Fault::kKill); }), ElementsAre("new"));
}

TEST(Disk, KeepsWhatWasSynced) {
  const auto sync_and_cut = [](Disk& disk, Disk::File& file) {
    disk.Sync(file);
    disk.Inject(Fault::kPowerCut);
  };
  EXPECT_THAT(Outcomes(sync_and_cut), ElementsAre("new"));
}

TEST(Disk, MayNeverSaveWhatItFailedToSync) {
  const auto fail_sync_and_cut = [](Disk& disk, Disk::File& file) {
    disk.FailNextSync();
    EXPECT_EQ(disk.Sync(file), SQLITE_IOERR_FSYNC);
    EXPECT_EQ(disk.Sync(file), SQLITE_OK);
    disk.Inject(Fault::kPowerCut);
  };
  EXPECT_THAT(Outcomes(fail_sync_and_cut), ElementsAre("new", "old"));
}

}  // namespace
}  // namespace belfry::faults
