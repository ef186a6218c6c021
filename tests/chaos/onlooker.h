#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>
#include <vector>

#include "chaos/history.h"
#include "chaos/inspector.h"
#include "support/dice.h"

namespace belfry::chaos {

// A game with a view of each kind of area, one that roams, and scenes that stand and roam.
class Onlooker {
 public:
  Onlooker(std::string name, const std::string& address, test::Dice dice);

  // Runs a frame, in which those that roam may move.
  void Act();

  // Runs a frame in which nothing moves, and sets each view and scene beside what the shard has.
  std::vector<Comparison> Compare(Inspector& inspector);

 private:
  struct Window {
    std::string name;
    Area area;
    std::unique_ptr<View> view;
  };
  struct Outlook {
    std::string name;
    Viewpoint viewpoint;
    std::unique_ptr<SceneView> view;
  };

  void Poll();
  Point Somewhere();

  std::string name_;
  test::Dice dice_;
  std::unique_ptr<Client> client_;
  std::vector<Window> windows_;  // The last of each roams.
  std::vector<Outlook> outlooks_;
};

}  // namespace belfry::chaos
