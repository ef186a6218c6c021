#pragma once

#include <string>

#include "fuzz/target.h"

namespace belfry::fuzz {

// Inputs for kConnect: a call of each method of the HTTP port, in JSON and in binary, with every
// field set that can be. They are made from the descriptors, so a new method needs no new seed.
Inputs SampleCalls();

// A stream's message as it is sent.
std::string Enveloped(char flags, const std::string& message);

}  // namespace belfry::fuzz
