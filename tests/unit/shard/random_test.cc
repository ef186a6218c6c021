// Seeded runs of every call on a whole shard, with its database and its streams.

#include <functional>
#include <random>
#include <set>

#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

const std::vector<std::string> kNpcs = {"h:ann", "h:bo", "h:guard", "h:d1", "h:d2", "h:d3", "h:cy"};
const std::vector<std::string> kMarkers = {"home", "pen", "square", "gate", "inn"};
const std::vector<std::string> kAreas = {
    "everything {}", "npcs { ids: ['h:ann', 'h:cy', 'h:d3'] }",
    "circle { center { x_mm: 60000 y_mm: 50000 } radius_mm: 30000 }",
    "box { min { x_mm: -9000 y_mm: -9000 space: 'inn' } max { x_mm: 9000 y_mm: 9000 space: 'inn' } "
    "}"};

// Showers by the clock, a wanderer, two followers and one who is away at night.
constexpr char kLivelyDocuments[] = R"(,
  {"kind": "flag", "id": "rain", "from": "12:30", "until": "19:30", "chance": 0.7, "public": true},
  {"kind": "npc", "id": "h:dog", "routine": "h:roaming"},
  {"kind": "npc", "id": "h:pup", "routine": "h:with_dog"},
  {"kind": "npc", "id": "h:page", "routine": "h:with_ann"},
  {"kind": "routine", "id": "h:roaming", "home": "home", "entries": [
    {"at": "08:00", "until": "16:00", "plans": [
      {"mode": "away", "place": "gate", "when": {"flags": ["rain"]}},
      {"mode": "wander", "place": {"marker": "square", "radius_mm": 9000}, "wait_minutes": [5, 15]}]},
    {"at": "17:00", "vary_minutes": 20, "plans": [{"mode": "away", "any_of": ["gate", "pen"]}]}]},
  {"kind": "routine", "id": "h:with_dog", "home": "home", "entries": [
    {"at": "08:00", "plans": [{"mode": "follow", "leader": "h:dog"}, {"mode": "home"}]}]},
  {"kind": "routine", "id": "h:with_ann", "home": "home", "entries": [
    {"at": "08:00", "plans": [{"mode": "follow", "leader": "h:ann"}, {"mode": "away"}]}]})";
const std::vector<std::string> kLivelyNpcs = {"h:dog", "h:pup", "h:page"};

// A game that makes the same calls for the same seed. It may be refused, as a real one may. With an
// odd seed its world has those documents too.
class Game {
 public:
  // Time passes in `slices` steps.
  Game(uint32_t seed, int slices)
      : rig(Hamlet(Drinkers(3) + MoreFor(seed))), seed_(seed), random_(seed), slices_(slices) {
    rig.RunTo("11:00");
  }

  // Returns the name of the call if it was accepted.
  std::string Act() {
    const std::vector<std::pair<std::string, std::function<absl::Status()>>> calls = {
        {"run", [&] { return Run(); }},
        {"run", [&] { return Run(); }},
        {"run", [&] { return Run(); }},
        {"jump",
         [&] { return Step(static_cast<int64_t>(Below(86'400'000)) - 20'000'000, "STEP_JUMP"); }},
        {"talk", [&] { return Keep(rig.Talk(AnyNpc()), talks_); }},
        {"end talk", [&] { return EndOne(talks_, [&](auto& token) { rig.End(token); }); }},
        {"flag", [&] { return Flag(); }},
        {"animals",
         [&] {
           return rig.SetAnimals(Below(2) == 0 ? "marker: 'pen'" : "marker: 'pen' reset: true");
         }},
        {"order", [&] { return Order(); }},
        {"cancel", [&] { return rig.Cancel(absl::StrCat("o", Below(2))); }},
        {"raid", [&] { return Raid(); }},
        {"end raid", [&] { return rig.EndRaid(absl::StrCat("r", Below(2))); }},
        {"control", [&] { return Control(); }},
        {"release", [&] { return EndOne(leases_, [&](auto& token) { rig.Release(token); }); }},
        {"spawn",
         [&] {
           return rig.Spawn(Below(2) == 0 ? "id: 'h:cy' routine: 'h:drinking'" : "id: 'h:ann'");
         }},
        {"remove", [&] { return Remove(); }},
        {"reload", [&] { return rig.Reload(Content()).status(); }},
    };
    const auto& [name, call] = Pick(calls);
    return call().ok() ? name : "refused";
  }

  // From now on every operation is staged, and talks and control go on meanwhile.
  void StageEverything() {
    rig.options.longest_step = {};
    rig.Restart();
    rig.between_tasks = [this] {
      const size_t roll = Below(24);
      if (roll < 2) Keep(rig.Talk(AnyNpc()), talks_).IgnoreError();
      if (roll == 2) Control().IgnoreError();
      if (roll >= 20) EndOne(talks_, [&](auto& token) { rig.End(token); }).IgnoreError();
      if (roll >= 18 && roll < 20)
        EndOne(leases_, [&](auto& token) { rig.Release(token); }).IgnoreError();
    };
  }

  void LetGoOfAll() {
    for (const std::string& token : std::exchange(talks_, {})) rig.End(token);
    for (const std::string& token : std::exchange(leases_, {})) rig.Release(token);
  }

  size_t Below(size_t limit) { return random_() % limit; }

  Rig rig;

 private:
  static std::string MoreFor(uint32_t seed) { return seed % 2 == 1 ? kLivelyDocuments : ""; }
  bool ChoosesLively() { return seed_ % 2 == 1 && Below(2) == 0; }
  const std::string& AnyNpc() { return Pick(ChoosesLively() ? kLivelyNpcs : kNpcs); }

  absl::Status Flag() {
    if (!ChoosesLively()) return rig.SetFlag("rain", Below(2) == 0);
    return rig.Await(rig.shard(), &api::Shard::SetFlags, "reset: 'rain'").status();
  }

  absl::Status Remove() {
    if (!ChoosesLively()) return rig.Remove(Below(2) == 0 ? "h:cy" : "h:ann");
    const std::string request = "duration_ms: 3000000 npc_ids: '" + AnyNpc() + "'";
    return rig.Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>(Text{request}).status();
  }

  template <typename Item>
  const Item& Pick(const std::vector<Item>& items) {
    return items[Below(items.size())];
  }

  template <typename Lease>
  static absl::Status Keep(const absl::StatusOr<Lease>& lease, std::vector<std::string>& tokens) {
    if (lease.ok()) tokens.push_back(lease->token());
    return lease.status();
  }

  static absl::Status EndOne(std::vector<std::string>& tokens,
                             const std::function<void(const std::string&)>& end) {
    if (tokens.empty()) return absl::NotFoundError("");
    end(tokens.front());
    tokens.erase(tokens.begin());
    return absl::OkStatus();
  }

  absl::Status Step(int64_t ms, const char* step) {
    return rig.SetClock(Text{absl::StrCat("advance_ms: ", ms, " step: ", step)}).status();
  }

  absl::Status Run() {
    const auto ms = static_cast<int64_t>(Below(300'000));
    absl::Status status;
    for (int i = 0; i < slices_; ++i) status.Update(Step(ms * 12 / slices_, "STEP_RUN"));
    return status;
  }

  absl::Status Order() {
    std::string order = absl::StrCat("id: 'o", Below(2), "' duration_ms: 5000000");
    for (int i = 0; i < 2; ++i) absl::StrAppend(&order, " npc_ids: '", AnyNpc(), "'");
    if (Below(3) == 0) absl::StrAppend(&order, " start_ms: ", rig.Clock().time_ms() + 1'800'000);
    absl::StrAppend(&order, " hurry: ", Below(2),
                    " plans { mode: MODE_SIT places { marker: 'inn' } when { flags: 'rain' } }");
    absl::StrAppend(&order, " plans { mode: MODE_PATROL wait_ms: 60000");
    for (int i = 0; i < 2; ++i)
      absl::StrAppend(&order, " places { radius_mm: 900 marker: '", Pick(kMarkers), "' }");
    return rig.Order(order + "}").status();
  }

  absl::Status Raid() {
    const std::string raid =
        absl::StrCat("id: 'r", Below(2), "' duration_ms: 2000000 rally { marker: 'gate' }");
    return rig.Raid(raid + " area {" + Pick(kAreas) + "}").status();
  }

  absl::Status Control() {
    if (absl::Status taken = Keep(rig.Take(AnyNpc(), "allow_talks: true"), leases_); !taken.ok())
      return taken;
    return rig
        .Report(leases_.back(),
                absl::StrCat("sequence: 1 position { y_mm: 7000 x_mm: ", Below(99'000), "}"))
        .status();
  }

  std::string Content() {
    const std::string hamlet = Hamlet(Drinkers(2 + static_cast<int>(Below(2))) + MoreFor(seed_));
    return Below(2) == 0
               ? hamlet
               : Edited(Edited(hamlet, "porch", "steps"), "[60000, 90000]", "[70000, 95000]");
  }

  uint32_t seed_;
  std::mt19937 random_;
  int slices_;
  std::vector<std::string> talks_;
  std::vector<std::string> leases_;
};

std::string StateOf(Rig& rig) {
  const api::QueryHandler& queries = rig.shard().queries();
  return queries.ListNpcs({})->DebugString() + queries.ListOrders({})->DebugString() +
         queries.ListRaids({})->DebugString() + queries.ListFlags({})->DebugString();
}

// What a client can rely on between two messages: a walker's position and facing follow from its
// walk.
std::string ComparableText(v1::Npc npc) {
  if (npc.activity().has_walk()) {
    npc.mutable_activity()->clear_position();
    npc.mutable_activity()->clear_facing_deg();
  }
  return npc.DebugString();
}

// A new watcher of the same area must see nobody that this one does not.
void ExpectTrue(const WatchClient& viewer, Rig& rig, const std::string& area) {
  std::map<std::string, std::string> truth;
  for (const v1::Npc& npc : rig.Everyone()) truth[npc.id()] = ComparableText(npc);
  for (const auto& [handle, npc] : viewer.npcs) {
    ASSERT_EQ(ComparableText(npc), truth[npc.id()]);
    ASSERT_FALSE(npc.activity().away()) << npc.id();
  }

  WatchClient fresh;
  const v1::WatchRequest request = Text{"area {" + area + "}"};
  ASSERT_OK(rig.shard().Watch(request, fresh));
  rig.shard().Tick();
  rig.shard().EndWatch(fresh);
  ASSERT_TRUE(fresh.messages.at(0).synced());
  ASSERT_THAT(viewer.Ids(), testing::IsSupersetOf(fresh.Ids()));
}

std::map<std::string, std::string> Positions(Rig& rig) {
  std::map<std::string, std::string> positions;
  for (const v1::Npc& npc : rig.Everyone()) positions[npc.id()] = Where(npc.activity());
  return positions;
}

std::string WithoutPartners(v1::Activity activity) {
  if (activity.mode() == v1::MODE_CHAT) activity.clear_facing_deg();
  activity.clear_partners();
  return activity.DebugString();
}

void ExpectOneNpcASeat(Rig& rig) {
  std::set<uint32_t> seats;
  for (const v1::Npc& npc : rig.Everyone()) {
    ASSERT_TRUE(!npc.activity().has_seat() || seats.insert(npc.activity().seat()).second);
  }
}

TEST(RandomCalls, GiveTheSameWorldWhateverTheStepAndWhoeverWatchesAndEveryViewStaysTrue) {
  std::set<std::string> accepted;
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    Game alone(seed, 1);
    Game watched(seed, 3);
    std::vector<WatchClient*> viewers;
    viewers.reserve(kAreas.size());
    for (const std::string& area : kAreas)
      viewers.push_back(&watched.rig.Watch(Text{"area {" + area + "}"}));
    WatchClient& slow = watched.rig.Watch(Text{"area { everything {} }"});
    const EventClient& reader = watched.rig.Read();
    alone.rig.Pass(engine::kFlushPeriod * 6);  // Leases run on real time.
    for (int call = 0; call < 250; ++call) {
      accepted.insert(alone.Act());
      SCOPED_TRACE(absl::StrCat("seed ", seed, " call ", call, " ", watched.Act()));
      slow.reading = call % 20 == 0;
      for (Game* game : {&alone, &watched}) game->rig.Pass(engine::kFlushPeriod * 2);
      ASSERT_EQ(StateOf(watched.rig), StateOf(alone.rig));
      for (size_t i = 0; i < kAreas.size(); ++i) {
        ASSERT_NO_FATAL_FAILURE(ExpectTrue(*viewers[i], watched.rig, kAreas[i]));
      }
      if (slow.reading) {
        ASSERT_NO_FATAL_FAILURE(ExpectTrue(slow, watched.rig, kAreas[0]));
      }
    }
    EXPECT_EQ(reader.events.back().cursor().revision(), reader.events.size());
  }
  EXPECT_EQ(accepted.size(), 16) << "every call, and a refusal";
}

// Each event of an NPC begins in the state in which the one before left it, and each talk that has
// begun has ended once or is live.
void ExpectCoherentEvents(const EventClient& reader, Rig& rig) {
  std::map<std::string, v1::NpcState> states;
  int talks = 0;
  for (const v1::Event& event : reader.events) {
    if (event.kind() == v1::EVENT_KIND_JUMPED) states.clear();
    talks += event.kind() == v1::EVENT_KIND_TALK_BEGAN ? 1 : 0;
    talks -= event.kind() == v1::EVENT_KIND_TALK_ENDED ? 1 : 0;
    if (!event.has_npc() || !event.player_id().empty()) continue;
    const auto state = states.try_emplace(event.npc().id(), event.npc().previous_state()).first;
    ASSERT_EQ(event.npc().previous_state(), std::exchange(state->second, event.npc().state()))
        << event.DebugString();
  }
  ASSERT_EQ(talks, rig.shard().GetStatus().talk_count());
}

void ExpectTalkersHeld(Rig& rig) {
  const v1::ListTalksResponse talks = rig.shard().talks().List({}).value();
  for (const v1::Talk& talk : talks.talks()) {
    ASSERT_EQ(rig.Npc(talk.npc_id()).state(), v1::NPC_STATE_TALKING) << talk.npc_id();
  }
}

TEST(RandomCalls, KeepEveryViewTrueWhenAllAreStagedWithTalksAndControlMeanwhile) {
  for (uint32_t seed = 21; seed <= 28; ++seed) {
    Game game(seed, 1);
    Rig& rig = game.rig;
    game.StageEverything();
    std::vector<WatchClient*> viewers;
    viewers.reserve(kAreas.size());
    for (const std::string& area : kAreas)
      viewers.push_back(&rig.Watch(Text{"area {" + area + "}"}));
    const auto meanwhile = std::exchange(rig.between_tasks, {});
    game.LetGoOfAll();
    const EventClient& reader = rig.Read(Text{"filter { hops: true }"});
    for (int call = 0; call < 200; ++call) {
      rig.between_tasks = meanwhile;
      SCOPED_TRACE(absl::StrCat("seed ", seed, " call ", call, " ", game.Act()));
      rig.between_tasks = {};
      rig.Pass(engine::kFlushPeriod * 2);
      ASSERT_NO_FATAL_FAILURE(ExpectOneNpcASeat(rig));
      ASSERT_NO_FATAL_FAILURE(ExpectTalkersHeld(rig));
      for (size_t i = 0; i < kAreas.size(); ++i) {
        ASSERT_NO_FATAL_FAILURE(ExpectTrue(*viewers[i], rig, kAreas[i]));
      }
    }
    ASSERT_NO_FATAL_FAILURE(ExpectCoherentEvents(reader, rig));
    const std::string orders = rig.shard().queries().ListRaids({})->DebugString();
    rig.Reopen();
    EXPECT_EQ(rig.shard().queries().ListRaids({})->DebugString(), orders);
  }
}

TEST(RandomCalls, ACleanRestartMovesNobodyAndACrashLosesNothingAcknowledged) {
  for (uint32_t seed = 11; seed <= 16; ++seed) {
    Game game(seed, 1);
    Rig& rig = game.rig;
    for (int round = 0; round < 40; ++round) {
      std::string calls;
      for (size_t i = game.Below(10); i-- > 0;) absl::StrAppend(&calls, " ", game.Act());
      SCOPED_TRACE(absl::StrCat("seed ", seed, " round ", round, calls));
      const auto acknowledged = [&] {
        const api::QueryHandler& queries = rig.shard().queries();
        // Its problems depend on talks and control, which end with the process.
        v1::ListOrdersResponse orders = queries.ListOrders({}).value();
        for (v1::Order& order : *orders.mutable_orders()) order.clear_problems();
        return absl::StrCat(rig.Clock().time_ms(), " ", rig.Everyone().size(), orders.DebugString(),
                            queries.ListRaids({})->DebugString(),
                            queries.ListFlags({})->DebugString(),
                            queries.GetMap({})->DebugString());
      };
      const std::string before = acknowledged();
      const auto positions = Positions(rig);
      // A crash may lose where the game has just put one, and a walk that was saved halfway is made
      // anew.
      std::set<std::string> unsure;
      for (const v1::Npc& npc : rig.Everyone()) {
        if (npc.activity().has_walk() || npc.activity().driver() == v1::DRIVER_GAME)
          unsure.insert(npc.id());
      }
      const bool clean = round % 2 == 0;
      if (clean) rig.Stop();
      rig.Reopen();
      ASSERT_EQ(acknowledged(), before);
      ASSERT_NO_FATAL_FAILURE(ExpectOneNpcASeat(rig));
      for (const v1::Npc& npc : rig.Everyone()) {
        const v1::Activity& now = npc.activity();
        const std::string& was = positions.at(npc.id());
        // One that stands right at a door, and is free to go, is through it in no time.
        const bool at_the_door = was == "120000,60000" || was == "0,0 inn";

        ASSERT_TRUE(Where(now) == was || at_the_door ||
                    (!clean && (unsure.contains(npc.id()) || now.has_walk())))
            << was << " " << npc.DebugString();
      }
    }
  }
}

TEST(RandomCalls, LeaveAWorldInWhichAForecastOfAnNpcEqualsRunningTheShardThere) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    Game game(seed, 1);
    Rig& rig = game.rig;
    for (int round = 0; round < 8; ++round) {
      for (int i = 0; i < 10; ++i) game.Act();
      game.LetGoOfAll();
      const int64_t then =
          rig.Clock().time_ms() +
          static_cast<int64_t>(game.Below(round % 2 == 0 ? 3'600'000 : 86'400'000));
      std::map<std::string, std::string> foretold;
      for (const v1::Npc& npc : rig.Everyone()) {
        absl::StatusOr<v1::ForecastResponse> forecast;
        rig.shard().forecasts().Forecast(
            Text{absl::StrCat("npc_ids: '", npc.id(), "' from_ms: ", then, " until_ms: ", then)},
            [] { return false; }, [&](auto answer) { forecast = std::move(answer); });
        rig.Settle();
        ASSERT_OK(forecast);
        foretold[npc.id()] = WithoutPartners(forecast->itineraries(0).stretches(0).activity());
      }
      ASSERT_OK(rig.SetClock(Text{absl::StrCat("step: STEP_RUN time_ms: ", then)}));
      for (const v1::Npc& npc : rig.Everyone()) {
        if (!foretold.contains(npc.id())) continue;  // Its removal has ended.
        ASSERT_EQ(foretold[npc.id()], WithoutPartners(npc.activity()))
            << "seed " << seed << ", " << npc.id();
      }
    }
  }
}

}  // namespace
}  // namespace belfry::test
