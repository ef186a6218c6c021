#pragma once

#include "belfry/v1/level.pb.h"
#include "codec/levels/index_page.h"
#include "content/model/world.h"

namespace belfry::codec {

// All but its file and what its tile maps add.
void Encode(const content::World& world, const content::Level& level, v1::Level& out);

// The length of the list that GetGround pages: item i is vertex i and triangle i, as far as each
// goes.
size_t CountGround(const ground::Mesh& mesh);

v1::GetGroundResponse EncodeGround(const content::World& world, const ground::Mesh& mesh,
                                   const IndexPage& page);

}  // namespace belfry::codec
