#pragma once

#include "belfry/v1/level.pb.h"
#include "belfry/v1/map.pb.h"
#include "content/model/world.h"

// Encodes roads, rooms and gates as protobuf messages.
namespace belfry::codec {

void Encode(const content::World& world, const content::Seat& seat, v1::Seat& out);
void Encode(const content::World& world, const content::Road& road, v1::Road& out);
void Encode(const content::World& world, const content::Room& room, v1::Room& out);
void Encode(const content::World& world, const content::Gate& gate, v1::Gate& out);

}  // namespace belfry::codec
