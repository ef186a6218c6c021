#include "bench/worlds.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bench/documents.h"
#include "support/seeded_random.h"

namespace belfry::bench {
namespace {

using absl::StrCat;
using absl::StrFormat;

constexpr int kTownsPerRow = 25;
constexpr int kTownPitch = 2000_m;
constexpr int kCornersPerSide = 8;
constexpr int kCorners = kCornersPerSide * kCornersPerSide;
constexpr int kBlock = 70_m;
constexpr int kYards = 10;  // The last is under a roof.
constexpr int kSeats = 60;
constexpr int kSpreadMinutes = 60;
constexpr int kSquareSide = 60_m;

std::string CornerOf(int town, int corner) { return StrCat("t", town, "-c", corner); }
std::string YardOf(int town, int yard) { return StrCat("t", town, "-y", yard); }
std::string TavernOf(int town) { return StrCat("t", town, "-inn"); }
std::string CrowdId(int town) { return StrCat("bench:town", town); }
std::string RoutineId(int number) { return StrCat("bench:day", number); }

// Writes the routines of one town, whose plans name its yards.
class RoutineWriter {
 public:
  RoutineWriter(int town, int radius, bool has_tavern, std::string work_mode = "work")
      : rng_(town),
        town_(town),
        radius_(radius),
        has_tavern_(has_tavern),
        work_mode_(std::move(work_mode)) {}

  // Each rush is two walks, and between and after them come from one to seven more.
  std::string Routine(const std::string& id, int number) {
    const int morning = 6 * 60 + 40 + rng_.Uniform<int>(-3, 3);
    const int evening = 17 * 60 + rng_.Uniform<int>(-3, 3);
    std::map<int, std::string> plans;
    plans[morning] = Outdoors("visit");
    plans[morning + 25] = number % 50 == 7 ? Patrol() : Outdoors(work_mode_);
    plans[evening] = Outdoors("visit");
    plans[evening + 25] = R"({"mode": "home"})";
    plans[21 * 60 + rng_.Uniform<int>(0, 29)] = Outdoors("chat");
    plans[23 * 60 + rng_.Uniform<int>(0, 59)] = R"({"mode": "sleep", "talk": "none"})";
    const auto count = rng_.Uniform<size_t>(6, 12);
    if (number % 10 == 3 && has_tavern_ && plans.size() < count) plans[12 * 60 + 30] = Lunch();
    for (const int offset = rng_.Uniform<int>(0, 49); plans.size() < count;) {
      plans.emplace(9 * 60 + offset + 50 * rng_.Uniform<int>(0, 7), Errand());
    }
    const auto entry = [](std::string* out, const auto& each) {
      absl::StrAppendFormat(out, R"({"minute": %d, "plans": [%s]})", each.first, each.second);
    };
    return StrFormat(R"({"kind": "routine", "id": "%s", "entries": [%s]})", id,
                     absl::StrJoin(plans, ", ", entry));
  }

 private:
  std::string Place(int yard) const {
    return StrFormat(R"({"marker": "%s", "radius_mm": %d})", YardOf(town_, yard), radius_);
  }
  std::string AnyOpenYard() { return Place(rng_.Uniform<int>(0, kYards - 2)); }

  // Rain closes the yard, and sends it under the roof or home.
  std::string Outdoors(const std::string& mode) {
    const std::string first = StrFormat(R"({"mode": "%s", "place": %s})", mode, AnyOpenYard());
    if (rng_.OneIn(2)) return first + R"(, {"mode": "home"})";
    return StrFormat(R"(%s, {"mode": "%s", "place": %s})", first, mode, Place(kYards - 1));
  }

  std::string Errand() {
    if (rng_.OneIn(4)) {
      const std::string pet = StrFormat(R"({"mode": "pet", "place": %s}, )", AnyOpenYard());
      return pet + Outdoors("visit");
    }
    if (!rng_.OneIn(3)) return Outdoors(work_mode_);
    const std::string market = StrFormat(
        R"({"mode": "visit", "place": %s, "when": {"weekdays": ["sat"]}}, )", AnyOpenYard());
    return market + Outdoors("visit");
  }

  std::string Lunch() {
    return StrFormat(R"({"mode": "sit", "place": "%s"}, %s)", TavernOf(town_), Outdoors("visit"));
  }

  std::string Patrol() const {
    return StrFormat(R"({"mode": "patrol", "places": [%s, %s, %s], "wait_minutes": 30})", Place(0),
                     Place(1), Place(2));
  }

  test::SeededRandom rng_;
  int town_;
  int radius_;
  bool has_tavern_;
  std::string work_mode_;
};

std::string Yard(int town, int yard, const Point& at) {
  std::string more = yard < kYards - 1 ? R"(, "when": {"not_flags": ["rain"]})" : "";
  if (yard % 3 == 0) more += R"(, "animals": ["bench:hen"])";
  return MarkerDocument(YardOf(town, yard), at, more);
}

// Every corner has a house. A third of the streets bend, and a few are missing.
std::vector<Point> AddStreets(int town, test::SeededRandom& rng, Documents& documents) {
  const Point origin = GroundOfTown(town).min;
  const auto near = [&](int mm) { return mm + rng.Uniform<int>(-12_m, 12_m); };
  std::vector<Point> corners;
  const auto join = [&](int a, int b) {
    const Point bend{near((corners[a].x + corners[b].x) / 2),
                     near((corners[a].y + corners[b].y) / 2)};
    const std::string via = StrFormat(R"(, "via_mm": [[%d, %d]])", bend.x, bend.y);
    documents.push_back(
        RoadDocument(CornerOf(town, a), CornerOf(town, b), rng.OneIn(3) ? via : ""));
  };
  for (int corner = 0; corner < kCorners; ++corner) {
    const int column = corner % kCornersPerSide;
    const int row = corner / kCornersPerSide;
    corners.push_back({near(origin.x + column * kBlock), near(origin.y + row * kBlock)});
    documents.push_back(MarkerDocument(CornerOf(town, corner), corners.back()));
    if (column > 0) join(corner - 1, corner);
    if (row > 0 && (column == 0 || !rng.OneIn(6))) join(corner - kCornersPerSide, corner);
  }
  if (town % kTownsPerRow > 0) {
    documents.push_back(RoadDocument(CornerOf(town - 1, kCornersPerSide - 1), CornerOf(town, 0)));
  }
  if (town >= kTownsPerRow) {
    documents.push_back(
        RoadDocument(CornerOf(town - kTownsPerRow, kCorners - kCornersPerSide), CornerOf(town, 0)));
  }
  return corners;
}

void AddPlaces(int town, const std::vector<Point>& corners, test::SeededRandom& rng,
               Documents& documents) {
  for (int yard = 0; yard < kYards; ++yard) {
    const int corner = rng.Uniform<int>(0, kCorners - 1);
    const Point& gate = corners[corner];
    documents.push_back(Yard(town, yard, {gate.x + kBlock / 2, gate.y + kBlock / 2}));
    documents.push_back(RoadDocument(CornerOf(town, corner), YardOf(town, yard)));
  }
  Documents seats;
  for (int seat = 0; seat < kSeats; ++seat) {
    seats.push_back(StrFormat(R"({"offset_mm": [%d, %d]})", seat % 10 * 1_m, seat / 10 * 1_m));
  }
  documents.push_back(MarkerDocument(
      TavernOf(town), {},
      StrFormat(R"(, "space": "%s", "seats": [%s])", TavernOf(town), absl::StrJoin(seats, ", "))));
  documents.push_back(RoadDocument(CornerOf(town, rng.Uniform<int>(0, kCorners - 1)),
                                   TavernOf(town), R"(, "door": true)"));
}

void PutInZone(int zone, Documents& documents) {
  const std::string zoned = StrFormat(R"("kind": "marker", "zone": "z%d")", zone);
  for (std::string& each : documents) absl::StrReplaceAll({{R"("kind": "marker")", zoned}}, &each);
}

std::string Crowd(const std::string& id, int count, const Documents& routines,
                  const Documents& homes) {
  return StrFormat(R"({"kind": "crowd", "id": "%s", "name": "Townsperson", )"
                   R"("count": %d, "routines": ["%s"], "homes": ["%s"], "spread_minutes": %d})",
                   id, count, absl::StrJoin(routines, R"(", ")"), absl::StrJoin(homes, R"(", ")"),
                   kSpreadMinutes);
}

void AddWanderers(int town, int count, const Documents& homes, Documents& documents) {
  RoutineWriter writer(town, kYardRadius, /*has_tavern=*/true, "wander");
  Documents routines;
  for (const int number : {2 * town, 2 * town + 1}) {
    routines.push_back(StrCat("bench:wandering", number));
    documents.push_back(writer.Routine(routines.back(), number));
  }
  documents.push_back(Crowd(StrCat("bench:wanderers", town), count, routines, homes));
}

void AddFollowers(int town, int count, const Documents& homes, Documents& documents) {
  const std::string routine = StrCat("bench:following", town);
  documents.push_back(
      StrFormat(R"({"kind": "routine", "id": "%s", "entries": [{"at": "06:00", "plans": [)"
                R"({"mode": "follow", "leader": "%s", "offset_mm": [0, %d]}]}, )"
                R"({"at": "23:00", "plans": [{"mode": "sleep", "talk": "none"}]}]})",
                routine, CrowdId(town), kFollowerOffset));
  documents.push_back(Crowd(StrCat("bench:followers", town), count, {routine}, homes));
}

void AddPeople(int town, const Country& country, Documents& documents) {
  RoutineWriter writer(town, kYardRadius, /*has_tavern=*/true);
  Documents routines;
  for (const int number : {2 * town, 2 * town + 1}) {
    documents.push_back(writer.Routine(RoutineId(number), number));
    routines.push_back(RoutineId(number));
  }
  Documents homes(kCorners);
  for (int corner = 0; corner < kCorners; ++corner) homes[corner] = CornerOf(town, corner);
  const int wanderers = country.wanderers_per_town;
  const int followers = country.followers_per_town;
  if (wanderers > 0) AddWanderers(town, wanderers, homes, documents);
  if (followers > 0) AddFollowers(town, followers, homes, documents);
  const int others = country.npcs_per_town - wanderers - followers;
  if (!country.one_by_one) {
    documents.push_back(Crowd(CrowdId(town), others, routines, homes));
    return;
  }
  for (int i = 0; i < others; ++i) {
    documents.push_back(StrFormat(R"({"kind": "npc", "id": "bench:town%d_%d", )"
                                  R"("name": "Townsperson %d", "routine": "%s", "home": "%s"})",
                                  town, i + 1, i + 1, routines[i / kCorners % 2],
                                  homes[i % kCorners]));
  }
}

}  // namespace

void WriteCountry(const Country& country, const std::filesystem::path& folder) {
  Write(folder / "world.json", {WorldDocument(24_m)});
  for (int town = 0; town < country.towns; ++town) {
    test::SeededRandom rng(town);
    Documents documents;
    const std::vector<Point> corners = AddStreets(town, rng, documents);
    AddPlaces(town, corners, rng, documents);
    if (country.towns_per_zone > 0) PutInZone(town / country.towns_per_zone, documents);
    AddPeople(town, country, documents);
    Write(folder / StrCat("town", town, ".json"), documents);
  }
}

Box GroundOfTown(int town) {
  const Point origin{town % kTownsPerRow * kTownPitch, town / kTownsPerRow * kTownPitch};
  constexpr int kSide = (kCornersPerSide - 1) * kBlock;
  return {origin, {origin.x + kSide, origin.y + kSide}};
}

void WriteSquare(int npcs, const std::filesystem::path& folder) {
  test::SeededRandom rng(0);
  Documents documents = {WorldDocument(2_m)};
  Documents homes;
  for (int yard = 0; yard < kYards; ++yard) {
    const Point at{rng.Uniform<int>(0, kSquareSide), rng.Uniform<int>(0, kSquareSide)};
    documents.push_back(Yard(0, yard, at));
    homes.push_back(YardOf(0, yard));
  }
  RoutineWriter writer(0, 5_m, /*has_tavern=*/false);
  Documents routines;
  for (int number = 0; number < 50; ++number) {
    documents.push_back(writer.Routine(RoutineId(number), number));
    routines.push_back(RoutineId(number));
  }
  documents.push_back(Crowd(CrowdId(0), npcs, routines, homes));
  Write(folder / "world.json", documents);
}

Box GroundOfSquare() { return {{}, {kSquareSide, kSquareSide}}; }

}  // namespace belfry::bench
