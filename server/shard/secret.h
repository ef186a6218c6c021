#pragma once

#include <string>

namespace belfry::shard {

// 128 random bits in hexadecimal, for a name that other clients must not be able to guess.
std::string NewSecret();

}  // namespace belfry::shard
