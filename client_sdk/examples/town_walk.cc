// Stands in the square of a running shard, watches the villagers, and stops one for a talk.
//
//   town_walk [ADDRESS]

#include <belfry/client.h>

#include <chrono>
#include <iostream>
#include <thread>

using namespace belfry::literals;
using namespace std::chrono_literals;

int main(int argc, char** argv) {
  auto client = belfry::Client::Connect({.address = argc > 1 ? argv[1] : "localhost:7420"});
  auto view = client->Watch(belfry::Circle{{0, 0}, 150_m});
  std::unique_ptr<belfry::Talk> talk;
  std::string partner;

  for (int frames_talked = 0;; std::this_thread::sleep_for(16ms)) {
    for (const auto& [before, npc] : view->Poll().changed) {
      std::cout << npc.name << " is " << NameOf(npc.state)
                << (npc.to.empty() ? ": " : ", bound for ") << (npc.to.empty() ? npc.place : npc.to)
                << std::endl;
      if (npc.id == partner && before.state == belfry::State::kTalking) return 0;
    }
    if (const auto& error = view->error()) {
      std::cerr << error->message << "\n";
      return 1;
    }

    // A game would draw everyone here. We look for someone to stop.
    for (const belfry::Npc& npc : view->npcs()) {
      if (talk || npc.state != belfry::State::kWalking) continue;
      belfry::Point beside = npc.PositionAt(view->now());
      beside.x += 1_m;
      talk = client->BeginTalk({.npc_id = npc.id, .player_id = "you", .player_position = beside});
      partner = npc.id;
    }

    if (talk && talk->active() && ++frames_talked == 120) {
      std::cout << "You say goodbye." << std::endl;
      talk->End();  // Or just destroy it.
    } else if (talk && talk->started().ready() && !talk->started().Wait().ok()) {
      talk.reset();  // Someone else got there first.
      partner.clear();
    }
  }
}
