#pragma once

#include "support/seeded_random.h"

#include "sim/types.h"

namespace belfry::sim {

// A multiple of fifty beats as often as not, so that things often fall due together.
GameDuration Beats(test::SeededRandom& rng, int64_t low, int64_t high, GameDuration beat);

// Gives a world of plain routines all else that the reference model covers: flags, seats, queues,
// chance, `until`, repetitions, patrols, wanderers, absences and followers.
void Enliven(World& world, test::SeededRandom& rng, GameDuration beat);

}  // namespace belfry::sim
