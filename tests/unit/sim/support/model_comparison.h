#pragma once

#include <gtest/gtest.h>

#include "unit/sim/support/random_town.h"
#include "unit/sim/support/reference_model.h"

namespace belfry::sim {

// Applies the sequence to `town`, which is at its start, and to the reference model, and compares
// every NPC and flag after each command.
testing::AssertionResult AgreesWithModel(const CommandSequence& sequence, Town& town,
                                         reference::Coverage& coverage);

// The same sequence, with all time but that of jumps cut into single milliseconds.
CommandSequence InSlowMotion(const CommandSequence& sequence);

}  // namespace belfry::sim
