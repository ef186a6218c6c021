#pragma once

#include "base/point.h"
#include "base/time.h"

// The types of base/ that all content uses.
namespace belfry::content {

using base::GameDuration;
using base::GameTime;
using base::Point;
using base::SpaceIndex;

}  // namespace belfry::content
