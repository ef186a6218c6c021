#include <absl/strings/str_format.h>
#include <belfry/client.h>
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <future>
#include <thread>

#include "bench/run.h"
#include "bench/server.h"
#include "support/seeded_random.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr Country kCountry{.towns = 4, .npcs_per_town = 2000};
constexpr int kPairsPerPlayer = 100;
constexpr size_t kInFlight = 64;

template <typename Value>
Value Got(const Pending<Value>& pending) {
  const Result<Value>& result = pending.Wait();
  Check(result.ok(), result.ok() ? "" : result.error().message);
  return *result;
}

std::unique_ptr<Client> ClientOf(const Server& server) {
  return Client::Connect({.address = absl::StrFormat("127.0.0.1:%d", server.endpoint().port)});
}

// The one turn of pair `number`. Pairs in a row are of players whose ids lie far apart.
Interaction TurnOf(int number, int pairs) {
  const int players = pairs / kPairsPerPlayer;
  const auto player = static_cast<uint32_t>(number % players);
  return {.npc_id = absl::StrFormat("bench:town0_%d",
                                    1 + (player + number / players * 17) % kCountry.npcs_per_town),
          .player_id = absl::StrFormat("player-%08x", player * 2'654'435'761U),
          .amounts = Feelings{number % 101, number % 97, number % 89},
          .text = "Good morning. What news is there from the mill?"};
}

// Makes calls, with so many under way, for as long as `next` gives one.
template <typename Value>
void Flood(const std::function<std::optional<Pending<Value>>()>& next) {
  std::deque<Pending<Value>> flying;
  for (auto call = next(); call; call = next()) {
    flying.push_back(*call);
    if (flying.size() < kInFlight) continue;
    Got(flying.front());
    flying.pop_front();
  }
  for (const Pending<Value>& call : flying) Got(call);
}

// How long a call that needs the shard's loop, and no disk, takes while `work` goes on.
double LoopP99(const Server& server, const std::function<void()>& work) {
  WorldStub world(server.channel());
  std::vector<double> delays;
  auto working = std::async(std::launch::async, work);
  do {
    const RealTime asked = Now();
    Ask(world, &WorldStub::GetClock, v1::GetClockRequest());
    delays.push_back(SecondsSince(asked));
  } while (working.wait_for(2ms) != std::future_status::ready);
  working.get();
  return Percentile(delays, 0.99);
}

void DropFromPageCache(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY);
  Check(posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED) == 0, "cannot drop the page cache");
  close(descriptor);
}

struct Figures {
  double per_turn = 0;
  double turn = 0;  // These are p99s.
  double read = 0;
  double scene = 0;
  double loop_in_turns = 0;
  double loop_in_reads = 0;
  double erase = 0;
  double purge = 0;
  double restart = 0;
  double resident = 0;
  double database = 0;
};

void MeasureOneAtATime(Client& client, int pairs, int samples, Figures& figures) {
  test::SeededRandom rng(1);
  std::vector<double> reads;
  std::vector<double> scenes;
  std::vector<double> turns;
  for (int i = 0; i < samples; ++i) {
    const Interaction turn = TurnOf(rng.Uniform<int>(0, pairs - 1), pairs);
    RealTime began = Now();
    const Relationship found = Got(client.GetRelationship(turn.npc_id, turn.player_id));
    reads.push_back(SecondsSince(began));
    Check(found.feelings == turn.amounts, "a relationship is not as it was reported");

    const Viewpoint viewpoint{turn.player_id, Got(client.GetNpc(turn.npc_id)).npc.last_position, "",
                              20};
    began = Now();
    const Scene scene = Got(client.GetScene(viewpoint));
    scenes.push_back(SecondsSince(began));
    const Scene::Member* member = scene.Find(turn.npc_id);
    Check(member != nullptr ? member->relationship == found : scene.omitted_count > 0,
          "a scene does not have the relationship");

    began = Now();
    Got(client.director().ReportInteraction({turn.npc_id, turn.player_id, "", {}, "Farewell."}));
    turns.push_back(SecondsSince(began));
  }
  figures.read = Percentile(reads, 0.99);
  figures.scene = Percentile(scenes, 0.99);
  figures.turn = Percentile(turns, 0.99);
}

// Every pair is made through the API. The rest is measured after a crash, on a cold file.
Figures MeasurePairs(Run& run, int pairs) {
  Server server(run.WorldOf(kCountry));
  server.LeadUpTo(GameTime(10h));
  Figures figures;
  std::unique_ptr<Client> client = ClientOf(server);
  const RealTime began = Now();
  figures.loop_in_turns = LoopP99(server, [&] {
    Flood<Reaction>([&, made = 0]() mutable -> std::optional<Pending<Reaction>> {
      if (made == pairs) return std::nullopt;
      return client->director().ReportInteraction(TurnOf(made++, pairs));
    });
  });
  figures.per_turn = SecondsSince(began) / pairs;

  server.Stop(SIGKILL);
  figures.database = static_cast<double>(file_size(server.database()));
  figures.restart = server.Start();
  client = ClientOf(server);
  DropFromPageCache(server.database());
  const int samples = run.size().relationship_samples;
  figures.loop_in_reads = LoopP99(server, [&] {
    Flood<Relationship>([&, rng = test::SeededRandom(2),
                         left = 10 * samples]() mutable -> std::optional<Pending<Relationship>> {
      if (left-- == 0) return std::nullopt;
      const Interaction turn = TurnOf(rng.Uniform<int>(0, pairs - 1), pairs);
      return client->GetRelationship(turn.npc_id, turn.player_id);
    });
  });
  DropFromPageCache(server.database());
  MeasureOneAtATime(*client, pairs, samples, figures);
  figures.resident = ResidentBytes(server.pid());

  v1::AdminService::Stub admin(server.channel());
  v1::ErasePlayerRequest erase;
  erase.set_player_id(TurnOf(1, pairs).player_id);
  const RealTime erasing = Now();
  const auto erased = Ask(admin, &v1::AdminService::Stub::ErasePlayer, erase);
  figures.erase = SecondsSince(erasing);
  Check(erased.relationship_count() == kPairsPerPlayer, "a player's pairs are not all there");
  erase.set_purge(true);
  const RealTime purging = Now();
  Ask(admin, &v1::AdminService::Stub::ErasePlayer, erase);
  figures.purge = SecondsSince(purging);
  return figures;
}

std::vector<std::string> IdsIn(const Scene& scene) {
  std::vector<std::string> ids;
  ids.reserve(scene.members.size());
  for (const Scene::Member& member : scene.members) ids.push_back(member.npc.id);
  return ids;
}

}  // namespace

// Each player stands where some NPC did, through an ordinary stretch of the day.
void MeasureScenes(Run& run) {
  Server server(run.WorldOf(kCountry));
  server.LeadUpTo(FindStretch(run.day(), 1).start);
  const std::unique_ptr<Client> client = ClientOf(server);
  std::vector<std::pair<Viewpoint, std::unique_ptr<SceneView>>> players;
  for (int i = 0; i < run.size().scene_watchers; ++i) {
    const std::string npc = absl::StrFormat("bench:town%d_%d", i % kCountry.towns, 1 + i);
    const Viewpoint viewpoint{npc, Got(client->GetNpc(npc)).npc.last_position, "", 20};
    players.emplace_back(viewpoint, client->WatchScene(viewpoint));
  }
  const auto check = [&] {
    for (const auto& [viewpoint, view] : players) {
      const auto wanted = IdsIn(Got(client->GetScene(viewpoint)));
      const auto agrees = [&, &view = view] {
        return view->Poll(), view->live() && IdsIn(view->scene()) == wanted;
      };
      Check(test::Eventually(agrees), "a follower's scene is not the shard's");
    }
  };
  check();
  server.Resume();
  const double cpu_before = CpuSeconds(server.pid());
  const RealTime began = Now();
  int64_t scenes = 0;
  for (; Now() < began + run.size().load_time; std::this_thread::sleep_for(25ms)) {
    for (const auto& [viewpoint, view] : players) scenes += view->Poll() ? 1 : 0;
  }
  const double seconds = SecondsSince(began);
  const double each = (CpuSeconds(server.pid()) - cpu_before) / static_cast<double>(players.size());
  run.table().Add({.what = "CPU a second for each of " + Short(std::ssize(players)) +
                           " players who follow their scenes",
                   .unit = Unit::kSeconds,
                   .figure = each / seconds,
                   .most = 0.001 / 3});
  run.table().Note(absl::StrFormat("They were sent %.0f scenes a second.",
                                   static_cast<double>(scenes) / seconds));
  server.Pause();
  check();
}

void MeasureRelationships(Run& run) {
  const int pairs = run.size().pairs;
  const Figures few = MeasurePairs(run, pairs / 100);
  const Figures many = MeasurePairs(run, pairs);
  const auto add = [&](const char* what, Unit unit, double Figures::* figure) {
    run.table().Add({absl::StrFormat("%s, with %s pairs", what, Short(pairs)), unit, many.*figure,
                     "with " + Short(pairs / 100), few.*figure});
  };
  add("reading a relationship, p99", Unit::kSeconds, &Figures::read);
  add("a scene of up to 20 NPCs, p99", Unit::kSeconds, &Figures::scene);
  add("reporting a turn, p99", Unit::kSeconds, &Figures::turn);
  add("time per turn, 64 at once", Unit::kSeconds, &Figures::per_turn);
  add("reading the clock during those, p99", Unit::kSeconds, &Figures::loop_in_turns);
  add("the same during 64 reads at once", Unit::kSeconds, &Figures::loop_in_reads);
  add("erasing a player", Unit::kSeconds, &Figures::erase);
  add("the same with a purge", Unit::kSeconds, &Figures::purge);
  add("restart after kill -9", Unit::kSeconds, &Figures::restart);
  add("the shard's memory", Unit::kBytes, &Figures::resident);
  add("the database, a remembered turn for each", Unit::kBytes, &Figures::database);
}

}  // namespace belfry::bench
