#include "levels/files.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "base/temporary_folder.h"

namespace belfry::levels {
namespace {

class DiskFilesTest : public testing::Test {
 protected:
  base::TemporaryFolder folder_;
  const std::filesystem::path path_ = folder_.path() / "a map.tmx";
  DiskFiles files_;
};

TEST_F(DiskFilesTest, ReadsAFileAsItIs) {
  std::ofstream(path_) << "a\r\nb";
  EXPECT_EQ(*files_.Read(path_), "a\r\nb");
}

TEST_F(DiskFilesTest, TellsAMissingFileFromOneThatCannotBeRead) {
  EXPECT_TRUE(files_.Read(path_).error().not_found);
  EXPECT_FALSE(files_.Read(folder_.path()).error().not_found);
}

TEST_F(DiskFilesTest, RefusesAPipeWithoutWaitingForAWriter) {
  ASSERT_EQ(mkfifo(path_.c_str(), 0600), 0);
  EXPECT_EQ(files_.Read(path_).error().message, "not a regular file");
}

TEST_F(DiskFilesTest, RefusesAnOversizedFileWithoutReadingIt) {
  std::ofstream(path_) << "";
  std::filesystem::resize_file(path_, kMaxFileBytes + 1);
  EXPECT_EQ(files_.Read(path_).error().message, "this file is over the limit of 256 MiB");
}

TEST(ResolvePath, TakesBackslashesForSlashes) {
  EXPECT_EQ(ResolvePath("w/maps/a.tmx", R"(..\sets\b c.tsx)"), "w/sets/b c.tsx");
}

}  // namespace
}  // namespace belfry::levels
