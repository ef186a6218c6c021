#pragma once

#include <cstdint>

#include "base/time.h"
#include "content/model/person.h"
#include "content/model/world.h"
#include "nav/area.h"
#include "nav/route.h"
#include "nav/router.h"
#include "nav/spot.h"

// The types of the lower layers that the whole simulation uses.
namespace belfry::sim {

using base::GameDuration;
using base::GameTime;
using base::kLongAgo;
using base::kNever;
using base::Point;
using base::Shared;
using base::SpaceIndex;
using content::Act;
using content::Driver;
using content::Facing;
using content::FlagIndex;
using content::MarkerIndex;
using content::Mode;
using content::Person;
using content::Plan;
using content::RoutineIndex;
using content::State;
using content::TalkPolicy;
using content::World;
using nav::Area;
using nav::Box;
using nav::Closure;
using nav::Course;
using nav::kNoMarker;
using nav::Origin;
using nav::Route;
using nav::Spot;
using nav::Way;

// A position in the Roster.
using NpcIndex = uint32_t;
using SeatIndex = uint32_t;

inline constexpr Closure kAllOpen{};

// The smallest step of game time.
inline constexpr GameDuration kInstant{1};

}  // namespace belfry::sim
