// Each folder here has a database that a release wrote, the world that it ran, and in answers.jsonl
// what some commands said of it. keep.sh makes one. None may ever be changed.

#include <gtest/gtest.h>
#include <json/json.h>

#include <fstream>
#include <sstream>

#include "system/program.h"

namespace belfry::test {
namespace {

namespace fs = std::filesystem;

// A later version may say more, but nothing else.
void ExpectHolds(const Json::Value& now, const Json::Value& then, const std::string& where) {
  if (then.isObject() && now.isObject()) {
    for (const std::string& name : then.getMemberNames()) {
      EXPECT_TRUE(now.isMember(name)) << where << "." << name;
      ExpectHolds(now[name], then[name], absl::StrCat(where, ".", name));
    }
  } else if (then.isArray() && now.isArray() && now.size() == then.size()) {
    for (Json::ArrayIndex i = 0; i < then.size(); ++i)
      ExpectHolds(now[i], then[i], absl::StrCat(where, "[", i, "]"));
  } else {
    EXPECT_EQ(now, then) << where;
  }
}

// Returns how many answers it has compared.
int Replay(const fs::path& release) {
  const ScratchFolder scratch;
  fs::copy(release, scratch.path(), fs::copy_options::recursive);
  Program shard({"serve", scratch.path() / "world", "--zone=town", "--listen=0", "--db",
                 scratch.path() / "shard.db"});
  const std::string address = LoggedAddress(shard);
  int answers = 0;
  std::ifstream file(release / "answers.jsonl");
  for (std::string line; std::getline(file, line); ++answers) {
    Json::Value kept;
    std::istringstream(line) >> kept;
    Arguments command;
    for (const Json::Value& word : kept["command"]) command.push_back(word.asString());
    const Finished run = Program(command, {"BELFRY_SERVER=" + address}).Finish();
    EXPECT_EQ(run.status, 0) << run.err;
    ExpectHolds(run.Json(), kept["answer"],
                absl::StrCat(release.filename().string(), " line ", answers + 1));
  }
  return answers;
}

TEST(Released, EachReleasesDatabaseOpensWhole) {
  int releases = 0;
  for (const fs::directory_entry& release :
       fs::directory_iterator(BELFRY_SOURCE_DIR "/tests/released")) {
    if (!release.is_directory()) continue;
    ++releases;
    EXPECT_GT(Replay(release), 10);
    for (const fs::directory_entry& kept : fs::directory_iterator(release.path() / "migrations")) {
      EXPECT_EQ(ReadFile(BELFRY_SOURCE_DIR "/migrations" / kept.path().filename()), ReadFile(kept))
          << "a migration that has been released must stay as it is";
    }
  }
  EXPECT_GT(releases, 0);
}

}  // namespace
}  // namespace belfry::test
