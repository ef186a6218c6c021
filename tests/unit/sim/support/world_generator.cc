#include "unit/sim/support/world_generator.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "unit/sim/support/bakery.h"

namespace belfry::sim {
namespace {

using absl::StrAppend;
using absl::StrCat;

std::string Sometimes(test::SeededRandom& rng, int one_in, const std::string& fields) {
  return rng.OneIn(one_in) ? fields : "";
}

std::string HourAndMinute(int minute) {
  return absl::StrFormat("%02d:%02d", minute / 60, minute % 60);
}

std::string Pace(test::SeededRandom& rng) {
  return rng.Pick({R"("travel_hours": 0, )", R"("travel_hours": 0.25, )",
                   R"("travel_hours": 0.25, )", R"("travel_hours": 0.01, )",
                   R"("travel_hours": 0.4173, )", R"("walk_mm_per_minute": 6000, )",
                   R"("walk_mm_per_minute": 4001, )", R"("walk_mm_per_minute": 23456, )"});
}

Point RandomPoint(test::SeededRandom& rng, bool on_a_grid) {
  const int32_t step = on_a_grid ? WorldGenerator::kHalfWidthMm / 2 : 1;
  const int32_t steps = WorldGenerator::kHalfWidthMm / step;
  return {step * rng.Uniform<int32_t>(-steps, steps), step * rng.Uniform<int32_t>(-steps, steps),
          on_a_grid ? 0 : rng.Pick({0, 0, 4000})};
}

// Fields for a road that may be one-way, and may bend.
std::string RandomRoadFields(test::SeededRandom& rng, bool on_a_grid) {
  std::vector<std::string> bends;
  for (int left = rng.Pick({0, 0, 1, 2}); left > 0; --left) {
    const Point bend = RandomPoint(rng, on_a_grid);
    bends.push_back(StrCat("[", bend.x, ", ", bend.y, "]"));
  }
  return StrCat(Sometimes(rng, 3, R"("one_way": true, )"), R"("via_mm": [)",
                absl::StrJoin(bends, ", "), "]");
}

}  // namespace

WorldGenerator::WorldGenerator(test::SeededRandom& rng, Terrain terrain, Life life)
    : terrain_(terrain),
      lively_(life == Life::kLively),
      has_roads_(!rng.OneIn(3) || terrain == Terrain::kClosingRoads),
      on_a_grid_(rng.OneIn(3)),
      tuning_(rng.Seed()),
      roads_(rng.Seed()) {
  for (size_t i = 0; i < sites_.size(); ++i) {
    sites_[i] = {i == 0 ? "home" : StrCat("m", i), rng.Seed(), rng.Seed()};
  }
  for (uint64_t& routine : routines_) routine = rng.Seed();
  for (uint64_t& person : people_) person = rng.Seed();
  if (terrain == Terrain::kLevel) level_.emplace(roads_);
}

void WorldGenerator::Edit(test::SeededRandom& rng) {
  const auto number = rng.Uniform<size_t>(1, std::ssize(sites_) - 1);
  Site& site = sites_[number];
  switch (rng.Uniform(0, 9)) {
    case 0:
      site.id = StrCat(rng.Pick({"a", "k", "z"}), number);
      break;
    case 1:
      sites_[rng.OneIn(4) ? 0 : number].position = rng.Seed();
      break;
    case 2:
      site.fittings = rng.Seed();
      break;
    case 3:
      site.present = !site.present;
      break;
    case 4:
      roads_ = rng.Seed();
      if (level_) level_.emplace(roads_);
      break;
    case 5:
      has_roads_ = !has_roads_;
      break;
    case 6:
      tuning_ = rng.Seed();
      break;
    case 7:
      routines_.at(rng.Uniform(0, kRoutines - 1)) = rng.Seed();
      break;
    default:
      people_.at(rng.Uniform(0, kPeople - 1)) = rng.Seed();
  }
}

std::shared_ptr<const World> WorldGenerator::Generate(const World* previous) const {
  std::vector<std::string> documents = Documents();
  if (!level_) return Load(documents, previous);
  documents.push_back(level_->LevelDocument());
  test::SeededRandom rng(roads_);
  for (size_t gate = 0; gate < level_->gates().size(); ++gate) {
    documents.push_back(level_->GateDocument(gate, When(rng)));
  }
  return Load(documents, previous, {{RandomLevel::kFile, level_->Map()}});
}

std::vector<std::string> WorldGenerator::Documents() const {
  std::vector<std::string> documents = RoadDocuments();
  documents.push_back(WorldDocument());
  if (lively_) std::ranges::copy(FlagDocuments(), std::back_inserter(documents));
  documents.push_back(Marker("island", {}, R"("space": "sea")"));
  for (size_t site = 0; site < sites_.size(); ++site) {
    if (Has(site)) documents.push_back(MarkerDocument(site));
  }
  for (int i = 0; i < kRoutines; ++i) documents.push_back(RoutineDocument(i));
  documents.push_back(CrowdDocument());
  for (int i = 0; i < kPeople; ++i) {
    if (people_.at(i) % 5 != 0) documents.push_back(PersonDocument(i));
  }
  return documents;
}

std::string WorldGenerator::WorldDocument() const {
  test::SeededRandom rng(tuning_);
  std::string fields = Pace(rng);
  StrAppend(&fields, R"("hurry_factor": )", rng.Pick({"1", "1.337", "2", "2", "7.919"}));
  StrAppend(&fields, R"(, "late_minutes": )", rng.Pick({0, 5, 5, 40}));
  if (lively_) StrAppend(&fields, R"(, "seed": )", rng.Uniform(0, 2));
  return StrCat(R"({"kind": "world", "id": "t:town", "flags": ["fair", "rain"],
                    "seasons": ["t:dry", "t:wet"], "days_per_season": 2,
                    "weekdays": ["a", "b", "c"], )",
                fields, "}");
}

std::vector<std::string> WorldGenerator::FlagDocuments() const {
  test::SeededRandom rng(~tuning_);
  const std::string hours = rng.Pick({R"("from": "20:30", "until": "23:15")",
                                      R"("from": "22:00", "until": "02:00", "chance": 0.7)",
                                      R"("from": "00:00", "until": "01:07")"});
  const std::string rain = StrCat(R"({"kind": "flag", "id": "rain", )", hours, "}");
  const std::string fair = R"({"kind": "flag", "id": "fair", "from": "21:00", "until": "23:15", )";
  return rng.Pick<std::vector<std::string>>({{},
                                             {rain},
                                             {rain, fair + R"("chance": 0.5})"},
                                             {fair + R"("when": {"not_flags": ["rain"]}})"}});
}

std::string WorldGenerator::When(test::SeededRandom& rng) const {
  if (lively_ && rng.OneIn(3)) return R"("when": {"chance": 0.6}, )";
  return StrCat(R"("when": {)",
                rng.Pick({R"("flags": ["rain"])", R"("not_flags": ["rain"])",
                          R"("not_flags": ["fair"])", R"("weekdays": ["a", "c"])", R"("days": [2])",
                          R"("seasons": ["t:wet"], "not_flags": ["fair"])"}),
                "}, ");
}

std::string WorldGenerator::MarkerDocument(size_t site) const {
  test::SeededRandom position(sites_[site].position);
  test::SeededRandom rng(sites_[site].fittings);
  std::string fields = site < kOutdoors ? "" : R"("space": "inn", )";
  fields += Sometimes(rng, 5, When(rng));
  fields += Sometimes(rng, 2, R"("animals": ["t:cat"], )");
  if (lively_ && rng.OneIn(2)) {
    fields += rng.Pick({R"("seats": [{"for": ["sleep", "work"]}, {"offset_mm": [900, 0]}])",
                        R"("queue": true, "seats": [{"for": ["sit", "visit", "work"]},
                            {"offset_mm": [0, 700], "for": ["sit", "visit", "work"]},
                            {"offset_mm": [900, 0], "for": ["sit", "visit", "work"]}])"});
  } else {
    fields += rng.Pick({"", R"("seats": [{}])", R"("seats": [{"offset_mm": [900, 0]}])",
                        R"("seats": [{"offset_mm": [0, 700]}, {"offset_mm": [900, 0]}])"});
  }
  const Point at = RandomPoint(position, on_a_grid_);
  return Marker(sites_[site].id, level_ && site < kOutdoors ? level_->GroundNear(at) : at, fields);
}

// A ring with short cuts unless there is a level, and an inn behind one door or two.
std::vector<std::string> WorldGenerator::RoadDocuments() const {
  std::vector<std::string> roads;
  if (!has_roads_) return roads;
  test::SeededRandom rng(roads_);
  const auto join = [&](size_t from, size_t to, const std::string& fields) {
    if (IdOf(from) == IdOf(to) || (level_ && from < kOutdoors && to < kOutdoors)) return;
    const bool closes = terrain_ != Terrain::kAlwaysOpen && rng.OneIn(3);
    roads.push_back(Road(IdOf(from), IdOf(to), (closes ? When(rng) : "") + fields));
  };
  for (size_t i = 0; i < kOutdoors; ++i)
    join(i, (i + 1) % kOutdoors, RandomRoadFields(rng, on_a_grid_));
  if (rng.OneIn(2)) join(0, 3, RandomRoadFields(rng, on_a_grid_));
  if (rng.OneIn(2)) join(4, 1, RandomRoadFields(rng, on_a_grid_));

  constexpr size_t kHall = kOutdoors;
  constexpr size_t kCellar = kOutdoors + 1;
  if (!Has(kHall) && !Has(kCellar)) return roads;
  join(1, Has(kHall) ? kHall : kCellar, R"("door": true)");
  if (!Has(kHall) || !Has(kCellar)) return roads;
  join(kHall, kCellar, "");
  if (rng.OneIn(2)) join(kCellar, 4, R"("door": true, "one_way": true)");
  return roads;
}

std::string WorldGenerator::RoutineDocument(int routine) const {
  test::SeededRandom rng(routines_.at(routine));
  const int step = rng.Pick({1, 15, 60});  // Long steps make things fall due together.
  std::set<int> minutes;
  for (int64_t left = rng.Uniform(2, 9); left > 0; --left) {
    const int minute = 19 * 60 + step * rng.Uniform<int>(0, 9 * 60 / step);
    minutes.insert(rng.OneIn(2) ? minute : minute % (24 * 60));
  }
  // Who gets a bed depends on the past, so in a lively world they rest on the floor.
  std::vector<std::string> entries = {
      EntryOf("08:00", {lively_ ? R"({"mode": "home"})" : R"({"mode": "sleep"})"})};
  const auto add = [&](int minute, const std::string& fields) {
    std::vector<std::string> plans;
    for (int64_t left = rng.Uniform(1, 3); left > 0; --left) {
      plans.push_back(RandomPlan(rng, routine));
    }
    entries.push_back(EntryOf(HourAndMinute(minute), plans, RandomTimes(rng, minute) + fields));
  };
  for (const int minute : minutes) {
    if (!rng.OneIn(6)) add(minute, "");
    if (rng.OneIn(4)) add(minute, When(rng));
    if (rng.OneIn(6)) add(minute, R"("seasons": ["t:dry"])");
  }
  if (lively_ && rng.OneIn(3)) {
    entries.push_back(EntryOf("18:01", {RandomPlan(rng, routine)},
                              R"("repeat": {"every_minutes": 95, "until": "23:00"})"));
  }
  std::string fields = Sometimes(rng, 2, R"("defends": true, )");
  fields += Sometimes(rng, 2, R"("idle": ["yawn"], )");
  StrAppend(&fields, R"("shifts": [{"season": "t:wet", "minutes": )", rng.Pick({0, -90, 45}), "}]");
  return Routine(StrCat("t:r", routine), entries, fields);
}

std::string WorldGenerator::RandomTimes(test::SeededRandom& rng, int minute) const {
  if (!lively_) return "";
  const std::string until = HourAndMinute(minute + rng.Pick({7, 15, 45}));
  const std::string fields = Sometimes(rng, 5, StrCat(R"("until": ")", until, "\", "));
  return fields + Sometimes(rng, 5, R"("vary_minutes": 12, )");
}

std::string WorldGenerator::PersonDocument(int person) const {
  test::SeededRandom rng(people_.at(person));
  const auto routine = [&] {
    if (!lively_) return StrCat("t:r", rng.Uniform(0, rng.Pick({1, kRoutines - 1})));
    const int last = person < kLeaders ? person : kRoutines - 1;
    return StrCat("t:r", rng.Uniform(rng.Pick({0, last}), last));
  };
  std::string fields = Sometimes(rng, 3, Pace(rng));
  fields += Sometimes(rng, 2, R"("name": "Somebody", )");
  fields += Sometimes(rng, 2, StrCat(R"("home": ")", IdOf(rng.Uniform(0, 7)), "\", "));
  if (rng.OneIn(3)) {
    fields += R"("variants": [{)" + When(rng);
    fields += R"("routine": ")" + routine() + "\"}]";
  }
  return Resident(StrCat("t:p", person), routine(), fields);
}

// It changes along with the first person. Even its latest member rests by the afternoon.
std::string WorldGenerator::CrowdDocument() const {
  test::SeededRandom rng(people_.front());
  const std::string homes = Sometimes(rng, 2, R"("homes": ["home", ")" + IdOf(1) + "\"], ");
  return StrCat(R"({"kind": "crowd", "id": "t:folk", "routines": ["t:r0", "t:r2"], )", homes,
                R"("count": )", rng.Uniform(0, 3), R"(, "spread_minutes": )",
                rng.Pick({0, 20, 300}), "}");
}

std::string WorldGenerator::RandomPlan(test::SeededRandom& rng, int routine) const {
  const std::string mode = rng.Pick(
      {"home", "sleep", "work", "visit", "chat", "chat", "sit", "sit", "sit", "pet", "patrol"});
  std::string fields = Sometimes(rng, 5, When(rng));
  const std::string talk =
      lively_ && rng.OneIn(12) ? "never" : rng.Pick({"hold", "hold", "serve", "serve", "none"});
  StrAppend(&fields, R"("talk": ")", talk, "\", ");
  if (lively_ && rng.OneIn(2)) return LivelyPlan(rng, routine, fields);
  if (mode == "chat") {
    StrAppend(&fields, R"("with": ["t:p)", rng.Uniform(0, 2), R"(", "t:guest1")");
    StrAppend(&fields, R"(, "t:p)", rng.Uniform(3, kPeople - 1), "\"], ");
  }
  if (mode == "pet") fields += Sometimes(rng, 2, R"("animals": ["t:dog"], )");
  if (mode != "patrol") return PlanAt(mode, RandomPlace(rng), fields);

  std::vector<std::string> stops;
  for (int64_t left = rng.Uniform(2, 4); left > 0; --left) stops.push_back(RandomPlace(rng));
  return StrCat(R"({"mode": "patrol", "places": [)", absl::StrJoin(stops, ", "), "], ", fields,
                R"("wait_minutes": )", rng.Pick({"0", "2.5", "15"}), "}");
}

// A routine follows only those with earlier routines. Guests and orders can still make a loop.
std::string WorldGenerator::LivelyPlan(test::SeededRandom& rng, int routine,
                                       const std::string& fields) const {
  const std::string& marker = IdOf(rng.Uniform<size_t>(0, 7));
  const int64_t kind = rng.Uniform(0, routine == 0 ? 4 : 8);
  if (kind == 0) return PlanAt("away", RandomPlace(rng), fields);
  if (kind == 1) {
    return StrCat(R"({"mode": ")", rng.Pick({"visit", "sit", "work"}), "\", ", fields,
                  R"("any_of": [")", marker, R"(", {"marker": ")", IdOf(1),
                  R"(", "offset_mm": [0, -800]}]})");
  }
  if (kind <= 3) {
    return PlanAt("wander", StrCat(R"({"marker": ")", marker, R"(", "radius_mm": 3000})"),
                  StrCat(fields, R"("wait_minutes": )", rng.Pick({"[1, 3]", "4", "[0, 9]"})));
  }
  if (kind == 4 && routine == 0) return PlanAt("visit", IdOf(1), fields);
  std::string leader = kind == 4 ? "t:guest1" : StrCat("t:p", rng.Uniform(0, routine - 1));
  if (routine == kRoutines - 1 && rng.OneIn(6)) leader = "t:folk";
  return StrCat(R"({"mode": "follow", "leader": ")", leader, "\", ", fields,
                rng.Pick({R"("offset_mm": [-1000, 0])", R"("offset_mm": [0, 900])",
                          R"("offset_mm": [1500, -1200])", R"("radius_mm": 800)"}),
                "}");
}

std::string WorldGenerator::RandomPlace(test::SeededRandom& rng) const {
  const auto site = rng.OneIn(3) ? rng.Pick<size_t>({1, kOutdoors}) : rng.Uniform<size_t>(0, 7);
  return StrCat(R"({"marker": ")", IdOf(site), "\", ",
                rng.Pick({"", "", "", R"("offset_mm": [-1500, 700])", R"("facing_deg": 90)",
                          R"("offset_mm": [1500, 0], "radius_mm": 1000)"}),
                "}");
}

}  // namespace belfry::sim
