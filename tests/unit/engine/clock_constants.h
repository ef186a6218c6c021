#pragma once

#include <chrono>

#include "base/time.h"
#include "engine/clock/game_clock.h"

namespace belfry::sim {

inline constexpr base::GameTime kNoon{std::chrono::hours(12)};

// At this rate a game minute is a real second.
inline constexpr engine::Pace kRunning{.rate = 60};
inline constexpr engine::Pace kPaused{.rate = 60, .paused = true};

}  // namespace belfry::sim
