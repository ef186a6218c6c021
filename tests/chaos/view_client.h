#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>
#include <vector>

#include "chaos/checks/history.h"
#include "chaos/state_reader.h"
#include "support/seeded_random.h"

namespace belfry::chaos {

// A client with a view of each kind of area, a moving view, and fixed and moving scenes.
class ViewClient {
 public:
  ViewClient(std::string name, const std::string& address, test::SeededRandom rng);

  // Runs a frame, in which the moving view and scene may move.
  void Act();

  // Runs a frame in which nothing moves, and compares each view and scene with the shard's state.
  std::vector<Comparison> Compare(StateReader& state_reader);

 private:
  struct AreaWatch {
    std::string name;
    Area area;
    std::unique_ptr<View> view;
  };
  struct SceneWatch {
    std::string name;
    Viewpoint viewpoint;
    std::unique_ptr<SceneView> view;
  };

  void Poll();
  Point Somewhere();

  std::string name_;
  test::SeededRandom rng_;
  std::unique_ptr<Client> client_;
  std::vector<AreaWatch> area_watches_;  // The last of each list moves.
  std::vector<SceneWatch> scene_watches_;
};

}  // namespace belfry::chaos
