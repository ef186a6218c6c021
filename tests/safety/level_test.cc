#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>

#include "belfry/v1/level.pb.h"
#include "belfry/v1/tile_map.pb.h"
#include "safety/guarded_shard.h"
#include "support/walled_town.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// A file that begins as a PNG does.
std::string PngOfSize(size_t bytes) {
  std::string file = "\x89PNG\r\n\x1a\n";
  while (file.size() < bytes) file += static_cast<char>(file.size() % 251);
  return file;
}

class LevelAccess : public testing::Test {
 protected:
  std::string PictureRequest(const std::string& page_token = "") const {
    const auto levels = admin.Open("WorldService/ListLevels")->ReadAs<v1::ListLevelsResponse>();
    return absl::StrCat("version: ", levels.version(), " page_token: '", page_token, "'");
  }

  v1::GetPictureResponse Picture(const std::string& page_token = "") const {
    const std::string request = PictureRequest(page_token);
    EXPECT_EQ(admin.Ask("AdminService/GetPicture", request).reason, "OK");
    return admin.Open("AdminService/GetPicture", request)->ReadAs<v1::GetPictureResponse>();
  }

  void NamePicture(const std::string& path) const {
    town.EditMap("tiles.png", path);
    ASSERT_EQ(admin.Ask("AdminService/Reload").reason, "OK");
  }

  WalledTown town;
  GuardedShard shard{town.Documents()};
  Caller admin = shard.Admin();
};

TEST_F(LevelAccess, OnlyAnAdminLearnsALevelsFile) {
  const auto levels = [&](const std::string& role) {
    return shard.With(shard.Token(role, "ann"))
        .Open("WorldService/ListLevels")
        ->Read()
        .value_or("");
  };
  EXPECT_THAT(levels("admin"), HasSubstr("town.tmx"));
  for (const std::string role : {"player", "director"}) {
    EXPECT_THAT(levels(role), HasSubstr("lute"));
    EXPECT_THAT(levels(role), Not(HasSubstr("town.tmx")));
  }
}

TEST_F(LevelAccess, APlayerSeesWhichWaysAreOpenButNoFlag) {
  const Caller ann = shard.Player("ann");
  const std::string ways = ann.Open("WorldService/ListWays")->Read().value_or("");
  EXPECT_THAT(ways, HasSubstr("south"));
  EXPECT_THAT(ways, Not(HasSubstr("curfew")));
  for (const std::string flag : {"curfew", "curfw"}) {
    const Answer answer = ann.Ask("WorldService/ListWays", "flags { name: '" + flag + "' }");
    EXPECT_EQ(answer.reason, "ROLE_TOO_LOW");
    EXPECT_THAT(answer.message, Not(HasSubstr("curfew")));
  }
}

TEST_F(LevelAccess, AFileThatIsNoPictureGivesTheSameReplyAsAMissingOne) {
  const std::string missing = Picture().SerializeAsString();
  EXPECT_EQ(missing, "");
  const ScratchFolder& folder = town.folder();
  ASSERT_EQ(mkfifo((folder.path() / "pipe.png").c_str(), 0600), 0);
  std::filesystem::create_symlink(shard.key_file(), folder.path() / "link.png");
  std::filesystem::resize_file(folder.Write("huge.png", PngOfSize(100)), (32 << 20) + 1);
  folder.Write("secret.key", "BMkV0aGlzIGlzIGEgc2VjcmV0IG9mIDMyIGJ5dGVz\n");
  folder.Write("drawing.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
  for (const std::string& path : Arguments{shard.key_file(), "link.png", "secret.key", "pipe.png",
                                           "huge.png", "drawing.svg", folder.path()}) {
    NamePicture(path);
    EXPECT_EQ(Picture().SerializeAsString(), missing) << path;
  }
}

TEST_F(LevelAccess, APictureComesInPagesThatAreAllOfOneFile) {
  const std::string file = PngOfSize((1 << 20) + 7);
  town.folder().Write("tiles.png", file);
  const v1::GetPictureResponse first = Picture();
  const v1::GetPictureResponse last = Picture(first.next_page_token());
  EXPECT_EQ(first.media_type(), "image/png");
  EXPECT_TRUE(first.data() + last.data() == file);
  EXPECT_EQ(last.next_page_token(), "");

  town.folder().Write("tiles.png", std::string(file.size(), 's'));
  EXPECT_EQ(admin.Ask("AdminService/GetPicture", PictureRequest(first.next_page_token())).reason,
            "MAP_CHANGED");
}

TEST_F(LevelAccess, APictureWithNoVersionIsRefusedWithWhereToGetOne) {
  const Answer answer = admin.Ask("AdminService/GetPicture");
  EXPECT_EQ(answer.field, "version");
  EXPECT_THAT(answer.message, HasSubstr("GetTiles"));
}

TEST_F(LevelAccess, APicturesNumberAndAPageTokenHoldOnlyUntilTheContentChanges) {
  const std::string picture = PictureRequest();
  EXPECT_EQ(admin.Ask("AdminService/GetPicture", picture + " picture: 1").field, "picture");
  const auto page =
      admin.Open("WorldService/GetGround", "page_size: 1")->ReadAs<v1::GetGroundResponse>();
  const std::string next = "page_token: '" + page.next_page_token() + "'";
  EXPECT_EQ(admin.Ask("WorldService/GetGround", next).reason, "OK");

  NamePicture("other.png");
  EXPECT_EQ(admin.Ask("AdminService/GetPicture", picture).reason, "MAP_CHANGED");
  EXPECT_EQ(admin.Ask("WorldService/GetGround", next).reason, "MAP_CHANGED");
}

}  // namespace
}  // namespace belfry::test
