#pragma once

#include "belfry/plan.h"
#include "cli/parse/word_list.h"

// Parsers for a plan and its parts. docs/program.md lists the keys. They throw UsageError.
namespace belfry::cli {

// MODE [MARKER...] or follow LEADER, and keys.
Plan ReadPlan(WordList args);

// Takes the keys of a `when`.
Condition TakeCondition(WordList& args);

// Takes `offset`, `radius` and `facing`.
Place TakeSpot(WordList& args);

}  // namespace belfry::cli
