#include "expander.h"

#include <google/protobuf/util/message_differencer.h>
#include <gtest/gtest.h>

#include <map>
#include <string>

#include "codec/encode.h"
#include "content/load.h"
#include "support/seeded_random.h"
#include "watch/compactor.h"
#include "watch/watchers.h"
#include "wire.h"

namespace belfry {
namespace {

using namespace std::chrono_literals;

// Everyone, by turns as entered, with a new activity and with a new profile.
v1::WatchResponse MessageOf(const sim::Simulation& town, int number) {
  v1::WatchResponse message;
  message.add_left(number);
  for (const sim::NpcIndex index : town.roster().by_id()) {
    v1::Npc npc;
    codec::Encode(town, index, npc);
    if (v1::Activity& now = *npc.mutable_activity(); now.has_walk()) {
      *now.mutable_position() = now.walk().start();
    }
    if (number % 2 == 0) npc.set_id(npc.id() + std::to_string(number) + "_7");  // Fills the tables.
    if (number % 5 == 0) npc.set_name(npc.id());
    if ((index + number) % 3 == 0) {
      v1::WatchResponse::Entered& entered = *message.add_entered();
      entered.set_handle(index);
      *entered.mutable_npc() = npc;
      continue;
    }
    v1::WatchResponse::Changed& changed = *message.add_changed();
    changed.set_handle(index);
    if ((index + number) % 3 == 1) *changed.mutable_npc() = npc;
    if ((index + number) % 3 == 2) *changed.mutable_activity() = npc.activity();
  }
  return message;
}

TEST(Expander, UndoesTheShardsCompactingThroughADayOfTheDemoTown) {
  const auto world = content::LoadWorld(BELFRY_SOURCE_DIR "/worlds/bellwick").world;
  ASSERT_NE(world, nullptr);
  sim::Simulation town(world, world->start);
  watch::Compactor compactor;
  Expander expander;
  size_t plain_bytes = 0;
  size_t compact_bytes = 0;
  int clearings = 0;
  for (int number = 0; number < 200; ++number) {
    town.RunTo(town.now() + 7min);
    const v1::WatchResponse plain = MessageOf(town, number);
    v1::WatchResponse compact = plain;
    compactor.Compact(compact);
    ASSERT_EQ(compact.entered_size() + compact.changed_size(), 0);
    ASSERT_TRUE(google::protobuf::util::MessageDifferencer::Equals(expander.Expand(compact), plain))
        << number;
    plain_bytes += plain.ByteSizeLong();
    compact_bytes += compact.ByteSizeLong();
    clearings += compact.compact().clears_tables();
  }
  EXPECT_GT(clearings, 1);
  EXPECT_LT(compact_bytes, plain_bytes * 3 / 4);
}

struct Viewer : watch::Stream {
  void Write(const v1::WatchResponse& sent, bool /*has_more*/) override {
    const v1::WatchResponse message = expander.Expand(sent);
    for (const uint32_t handle : message.left()) npcs.erase(handle);
    for (const auto& entered : message.entered()) npcs[entered.handle()] = FromWire(entered.npc());
    for (const auto& changed : message.changed()) {
      if (changed.has_npc()) npcs.at(changed.handle()) = FromWire(changed.npc());
      if (changed.has_activity()) Update(npcs.at(changed.handle()), changed.activity());
    }
  }
  void Close(const absl::Status& /*status*/) override {}

  Expander expander;
  std::map<uint32_t, Npc> npcs;
};

TEST(CompactStream, ShowsEveryoneWhereAPlainOneDoesAsItsAreaMoves) {
  const auto world = content::LoadWorld(BELFRY_SOURCE_DIR "/worlds/bellwick").world;
  ASSERT_NE(world, nullptr);
  sim::Simulation town(world, world->start);
  watch::Watchers watchers(town);
  watchers.set_change_listener({[](sim::NpcIndex, const nav::Box&) {}, [] {}});
  town.set_listeners(
      {.transition = [&](const sim::Transition& each) { watchers.changes().Note(each); }});
  Viewer plain;
  Viewer compact;
  nav::Circle area{.radius_mm = 15'000};
  watchers.Add(plain, "plain", {.interest = {area}});
  watchers.Add(compact, "compact", {.interest = {area}, .compact = true});

  test::SeededRandom rng(1);
  int cut_walks = 0;
  for (uint64_t step = 1; step < 8000; ++step) {
    town.RunTo(town.now() + rng.Pick({1s, 3s, 40s}));
    if (const sim::NpcIndex guide = step / 20 % town.roster().by_id().size(); rng.OneIn(4)) {
      area.center = town.PositionOf(guide);
      for (const char* id : {"plain", "compact"}) watchers.Move(id, step, {area});
    }
    for (Viewer* viewer : {&plain, &compact}) {
      watchers.OnWritten(*viewer);
      watchers.Flush(*viewer, {.public_flags = {}}, {});
    }
    const GameTime now = TimeFromWire(base::ToMillis(town.now()));
    ASSERT_EQ(compact.npcs.size(), plain.npcs.size());
    for (const auto& [handle, npc] : plain.npcs) {
      const Npc& other = compact.npcs.at(handle);
      ASSERT_EQ(other.PositionAt(now), npc.PositionAt(now)) << npc.id << " at step " << step;
      ASSERT_EQ(other.FacingAt(now), npc.FacingAt(now)) << npc.id << " at step " << step;
      cut_walks += !npc.walk.empty() && other.walk.back() != npc.walk.back();
    }
  }
  EXPECT_GT(cut_walks, 100);
}

}  // namespace
}  // namespace belfry
