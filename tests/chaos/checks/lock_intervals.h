#pragma once

#include <map>
#include <string>
#include <vector>

#include "chaos/checks/history.h"

namespace belfry::chaos {

// A time for all of which a client could be certain that it held a talk. A reply that finds the
// talk live proves that it was so at some moment of that call, and a talk never comes back; so the
// interval begins when the first such reply has come. It lasts until the last such call was sent,
// and then for the lease that was promised, unless the holder asks to end it or the shard exits.
struct LockInterval {
  std::string npc;
  Span span;  // It may end before it begins, if the replies were slow.
};

// By token.
std::map<std::string, LockInterval> CertainLockIntervals(const History& history);

// The tokens that certainly held an NPC together, as one of their intervals began.
struct LockOverlap {
  std::string npc;
  RealTime at{};
  std::vector<std::string> tokens;
};

std::vector<LockOverlap> OverlapsOf(const std::map<std::string, LockInterval>& intervals);

}  // namespace belfry::chaos
