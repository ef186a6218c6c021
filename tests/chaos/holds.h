#pragma once

#include <map>
#include <string>
#include <vector>

#include "chaos/history.h"

namespace belfry::chaos {

// A time for all of which a client could be certain that it held a talk. A reply that finds the
// talk live proves that it was so at some moment of that call, and a talk never comes back; so the
// hold begins when the first such reply has come. It lasts until the last such call was sent, and
// then for the lease that was promised, unless the holder asks to end it or the shard exits.
struct Hold {
  std::string npc;
  Span span;  // It may end before it begins, if the replies were slow.
};

// By token.
std::map<std::string, Hold> CertainHolds(const History& history);

// The tokens that certainly held an NPC together, as one of their holds began.
struct Company {
  std::string npc;
  RealTime at{};
  std::vector<std::string> tokens;
};

std::vector<Company> Companies(const std::map<std::string, Hold>& holds);

}  // namespace belfry::chaos
