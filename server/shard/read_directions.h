#pragma once

#include <string>
#include <vector>

#include "belfry/v1/order.pb.h"
#include "belfry/v1/raid.pb.h"
#include "belfry/v1/spawn.pb.h"
#include "shard/arguments.h"
#include "sim/directions.h"

// Orders, raids and newcomers in a world's terms, from a request or from the database. See
// Arguments.
namespace belfry::shard {

// Without its serial, and without when it was given or ends.
sim::Order ReadOrder(Arguments& read, const v1::Order& order);

// An order that could only ever send an NPC home is a mistake.
void CheckWay(Arguments& read, const sim::Order& order, const sim::Person& npc);

sim::Area ReadRaidArea(Arguments& read, const v1::Raid& raid);
std::vector<sim::Plan> ReadDefence(Arguments& read, const v1::Raid& raid);

sim::Newcomer ReadNewcomer(Arguments& read, const std::string& field, const v1::Newcomer& newcomer);

}  // namespace belfry::shard
