#pragma once

#include <cstdint>
#include <string>

// The token of a talk or control lease starts with the shard's epoch, which grows at each start. So
// a token from before a restart can be told from an unknown one.
namespace belfry::engine {

std::string NewToken(int64_t epoch);
bool IsFromEarlierRun(const std::string& token, int64_t epoch);

}  // namespace belfry::engine
