#pragma once

#include <string>

namespace belfry::base {

// 128 random bits in hexadecimal, for a name that other clients must not be able to guess.
std::string NewRandomId();

}  // namespace belfry::base
