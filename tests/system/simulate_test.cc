#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "system/program.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

class Simulate : public testing::Test {
 protected:
  Finished Run(const std::string& text, const Arguments& flags = {}) {
    folder.Write("my village/world.json", Village());
    Arguments arguments = {"simulate", folder.Write("a.scenario", text)};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return Belfry(arguments);
  }

  const std::string start = "world my village\nstart 11:00\n";
  ScratchFolder folder;
};

TEST_F(Simulate, AWrongExpectationExitsWithOneAndShowsBothValues) {
  const Finished run = Run(start +
                           "run 11:50\n"
                           "expect v:miller state=hurrying to=well near=120101,0\n"
                           "expect v:miller near=120100,0\n"
                           "expect-time 12:00\n");
  EXPECT_EQ(run.status, 1);
  const std::string file = folder.path() / "a.scenario";
  EXPECT_EQ(run.err,
            file + ":4: error: at d1 11:50, v:miller state: expected hurrying, found walking\n" +
                file +
                ":4: error: at d1 11:50, v:miller near: expected 120101,0, found 120000,0\n" +
                file + ":6: error: at d1 11:50, the time: expected d1 12:00, found d1 11:50\n");
}

TEST_F(Simulate, ARefusedStepExitsWithOne) {
  const Finished run = Run(start + "talk v:miller ann\ntalk v:miller bo\n", {"--json"});
  EXPECT_EQ(run.status, 1);
  const Json::Value error = run.Json()["scenarios"][0]["errors"][0];
  EXPECT_EQ(error["line"], 4);
  EXPECT_THAT(error["message"].asString(), HasSubstr("is talking to someone else"));
}

TEST_F(Simulate, ABadFileExitsWithTwoAndSaysWhy) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"# nothing\n", "there are no steps"},
           {"start 11:00\n", ":1: error: name the world first"},
           {"world nowhere\n", ":1: error: the world does not load"},
           {start + "run 10:00\n", ":3: error: cannot run back from d1 11:00 to d1 10:00"},
           {start + "rnu 12:00\n", R"(no step "rnu" (did you mean "run"?))"},
           {start + "set noon\nhour 25\n", R"(:4: error: "25" is no hour)"},
           {start + "expect v:miller\n", "write expect NPC KEY=VALUE"},
           {start + "expect v:miler mode=work\n", R"((did you mean "v:miller"?))"},
           {start + "expect v:miller place=mil\n", R"(no marker "mil" (did you mean "mill"?))"},
           {start + "expect v:miller state=walkin\n", R"((did you mean "walking"?))"},
           {start + "expect v:miller near=1\n", "is no point"},
           {start + "end-talk v:miller\n", "has no talk with v:miller"},
       }) {
    const Finished run = Run(text);
    EXPECT_EQ(run.status, 2) << text;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST_F(Simulate, ReadsAFileSavedOnWindowsAndRunsForManyDays) {
  const Finished run =
      Run("\xEF\xBB\xBFworld my village\r\nrun d40 11:50 # far\r\nlook v:miller\r\n");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("d40 11:50  v:miller is walking from mill to well"));
}

TEST_F(Simulate, NoTalkEndsForTheRealTimeThatStepsTake) {
  folder.Write("hasty/world.json", Village(R"(, "max_talk_seconds": 0.001)"));
  const Finished run =
      Run("world hasty\ntalk v:miller\nrun d200 13:00\nexpect v:miller state=talking");
  EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(Simulate, AgainstALiveShardNeedsNoWorldAndCannotRestart) {
  const LiveShard shard;
  const Arguments live = {"--server", shard.address()};
  EXPECT_EQ(Run("set d7 09:00\nrestart\n", live).status, 2);
  EXPECT_EQ(shard.Run({"clock", "--json"}).Json()["paused"], false);

  EXPECT_EQ(Run("set d7 09:00\ntalk v:miller\nexpect v:miller state=talking\n", live).status, 0);
  EXPECT_EQ(Run("start 11:50\nexpect-time d1 11:50\nexpect v:miller state=at_place\n", live).status,
            0);
}

}  // namespace
}  // namespace belfry::test
