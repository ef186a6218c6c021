#pragma once

#include <string>
#include <vector>

#include "belfry/v1/order.pb.h"
#include "belfry/v1/raid.pb.h"
#include "belfry/v1/spawn.pb.h"
#include "codec/request_reader.h"
#include "sim/state/directions.h"

// Orders, raids and newcomers in a world's terms, from a request or from the database. See
// RequestReader.
namespace belfry::codec {

// Without its serial, and without when it was given or ends.
sim::Order ReadOrder(RequestReader& read, const v1::Order& order);

// An order that could only ever send an NPC home is a mistake.
void CheckWay(RequestReader& read, const sim::Order& order, const sim::Person& npc);

nav::Area ReadRaidArea(RequestReader& read, const v1::Raid& raid);
std::vector<sim::Plan> ReadDefence(RequestReader& read, const v1::Raid& raid);

sim::Newcomer ReadNewcomer(RequestReader& read, const std::string& field,
                           const v1::Newcomer& newcomer);

}  // namespace belfry::codec
