#include "bench/shapes.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <array>
#include <functional>

#include "bench/documents.h"
#include "support/seeded_random.h"

namespace belfry::bench {
namespace {

constexpr int kMarkersPerTown = 10;
constexpr int kMostNpcsPerFile = 200'000;
constexpr int kQuestsPerNpc = 8;
constexpr int kFriends = 4;
constexpr std::array kEntryHours = {7, 9, 12, 15, 18, 20};

// `count` items, with commas between.
std::string Repeated(int count, const std::function<std::string(int)>& item) {
  std::vector<std::string> items;
  items.reserve(count);
  for (int i = 0; i < count; ++i) items.push_back(item(i));
  return absl::StrJoin(items, ", ");
}

std::string InQuotes(const std::string& text) { return '"' + text + '"'; }

std::string WorldWithFlags(bool has_rain, int numbered) {
  const std::string flags = Repeated(numbered, [](int i) { return InQuotes(NumberedFlag(i)); });
  return absl::StrFormat(R"({"kind": "world", "id": "load:world", "start": "d1 05:00", )"
                         R"("walk_mm_per_minute": 24000, "flags": [%s%s]})",
                         has_rain ? R"("rain", )" : "", flags);
}

// Two rows of five, 40 m apart, joined at one end.
void AddSmallTown(int town, Documents& documents) {
  const Point origin{town % 200 * 1000_m, town / 200 * 1000_m};
  for (int i = 0; i < kMarkersPerTown; ++i) {
    documents.push_back(MarkerDocument(SmallTownMarker(town, i),
                                       {origin.x + i % 5 * 40_m, origin.y + i / 5 * 40_m}));
    if (i == 0) continue;
    documents.push_back(
        RoadDocument(SmallTownMarker(town, i == 5 ? 0 : i - 1), SmallTownMarker(town, i)));
  }
}

std::string DayWithPlans(int number, int minute, const std::function<std::string(int)>& plans_at) {
  const std::string entries = Repeated(kEntryHours.size(), [&](int i) {
    return absl::StrFormat(R"({"minute": %d, "plans": [%s]})", kEntryHours.at(i) * 60 + minute,
                           plans_at(kEntryHours.at(i)));
  });
  return absl::StrFormat(R"({"kind": "routine", "id": "load:r%d", "entries": [%s, )"
                         R"({"at": "22:00", "plans": [{"mode": "home"}]}]})",
                         number, entries);
}

void AddCrowdOfTown(int town, Documents& documents) {
  documents.push_back(DayWithPlans(town, 0, [&](int hour) {
    return absl::StrFormat(R"({"mode": "work", "place": {"marker": "%s", "radius_mm": 8000}, )"
                           R"("when": {"not_flags": ["rain"]}})",
                           SmallTownMarker(town, 3 + hour % 7));
  }));
  documents.push_back(absl::StrFormat(
      R"({"kind": "crowd", "id": "load:c%d", "count": %d, "routines": ["load:r%d"], )"
      R"("homes": [%s], "spread_minutes": 120})",
      town, kNpcsPerSmallTown, town,
      Repeated(3, [&](int i) { return InQuotes(SmallTownMarker(town, i)); })));
}

void AddIndividual(Shape shape, int number, int npcs, test::SeededRandom& rng,
                   Documents& documents) {
  const int town = shape == Shape::kQuests ? 0 : number / kNpcsPerSmallTown;
  const auto nearby = [&] { return SmallTownMarker(town, rng.Between(0, kMarkersPerTown - 1)); };
  const auto neighbour = [&](int /*which*/) {
    const int first = town * kNpcsPerSmallTown;
    return InQuotes(NumberedNpc(rng.Between(first, std::min(npcs, first + kNpcsPerSmallTown) - 1)));
  };
  documents.push_back(DayWithPlans(number, number % 50, [&](int /*hour*/) {
    if (shape == Shape::kQuests) return R"({"mode": "work", "place": ")" + nearby() + R"("})";
    std::string work =
        R"({"mode": "work", "place": {"marker": ")" + nearby() + R"(", "radius_mm": 5000}})";
    if (shape == Shape::kOwn) return work;
    const std::string friends = Repeated(kFriends, neighbour);
    return absl::StrFormat(R"({"mode": "chat", "place": "%s", "with": [%s]}, %s)", nearby(),
                           friends, work);
  }));
  const std::string variants = Repeated(shape == Shape::kQuests ? kQuestsPerNpc : 0, [&](int i) {
    return absl::StrFormat(R"({"when": {"flags": ["%s"]}, "routine": "load:r%d"})",
                           NumberedFlag(number * kQuestsPerNpc + i), rng.Between(0, npcs - 1));
  });
  documents.push_back(absl::StrFormat(
      R"({"kind": "npc", "id": "%s", "routine": "load:r%d", "home": "%s"%s})", NumberedNpc(number),
      number, nearby(), variants.empty() ? "" : R"(, "variants": [)" + variants + "]"));
}

}  // namespace

std::string NameOf(Shape shape) {
  return std::array{"towns", "own", "partners", "quests"}.at(static_cast<size_t>(shape));
}

std::string NumberedFlag(int number) { return absl::StrCat("q", number); }
std::string NumberedNpc(int number) { return absl::StrCat("load:n", number); }
std::string SmallTownMarker(int town, int number) { return absl::StrCat("t", town, "-", number); }

void WriteShape(Shape shape, int npcs, const std::filesystem::path& folder) {
  const bool is_towns = shape == Shape::kTowns;
  const int quests = shape == Shape::kQuests ? npcs * kQuestsPerNpc : 0;
  Documents documents = {WorldWithFlags(is_towns, is_towns ? kUnnamedFlags : quests)};
  const int towns = quests > 0 ? 1 : (npcs + kNpcsPerSmallTown - 1) / kNpcsPerSmallTown;
  for (int town = 0; town < towns; ++town) {
    AddSmallTown(town, documents);
    if (is_towns) AddCrowdOfTown(town, documents);
  }
  test::SeededRandom rng(1);
  for (int number = 0; !is_towns && number < npcs; ++number) {
    if (number > 0 && number % kMostNpcsPerFile == 0) {
      Write(folder / absl::StrCat("part", number, ".json"), std::exchange(documents, {}));
    }
    AddIndividual(shape, number, npcs, rng, documents);
  }
  Write(folder / "world.json", documents);
}

}  // namespace belfry::bench
