#pragma once

#include <belfry/client.h>

#include <memory>
#include <string>
#include <vector>

#include "chaos/history.h"
#include "chaos/line.h"

namespace belfry::chaos {

// The shard's state, from unary calls.
struct Truth {
  Clock clock;
  std::vector<Npc> npcs;
};

// A client that reads what the shard has, and sets the pace of its clock. Each call blocks, and
// throws if it is refused or has no answer within a minute.
class Inspector {
 public:
  explicit Inspector(const std::string& address);

  void SetPaused(bool paused);

  Truth ReadTruth();
  Ledger ReadLedger();
  Scene ReadScene(const Viewpoint& viewpoint);
  Cursor ReadLatestCursor();

 private:
  std::unique_ptr<Client> client_;
  Line line_;
};

}  // namespace belfry::chaos
