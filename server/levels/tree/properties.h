#pragma once

#include "levels/tile_map.h"
#include "levels/tree/tree.h"

namespace belfry::levels {

// A nameless property of the kind that the JSON value has. A null in a list or object is left out.
Property PropertyOfJson(const Node& value);

// A nameless number in its shortest form, or text if `text` is no number.
Property NumberProperty(std::string_view text);

}  // namespace belfry::levels
