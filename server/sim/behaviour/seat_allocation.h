#pragma once

#include <vector>

#include "sim/behaviour/decision.h"

// Who gets which seat. Requests wait until every other event of their millisecond has happened, so
// that those who leave a seat do so first, and are then answered in order of id.
namespace belfry::sim {

// Queues the NPC's request, and frees its seat if the entry that is due cannot use it.
void RequestSeat(SimState& state, NpcIndex index);

// Empties the queue, and returns its NPCs in the order in which they get seats.
std::vector<NpcIndex> TakeSeatRequests(SimState& state);

// Gives the NPC the seat that it has chosen, or none, and records where it was refused. Returns
// whether its seat has changed.
bool TakeUpSeat(SimState& state, NpcIndex index, const Decision& decision);

}  // namespace belfry::sim
