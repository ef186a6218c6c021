#pragma once

#include <cstdint>
#include <string>

namespace belfry::shard {

// 128 random bits in hexadecimal, for a name that other clients must not be able to guess.
std::string NewSecret();

// The token of a lease starts with the epoch, so that one from before a restart is known for what
// it is.
std::string NewToken(int64_t epoch);
bool IsFromEarlierRun(const std::string& token, int64_t epoch);

}  // namespace belfry::shard
