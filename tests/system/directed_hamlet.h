#pragma once

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

#include "system/game.h"
#include "system/hamlet.h"

namespace belfry::test {

// The value of a call that should work. Otherwise the test ends, with the error's message.
template <typename Value>
Value Got(const Pending<Value>& pending) {
  const Result<Value>& result = pending.Wait();
  if (!result.ok()) throw std::runtime_error("a call failed: " + result.error().message);
  return *result;
}

// The error of a call that should fail, or else an empty one.
template <typename Value>
Error ErrorOf(const Pending<Value>& pending) {
  return pending.Wait().ok() ? Error() : pending.Wait().error();
}

// A paused hamlet, or another world, with a game that sees all of it.
class DirectedHamlet : public testing::Test {
 protected:
  explicit DirectedHamlet(const Arguments& flags = {"--paused"},
                          const std::string& content = Hamlet())
      : shard(content, flags) {}

  void SetUp() override {
    ASSERT_TRUE(game.UntilLive());
    game.heard.clear();
  }

  // As the shard has it now.
  Npc Get(const std::string& id) const { return Got(game.client->GetNpc(id)).npc; }

  void RunTo(const std::string& time) {
    Got(director.SetClock({.time = At(time), .step = Step::kRun}));
  }

  // What a command that should work prints. Its words are split at spaces.
  Finished Do(const std::string& line) const {
    Finished run = shard.Run(absl::StrSplit(line, ' '));
    EXPECT_EQ(run.status, 0) << line << ": " << run.err << run.out;
    return run;
  }

  // Runs frames until the view has the NPC, and `condition` holds of it.
  [[nodiscard]] bool Sees(const std::string& id, const std::function<bool(const Npc&)>& condition) {
    return game.Until([&] { return game.view->Find(id) && condition(*game.view->Find(id)); });
  }

  static Order Visit(const std::string& npc, const std::string& marker) {
    return {.npc_ids = {npc}, .plans = {{.places = {{marker}}}}};
  }

  LiveShard shard;
  Game game{shard.address()};
  Director& director = game.client->director();
};

}  // namespace belfry::test
