#pragma once

#include <list>
#include <thread>
#include <vector>

#include "chaos/director_client.h"
#include "chaos/event_reader.h"
#include "chaos/fault_injector.h"
#include "chaos/player.h"
#include "chaos/state_reader.h"
#include "chaos/view_client.h"

namespace belfry::chaos {

// The clients that run side by side, each with a connection of its own. Some of each kind use the
// network that never fails, so that the world goes on while the others are cut off.
class Workload {
 public:
  Workload(const FaultInjector& injector, test::SeededRandom& rng, Recorder& recorder);

  // Starts their threads.
  void Start();

  // Returns once each has finished what it was doing. They keep their connections and streams.
  void Pause();

  // While they are paused: how each view, scene and reader compares with the shard now.
  std::vector<Comparison> Compare(StateReader& state_reader);

 private:
  std::list<Player> players_;
  std::list<DirectorClient> directors_;
  std::list<EventReader> readers_;
  std::list<ViewClient> view_clients_;
  std::vector<std::jthread> threads_;
};

}  // namespace belfry::chaos
