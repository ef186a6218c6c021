#pragma once

#include <optional>

#include "content/level/level_draft.h"
#include "content/model/world.h"
#include "ground/mesh.h"

namespace belfry::content {

// Where a seat that is off the ground goes: the nearest ground on its marker's side of any wall.
// If that side has none in reach, it is the nearest of the marker's island, or else unset.
std::optional<ground::Position> GroundForSeat(const GroundDraft& ground, const ground::Mesh& mesh,
                                              const ground::Position& marker, const Point& seat);

}  // namespace belfry::content
