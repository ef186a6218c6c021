#pragma once

#include <string>
#include <string_view>

namespace belfry::content {

// The id of a marker, space, room or gate for a name in an editor: "to-hurnscald-inn" for
// "To Hurnscald Inn". `kind` goes in front if it would not start with a letter. An id gives itself.
std::string IdFrom(std::string_view name, std::string_view kind);

}  // namespace belfry::content
