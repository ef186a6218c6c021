#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "bench/run.h"
#include "bench/server.h"

namespace belfry::bench {

struct BulkChange {
  std::string what;
  int shown_by = 0;  // The field of WatchResponse that comes with the result. 0 if there is none.
  std::optional<double> most_times;
  std::function<void()> make;
};

// Adds the rows of a change that is made on a running clock, while all the players stroll and talk.
// One more player, with the profile of `mover`, moves all the time.
void MeasureChange(Run& run, Server& server, Players& players, const PlayerProfile& mover,
                   const BulkChange& change);

// `from` must be in it.
void EditFile(const std::filesystem::path& file, const char* from, const char* to);

}  // namespace belfry::bench
