#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "bench/documents.h"
#include "bench/metrics.h"
#include "bench/routes/belfry_routes.h"
#include "bench/routes/detour_map.h"
#include "bench/routes/queries.h"
#include "bench/run.h"

namespace belfry::bench {
namespace {

constexpr int kRounds = 5;

// How much longer routes are than the best, as shares of it.
struct Excess {
  double mean = 0;
  double worst = 0;
};

Excess ExcessOf(const TimedRoutes& found, const std::vector<Query>& queries) {
  Excess excess;
  for (size_t i = 0; i < queries.size(); ++i) {
    const double share = LengthOf(found.routes[i]) / queries[i].best_mm - 1;
    Check(share > -1e-5, "a route is shorter than the best");
    excess.mean += std::max(share, 0.0) / static_cast<double>(queries.size());
    excess.worst = std::max(excess.worst, share);
  }
  return excess;
}

void MeasureQuerySet(Run& run, const QuerySet& set) {
  const std::string& name = set.grid.name;
  std::vector<std::pair<Tile, Tile>> walks;
  walks.reserve(set.queries.size());
  for (const Query& query : set.queries) walks.emplace_back(query.from, query.to);
  const std::filesystem::path folder = run.Folder("routes on " + name);
  Documents documents = {WorldDocument(24_m), WriteLevel(set.grid, 0, folder)};
  AddMarkers(walks, documents);
  Write(folder / "world.json", documents);

  const DetourMap detour(set.grid, 0);
  TimedRoutes ours = {.seconds = INFINITY};
  TimedRoutes theirs = ours;
  for (int round = 0; round < kRounds; ++round) {
    ours = std::ranges::min(ours, FindRoutesInWorld(folder, set.grid, walks), {},
                            &TimedRoutes::seconds);
    theirs = std::ranges::min(theirs, detour.FindRoutes(walks), {}, &TimedRoutes::seconds);
  }

  const Excess excess = ExcessOf(ours, set.queries);
  const Excess detours = ExcessOf(theirs, set.queries);
  const auto count = static_cast<double>(walks.size());
  Table& table = run.table();
  table.Add({.what = "length over the best on " + name + ", mean",
             .unit = Unit::kShare,
             .figure = excess.mean,
             .most = 0.01});
  table.Add(
      {.what = "the same, worst", .unit = Unit::kShare, .figure = excess.worst, .most = 0.05});
  table.Add({.what = "a route never asked for before on " + name,
             .figure = ours.seconds / count,
             .against = "Detour",
             .baseline = theirs.seconds / count,
             .most_times = 0.5});
  table.Note(absl::StrFormat(
      "None of the %d routes on %s crosses a wall. Detour's are %s over the best, and %s at worst.",
      walks.size(), name, Format(detours.mean, Unit::kShare), Format(detours.worst, Unit::kShare)));
}

}  // namespace

void MeasureRoutes(Run& run) {
  if (run.maps().empty()) {
    MeasureQuerySet(run, GenerateQuerySet(run.size().city_tiles));
    return;
  }
  for (const QuerySet& set : ReadQuerySets(run.maps())) MeasureQuerySet(run, set);
}

}  // namespace belfry::bench
