#pragma once

#include <string>

#include "fuzz/target.h"

namespace belfry::fuzz {

// The files in and below `folder`, a path from the project's root, whose names end in `ending`.
// What has a name that starts with a dot is left out.
Inputs FilesIn(const std::string& folder, const std::string& ending = "");

}  // namespace belfry::fuzz
