// Stands in the square of a running shard, watches the villagers, and stops one for a talk.
//
//   town_walk [ADDRESS]

#include <belfry/client.h>

#include <chrono>
#include <iostream>
#include <thread>

using belfry::operator""_m;

namespace {

void Report(const belfry::Npc& npc) {
  std::cout << npc.name << " is " << NameOf(npc.state)
            << (npc.to.empty() ? ": " + npc.place : ", bound for " + npc.to) << "\n";
}

// A game would draw everyone at PositionAt. We step up to the first who is walking.
std::unique_ptr<belfry::Talk> StopSomeone(belfry::Client& client, const belfry::View& view) {
  for (const belfry::Npc& npc : view.npcs()) {
    if (npc.state != belfry::State::kWalking) continue;
    belfry::Point beside = npc.PositionAt(view.now());
    beside.x += 1_m;
    return client.BeginTalk({.npc_id = npc.id, .player_id = "you", .player_position = beside});
  }
  return nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  auto client = belfry::Client::Connect({.address = argc > 1 ? argv[1] : "localhost:7420"});
  auto view = client->Watch(belfry::Circle{{0, 0}, 150_m});
  std::unique_ptr<belfry::Talk> talk;
  int frames_talked = 0;
  std::cout << std::unitbuf;

  while (!view->error()) {
    for (const auto& [before, npc] : view->Poll().changed) {
      Report(npc);
      if (frames_talked >= 120 && before.state == belfry::State::kTalking) return 0;
    }
    if (frames_talked < 120 && (!talk || talk->ended().ready())) {
      talk = StopSomeone(*client, *view);
    } else if (talk && talk->active() && ++frames_talked == 120) {
      std::cout << "You say goodbye.\n";
      talk.reset();  // That ends it.
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  if (const auto& error = view->error()) std::cerr << error->message << "\n";
  return 1;
}
