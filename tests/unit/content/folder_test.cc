#include <gmock/gmock.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <set>
#include <string>
#include <utility>

#include "content/fingerprint.h"
#include "support/scratch_folder.h"
#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

namespace fs = std::filesystem;

class Folder : public testing::Test {
 protected:
  fs::path Path(const fs::path& name) const { return folder.path() / name; }
  LoadResult Load() const { return LoadWorld(folder.path()); }
  uint64_t Stamp() const { return Fingerprint(folder.path()).Take(); }

  test::ScratchFolder folder;
};

TEST_F(Folder, IsReadRecursivelyForJsonFilesAlone) {
  folder.Write("world.jsonc", kWorld);
  folder.Write("map/old/PLACES.JSON", kPlaces);
  folder.Write("notes.txt", "Not content.");
  EXPECT_EQ(Loaded(Load()).markers.size(), 2);
}

TEST_F(Folder, MayBeAKubernetesVolumeWithAnEditorsLockFile) {
  folder.Write("..2031_01_01/world.json", kWorld);
  folder.Write("..2031_01_01/map/places.json", kPlaces);
  fs::create_directory_symlink("..2031_01_01", Path("..data"));
  fs::create_symlink("..data/world.json", Path("world.json"));
  fs::create_directory_symlink("..data/map", Path("map"));
  fs::create_symlink("nowhere", Path(".#world.json"));
  EXPECT_EQ(Loaded(Load()).markers.size(), 2);
}

TEST_F(Folder, MayHoldOtherToolsFilesWhichLeaveItsDigestAlone) {
  folder.Write("world.json", kWorld);
  const uint64_t digest = Loaded(Load()).digest;
  folder.Write("package.json", R"({"name": "town", "dependencies": {"kind": "^1"}})");
  folder.Write("package-lock.json", R"({"lockfileVersion": 3})");
  folder.Write("tools/tsconfig.json", "{ half written");
  folder.Write("node_modules/left-pad/data.json", "[1, 2]");
  folder.Write("node_modules/left-pad/data.json5", "[1, 2]");
  folder.Write("node_modules/@my/pack/package.json", "{}");
  folder.Write("node_modules/@my/pack/example.json", kWorld);
  folder.Write("town.schema.json", R"({"definitions": {"examples": [{"kind": "npc"}]}})");
  folder.Write("README.txt", R"(An NPC starts with {"kind": "npc"}.)");
  EXPECT_EQ(Loaded(Load()).digest, digest);
  EXPECT_THAT(Warnings(Load()), testing::IsEmpty());
}

TEST_F(Folder, ReadsContentUnderNodeModulesThatIsInNoPackage) {
  folder.Write("world.json", kWorld);
  const uint64_t stamp = Stamp();
  folder.Write("node_modules/town/places.json", kPlaces);
  EXPECT_EQ(Loaded(Load()).markers.size(), 2);
  EXPECT_NE(Stamp(), stamp);
}

TEST_F(Folder, ReportsTheMistakesOfADocumentUnderAnotherToolsName) {
  folder.Write("world.json", kWorld);
  for (const auto& [text, error] :
       {std::pair{R"({"Kind": "npc", "id": "t:s", "routine": "t:r"})", R"(did you mean "kind"?)"},
        {"{kind:'marker',id:'x'}", "names and text go in double quotes"},
        {R"([{kind:"npc"}])", "names and text go in double quotes"}}) {
    folder.Write("door-lock.json", text);
    EXPECT_THAT(Errors(Load()), OneError(error)) << text;
  }
  folder.Write("door-lock.json", std::string("{\0k\0i\0n\0d\0:\0n\0p\0c\0", 18));
  EXPECT_THAT(Errors(Load()), OneError("save it as UTF-8"));
}

TEST_F(Folder, NamesAFileUnderAnotherToolsNameThatMayBeContent) {
  folder.Write("world.json", kWorld);
  for (const char* text : {R"({"id": "t:s", "routine": "t:r"})", R"({"kind": "npcc"})",
                           R"({"npcs": [{"kind": "npc"}]})", "[{from: 'a', to: 'b'}]"}) {
    folder.Write("manifest.json", text);
    EXPECT_THAT(Warnings(Load()), OneError("manifest.json: warning: this file is not read"))
        << text;
    EXPECT_THAT(Errors(Load()), testing::IsEmpty());
  }
}

TEST_F(Folder, NamesAPlainTextFileThatHoldsDocuments) {
  folder.Write("world.json", kWorld);
  folder.Write("smith", kPlaces);
  folder.Write("smith.txt", std::string("// The smith.\n") + kPlaces);
  folder.Write("generate.js", R"(// Prints NPCs.
                                 print([{kind: "npc"}]);)");
  EXPECT_THAT(
      Warnings(Load()),
      testing::ElementsAre(testing::HasSubstr("smith: warning: this file is not read"),
                           testing::HasSubstr("smith.txt: warning: this file is not read")));
}

TEST_F(Folder, ReadsDocumentsUnderAnotherToolsName) {
  folder.Write("package.json", kWorld);
  folder.Write("manifest.json", kPlaces);
  EXPECT_EQ(Loaded(Load()).markers.size(), 2);
  folder.Write("manifest.json", R"([{"kind": "marker" "id": "well"}])");
  EXPECT_THAT(Errors(Load()), OneError(R"(manifest.json:1:20: error: expected ",")"));
}

TEST_F(Folder, NamesEachFileThatLooksLikeContentButIsNotRead) {
  folder.Write("world.json", kWorld);
  const uint64_t digest = Loaded(Load()).digest;
  const uint64_t stamp = Stamp();
  for (const char* name : {"smith.json.txt", "smith.json5", "world.json.meta", "world.json~"}) {
    folder.Write(name, kPlaces);
  }
  EXPECT_THAT(
      Warnings(Load()),
      testing::ElementsAre(testing::HasSubstr("smith.json.txt: warning: this file is not read"),
                           testing::HasSubstr("smith.json5: warning: this file is not read")));
  EXPECT_EQ(Loaded(Load()).digest, digest);
  EXPECT_NE(Stamp(), stamp);

  folder.Write("ann.json", NpcWith(""));
  EXPECT_THAT(Errors(Load()),
              testing::ElementsAre(testing::HasSubstr(R"(no routine "t:rest")"),
                                   testing::HasSubstr("smith.json.txt: error: this file is not"),
                                   testing::HasSubstr("smith.json5: error: this file is not")));
}

TEST_F(Folder, MayLinkToItself) {
  folder.Write("world.json", kWorld);
  fs::create_directory_symlink(".", Path("again"));
  EXPECT_TRUE(Load().world);
}

TEST_F(Folder, HasTheSameDigestWhereverItIs) {
  folder.Write("here/world.json", kWorld);
  folder.Write("and/there/world.json", kWorld);
  EXPECT_EQ(Loaded(LoadWorld(Path("here"))).digest, Loaded(LoadWorld(Path("and/there/"))).digest);
}

TEST_F(Folder, MustExistAndHoldContent) {
  EXPECT_THAT(Errors(Load()), OneError("no .json files"));
  EXPECT_THAT(Errors(LoadWorld(Path("missing"))), OneError("missing: error: no such folder"));
  EXPECT_THAT(Errors(LoadWorld(folder.Write("world.json", kWorld))), OneError("not a folder"));
}

TEST_F(Folder, NamesEachJsonEntryThatIsNoFile) {
  folder.Write("a.json", NpcWith(""));
  fs::create_directory(Path("b.json"));
  ASSERT_EQ(mkfifo(Path("c.json").c_str(), 0600), 0);
  fs::create_symlink("nowhere", Path("d.json"));
  EXPECT_THAT(Errors(Load()),
              testing::ElementsAre(testing::HasSubstr("b.json: error: not a regular file"),
                                   testing::HasSubstr("c.json: error: not a regular file"),
                                   testing::HasSubstr("d.json: error: cannot read this file")));
}

TEST_F(Folder, SaysSoWhenItMayNotBeRead) {
  fs::permissions(folder.Write("world.json", kWorld), fs::perms::none);
  // Root may read anything, so it reads as nobody. For any other user this changes nothing.
  const auto load_unprivileged = [&] {
    const uid_t user = setfsuid(65534);
    LoadResult result = Load();
    setfsuid(user);
    return result;
  };
  fs::permissions(folder.path(), fs::perms::all);
  EXPECT_THAT(Errors(load_unprivileged()), OneError("cannot read this file: Permission denied"));
  fs::permissions(folder.path(), fs::perms::none);
  EXPECT_THAT(Errors(load_unprivileged()), OneError("cannot read this folder: Permission denied"));
  fs::permissions(folder.path(), fs::perms::owner_all);
}

TEST_F(Folder, KeepsItsStampWhileNoContentChanges) {
  folder.Write("world.json", kWorld);
  const uint64_t stamp = Stamp();
  EXPECT_TRUE(Load().world);
  folder.Write("notes.txt", "Not content.");
  folder.Write(".world.json", "An editor's copy.");
  EXPECT_EQ(Stamp(), stamp);
}

TEST_F(Folder, GetsANewStampWhenAFileIsAddedWrittenRenamedOrRemoved) {
  std::set<uint64_t> stamps = {Stamp()};
  const auto is_new = [&] { return stamps.insert(Stamp()).second; };
  folder.Write("world.json", kWorld);
  folder.Write("map/a.json", "[]");
  EXPECT_TRUE(is_new());
  folder.Write("map/a.json", "[ ]");
  EXPECT_TRUE(is_new());
  fs::last_write_time(Path("map/a.json"), fs::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_TRUE(is_new());
  fs::rename(Path("map/a.json"), Path("map/b.json"));
  EXPECT_TRUE(is_new());
  fs::remove(Path("map/b.json"));
  EXPECT_TRUE(is_new());
}

TEST_F(Folder, GetsANewStampWhenAFileIsReplacedByOneOfTheSameSizeAndAge) {
  const fs::path file = folder.Write("a.json", "[1]");
  const fs::path next = folder.Write(".a.json.tmp", "[2]");
  fs::last_write_time(next, fs::last_write_time(file));
  const uint64_t stamp = Stamp();
  fs::rename(next, file);
  EXPECT_NE(Stamp(), stamp);
}

TEST_F(Folder, GetsANewStampWhenKubernetesSwapsItsDataLink) {
  const fs::path before = folder.Write("..2031_01_01/a.json", "[1]");
  fs::last_write_time(folder.Write("..2031_01_02/a.json", "[2]"), fs::last_write_time(before));
  fs::create_directory_symlink("..2031_01_01", Path("..data"));
  fs::create_directory_symlink("..2031_01_02", Path("..data_tmp"));
  fs::create_symlink("..data/a.json", Path("a.json"));
  const uint64_t stamp = Stamp();
  fs::rename(Path("..data_tmp"), Path("..data"));
  EXPECT_NE(Stamp(), stamp);
}

}  // namespace
}  // namespace belfry::content
