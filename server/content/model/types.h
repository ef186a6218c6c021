#pragma once

#include <chrono>
#include <cstdint>

#include "base/name_list.h"
#include "base/point.h"
#include "base/shared.h"
#include "base/time.h"

// The types of base/ that all content uses.
namespace belfry::content {

using base::GameDuration;
using base::GameTime;
using base::NameList;
using base::Point;
using base::Shared;
using base::SharedList;
using base::SpaceIndex;

// Indices into the lists of a World. They are valid for that World only; saved data uses ids.
using MarkerIndex = uint32_t;
using RoutineIndex = uint32_t;
using ClosableIndex = uint32_t;

// A GameDuration of up to 24 days, in half the space.
using ShortDuration = std::chrono::duration<int32_t, std::milli>;

}  // namespace belfry::content
