#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>
#include <vector>

#include "chaos/checks/history.h"
#include "chaos/raw_client.h"

namespace belfry::chaos {

// The shard's state, from unary calls.
struct ShardState {
  Clock clock;
  std::vector<Npc> npcs;
};

// A client that reads what the shard has, and sets the pace of its clock. Each call blocks, and
// throws if it is refused or has no answer within a minute.
class StateReader {
 public:
  explicit StateReader(const std::string& address);

  void SetPaused(bool paused);

  ShardState ReadShardState();
  DirectedState ReadDirectedState();
  Scene ReadScene(const Viewpoint& viewpoint);
  Cursor ReadLatestCursor();

 private:
  std::unique_ptr<Client> client_;
  RawClient raw_client_;
};

}  // namespace belfry::chaos
