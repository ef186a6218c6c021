#pragma once

#include <list>
#include <thread>
#include <vector>

#include "chaos/changer.h"
#include "chaos/inspector.h"
#include "chaos/onlooker.h"
#include "chaos/player.h"
#include "chaos/reader.h"
#include "chaos/stage.h"

namespace belfry::chaos {

// The clients that run side by side, each with a connection of its own. Some of each kind are near
// the shard, so that the world goes on while the others are cut off.
class Cast {
 public:
  Cast(const Stage& stage, test::Dice& dice, Recorder& recorder);

  // Sets them all to work.
  void Play();

  // Returns once each has finished what it was doing. They keep their connections and streams.
  void Rest();

  // While they rest: how each view, scene and reader compares with the shard now.
  std::vector<Comparison> Compare(Inspector& inspector);

 private:
  std::list<Player> players_;
  std::list<Changer> changers_;
  std::list<Reader> readers_;
  std::list<Onlooker> onlookers_;
  std::vector<std::jthread> threads_;
};

}  // namespace belfry::chaos
