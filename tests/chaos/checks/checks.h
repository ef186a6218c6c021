#pragma once

#include <string>
#include <vector>

#include "chaos/checks/history.h"

// The invariants of a history. Each check is a pure function, and finds only what no
// timing of threads or of the network could explain.
namespace belfry::chaos {

// One sentence for each violation.
using Findings = std::vector<std::string>;

// No NPC has more certain holders than it allows, and no talk ends while it is certainly held.
Findings CheckHolders(const History& history);

// No token is given to two requests, and no request gets two tokens from one process.
Findings CheckTokens(const History& history);

// Every change is carried out in the end, and the only refusal of a talk is that the NPC is busy.
Findings CheckAnswers(const History& history);

// Each checkpoint is the one before it with every change between them applied once, in an order
// that agrees with their replies.
Findings CheckChanges(const History& history);

// Each reader gets an epoch's events in order and once, and misses some just when it is told so.
Findings CheckDeliveries(const History& history);

// Readers agree on what each event is. The log that they make up together shows no more talkers
// than are allowed, no request beginning two talks, and each turn once.
Findings CheckLog(const History& history);

// Each client came to show what the shard has.
Findings CheckViews(const History& history);
bool Agrees(const Comparison& comparison);

// All of these, and that the run came to its end.
Findings CheckAll(const History& history);

}  // namespace belfry::chaos
