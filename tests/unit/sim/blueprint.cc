#include "unit/sim/blueprint.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <set>

#include "unit/sim/bakery.h"

namespace belfry::sim {
namespace {

using absl::StrAppend;
using absl::StrCat;

std::string Sometimes(Dice& dice, int one_in, const std::string& fields) {
  return dice.OneIn(one_in) ? fields : "";
}

std::string When(Dice& dice) {
  return StrCat(R"("when": {)",
                dice.Pick({R"("flags": ["rain"])", R"("not_flags": ["rain"])",
                           R"("not_flags": ["fair"])", R"("weekdays": ["a", "c"])",
                           R"("days": [2])", R"("seasons": ["t:wet"], "not_flags": ["fair"])"}),
                "}, ");
}

std::string Pace(Dice& dice) {
  return dice.Pick({R"("travel_hours": 0, )", R"("travel_hours": 0.25, )",
                    R"("travel_hours": 0.25, )", R"("travel_hours": 0.01, )",
                    R"("travel_hours": 0.4173, )", R"("walk_mm_per_minute": 6000, )",
                    R"("walk_mm_per_minute": 4001, )", R"("walk_mm_per_minute": 23456, )"});
}

Point RandomPoint(Dice& dice, bool on_a_grid) {
  const int32_t step = on_a_grid ? Blueprint::kHalfWidthMm / 2 : 1;
  const int32_t steps = Blueprint::kHalfWidthMm / step;
  return {step * dice.Roll<int32_t>(-steps, steps), step * dice.Roll<int32_t>(-steps, steps),
          on_a_grid ? 0 : dice.Pick({0, 0, 4000})};
}

// Fields for a road that may be one-way, and may bend.
std::string Course(Dice& dice, bool on_a_grid) {
  std::vector<std::string> bends;
  for (int left = dice.Pick({0, 0, 1, 2}); left > 0; --left) {
    const Point bend = RandomPoint(dice, on_a_grid);
    bends.push_back(StrCat("[", bend.x, ", ", bend.y, "]"));
  }
  return StrCat(Sometimes(dice, 3, R"("one_way": true, )"), R"("via_mm": [)",
                absl::StrJoin(bends, ", "), "]");
}

}  // namespace

Blueprint::Blueprint(Dice& dice)
    : has_roads_(!dice.OneIn(3)),
      on_a_grid_(dice.OneIn(3)),
      tuning_(dice.Seed()),
      roads_(dice.Seed()) {
  for (size_t i = 0; i < sites_.size(); ++i) {
    sites_[i] = {i == 0 ? "home" : StrCat("m", i), dice.Seed(), dice.Seed()};
  }
  for (uint64_t& routine : routines_) routine = dice.Seed();
  for (uint64_t& person : people_) person = dice.Seed();
}

void Blueprint::Edit(Dice& dice) {
  const auto number = dice.Roll<size_t>(1, std::ssize(sites_) - 1);
  Site& site = sites_[number];
  switch (dice.Roll(0, 9)) {
    case 0:
      site.id = StrCat(dice.Pick({"a", "k", "z"}), number);
      break;
    case 1:
      sites_[dice.OneIn(4) ? 0 : number].position = dice.Seed();
      break;
    case 2:
      site.fittings = dice.Seed();
      break;
    case 3:
      site.present = !site.present;
      break;
    case 4:
      roads_ = dice.Seed();
      break;
    case 5:
      has_roads_ = !has_roads_;
      break;
    case 6:
      tuning_ = dice.Seed();
      break;
    case 7:
      routines_.at(dice.Roll(0, kRoutines - 1)) = dice.Seed();
      break;
    default:
      people_.at(dice.Roll(0, kPeople - 1)) = dice.Seed();
  }
}

std::vector<std::string> Blueprint::Documents() const {
  std::vector<std::string> documents = RoadDocuments();
  documents.push_back(WorldDocument());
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

std::string Blueprint::WorldDocument() const {
  Dice dice(tuning_);
  std::string fields = Pace(dice);
  StrAppend(&fields, R"("hurry_factor": )", dice.Pick({"1", "1.337", "2", "2", "7.919"}));
  StrAppend(&fields, R"(, "late_minutes": )", dice.Pick({0, 5, 5, 40}));
  return StrCat(R"({"kind": "world", "id": "t:town", "flags": ["fair", "rain"],
                    "seasons": ["t:dry", "t:wet"], "days_per_season": 2,
                    "weekdays": ["a", "b", "c"], )",
                fields, "}");
}

std::string Blueprint::MarkerDocument(size_t site) const {
  Dice position(sites_[site].position);
  Dice dice(sites_[site].fittings);
  std::string fields = site < kOutdoors ? "" : R"("space": "inn", )";
  fields += Sometimes(dice, 5, When(dice));
  fields += Sometimes(dice, 2, R"("animals": ["t:cat"], )");
  fields += dice.Pick({"", R"("seats": [{}])", R"("seats": [{"offset_mm": [900, 0]}])",
                       R"("seats": [{"offset_mm": [0, 700]}, {"offset_mm": [900, 0]}])"});
  return Marker(sites_[site].id, RandomPoint(position, on_a_grid_), fields);
}

// A ring with short cuts, and an inn behind one door or two.
std::vector<std::string> Blueprint::RoadDocuments() const {
  std::vector<std::string> roads;
  if (!has_roads_) return roads;
  Dice dice(roads_);
  const auto join = [&](size_t from, size_t to, const std::string& fields) {
    if (IdOf(from) != IdOf(to)) roads.push_back(Road(IdOf(from), IdOf(to), fields));
  };
  for (size_t i = 0; i < kOutdoors; ++i) join(i, (i + 1) % kOutdoors, Course(dice, on_a_grid_));
  if (dice.OneIn(2)) join(0, 3, Course(dice, on_a_grid_));
  if (dice.OneIn(2)) join(4, 1, Course(dice, on_a_grid_));

  constexpr size_t kHall = kOutdoors;
  constexpr size_t kCellar = kOutdoors + 1;
  if (!Has(kHall) && !Has(kCellar)) return roads;
  join(1, Has(kHall) ? kHall : kCellar, R"("door": true)");
  if (!Has(kHall) || !Has(kCellar)) return roads;
  join(kHall, kCellar, "");
  if (dice.OneIn(2)) join(kCellar, 4, R"("door": true, "one_way": true)");
  return roads;
}

std::string Blueprint::RoutineDocument(int routine) const {
  Dice dice(routines_.at(routine));
  const int step = dice.Pick({1, 15, 60});  // Long steps make things fall due together.
  std::set<int> minutes;
  for (int64_t left = dice.Roll(2, 9); left > 0; --left) {
    const int minute = 19 * 60 + step * dice.Roll<int>(0, 9 * 60 / step);
    minutes.insert(dice.OneIn(2) ? minute : minute % (24 * 60));
  }
  std::vector<std::string> entries = {EntryOf("08:00", {R"({"mode": "sleep"})"})};
  const auto add = [&](int minute, const std::string& fields) {
    std::vector<std::string> plans;
    for (int64_t left = dice.Roll(1, 3); left > 0; --left) plans.push_back(RandomPlan(dice));
    entries.push_back(
        EntryOf(absl::StrFormat("%02d:%02d", minute / 60, minute % 60), plans, fields));
  };
  for (const int minute : minutes) {
    if (!dice.OneIn(6)) add(minute, "");
    if (dice.OneIn(4)) add(minute, When(dice));
    if (dice.OneIn(6)) add(minute, R"("seasons": ["t:dry"])");
  }
  std::string fields = Sometimes(dice, 2, R"("defends": true, )");
  fields += Sometimes(dice, 2, R"("idle": ["yawn"], )");
  StrAppend(&fields, R"("shifts": [{"season": "t:wet", "minutes": )", dice.Pick({0, -90, 45}),
            "}]");
  return Routine(StrCat("t:r", routine), entries, fields);
}

std::string Blueprint::PersonDocument(int person) const {
  Dice dice(people_.at(person));
  const auto routine = [&] { return StrCat("t:r", dice.Roll(0, dice.Pick({1, kRoutines - 1}))); };
  std::string fields = Sometimes(dice, 3, Pace(dice));
  fields += Sometimes(dice, 2, R"("name": "Somebody", )");
  fields += Sometimes(dice, 2, StrCat(R"("home": ")", IdOf(dice.Roll(0, 7)), "\", "));
  if (dice.OneIn(3)) {
    fields += R"("variants": [{)" + When(dice);
    fields += R"("routine": ")" + routine() + "\"}]";
  }
  return Resident(StrCat("t:p", person), routine(), fields);
}

// It changes along with the first person. Even its latest member rests by the afternoon.
std::string Blueprint::CrowdDocument() const {
  Dice dice(people_.front());
  const std::string homes = Sometimes(dice, 2, R"("homes": ["home", ")" + IdOf(1) + "\"], ");
  return StrCat(R"({"kind": "crowd", "id": "t:folk", "routines": ["t:r0", "t:r2"], )", homes,
                R"("count": )", dice.Roll(0, 3), R"(, "spread_minutes": )", dice.Pick({0, 20, 300}),
                "}");
}

std::string Blueprint::RandomPlan(Dice& dice) const {
  const std::string mode = dice.Pick(
      {"home", "sleep", "work", "visit", "chat", "chat", "sit", "sit", "sit", "pet", "patrol"});
  std::string fields = Sometimes(dice, 5, When(dice));
  StrAppend(&fields, R"("talk": ")", dice.Pick({"hold", "hold", "serve", "serve", "none"}), "\", ");
  if (mode == "chat") {
    StrAppend(&fields, R"("with": ["t:p)", dice.Roll(0, 2), R"(", "t:guest1")");
    StrAppend(&fields, R"(, "t:p)", dice.Roll(3, kPeople - 1), "\"], ");
  }
  if (mode == "pet") fields += Sometimes(dice, 2, R"("animals": ["t:dog"], )");
  if (mode != "patrol") return PlanAt(mode, RandomPlace(dice), fields);

  std::vector<std::string> stops;
  for (int64_t left = dice.Roll(2, 4); left > 0; --left) stops.push_back(RandomPlace(dice));
  return StrCat(R"({"mode": "patrol", "places": [)", absl::StrJoin(stops, ", "), "], ", fields,
                R"("wait_minutes": )", dice.Pick({"0", "2.5", "15"}), "}");
}

std::string Blueprint::RandomPlace(Dice& dice) const {
  const auto site = dice.OneIn(3) ? dice.Pick<size_t>({1, kOutdoors}) : dice.Roll<size_t>(0, 7);
  return StrCat(R"({"marker": ")", IdOf(site), "\", ",
                dice.Pick({"", "", "", R"("offset_mm": [-1500, 700])", R"("facing_deg": 90)",
                           R"("offset_mm": [1500, 0], "radius_mm": 1000)"}),
                "}");
}

}  // namespace belfry::sim
