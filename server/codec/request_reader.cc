#include "codec/request_reader.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "base/sorted_set.h"
#include "base/spelling.h"
#include "base/utf8.h"
#include "codec/errors.h"
#include "content/model/limits.h"
#include "content/model/zones.h"

namespace belfry::codec {
namespace {

constexpr size_t kMaxTextBytes = 128;
constexpr size_t kMaxIdBytes = 256;
constexpr int32_t kMaxRadiusMm = 3 * base::kMaxCoordinate;

// The search runs on the shard's loop, so in a large world only the first names are tried.
template <typename Names>
std::string HintAmong(Names&& names, const std::string& wrong) {
  constexpr int kMostTried = 500;
  base::NearestName nearest(wrong);
  for (const std::string& name : std::forward<Names>(names) | std::views::take(kMostTried)) {
    nearest.Consider(name);
  }
  return nearest.Hint();
}

}  // namespace

template <typename Range>
uint32_t RequestReader::Known(const std::string& field, const std::string& name, const char* what,
                              std::optional<uint32_t> found, Range&& valid) {
  if (found || !ok()) return found.value_or(0);
  Require(!name.empty(), field, "is required");
  Require(false, field,
          absl::StrCat(base::Quoted(name), " is no ", what,
                       HintAmong(std::forward<Range>(valid), name)));
  return 0;
}

void RequestReader::Require(bool condition, const std::string& field, const std::string& problem) {
  if (ok() && !condition) status_ = InvalidField(field, problem);
}

int64_t RequestReader::Between(const std::string& field, int64_t value, int64_t least,
                               int64_t most) {
  if (value >= least && value <= most) return value;
  Require(false, field, absl::StrCat("must be from ", least, " to ", most));
  return least;
}

void RequestReader::Count(const std::string& field, size_t count, size_t least, size_t most) {
  if (count >= least && count <= most) return;
  Require(false, field, absl::StrCat("must have from ", least, " to ", most, " items"));
}

std::string RequestReader::Text(const std::string& field, const std::string& text) {
  Require(!text.empty(), field, "is required");
  return OptionalText(field, text);
}

std::string RequestReader::OptionalText(const std::string& field, const std::string& text) {
  status_.Update(CheckText(field, text));
  return text;
}

void RequestReader::AnyId(const std::string& field, const std::string& id) {
  if (id.size() > kMaxIdBytes) Require(false, field, "must be at most 256 bytes long");
}

std::string RequestReader::Name(const std::string& field, const std::string& text, Rule rule) {
  const std::string problem = rule(text);
  Require(problem.empty(), field, problem);
  return text;
}

std::vector<std::string> RequestReader::Names(const std::string& field, const Strings& texts,
                                              size_t most, Rule rule) {
  Count(field, texts.size(), 0, most);
  std::vector<std::string> names;
  for (int i = 0; ok() && i < texts.size(); ++i) {
    Require(std::ranges::count(names, texts[i]) == 0, Item(field, i), "is there twice");
    names.push_back(Name(Item(field, i), texts[i], rule));
  }
  return names;
}

std::string RequestReader::Data(const std::string& field, const std::string& json) {
  if (json.empty() || !ok()) return "";
  auto data = content::ToData(json);
  if (auto* text = std::get_if<std::string>(&data)) return std::move(*text);
  Require(false, field, std::get<content::DataProblem>(data).text);
  return "";
}

sim::NpcIndex RequestReader::Npc(const std::string& field, const std::string& id,
                                 const sim::Roster& roster) {
  Require(!id.empty(), field, "is required");
  AnyId(field, id);
  const std::optional<sim::NpcIndex> npc = roster.Find(id);
  if (const auto zone = content::ZoneOfRemoteNpc(world_, id); ok() && zone) {
    status_ = Refusal(v1::ERROR_REASON_UNKNOWN_NPC,
                      base::Quoted(id) + " is run by the shard of " + content::ZoneInWords(*zone),
                      {{"zone", *zone}});
  } else if (ok() && !npc) {
    const auto id_of = [&](sim::NpcIndex index) { return roster.IdOf(index); };
    status_ = Refusal(v1::ERROR_REASON_UNKNOWN_NPC,
                      "no NPC " + base::Quoted(id) +
                          HintAmong(roster.by_id() | std::views::transform(id_of), id));
  }
  return npc.value_or(0);
}

sim::NpcIndex RequestReader::Npc(const std::string& field, const std::string& id,
                                 const sim::Simulation& simulation) {
  if (const std::optional<base::GameTime> back = simulation.ReturnOf(id)) {
    Refuse(Refusal(v1::ERROR_REASON_UNKNOWN_NPC,
                   base::Quoted(id) + " is removed until " + base::FormatTime(*back),
                   {{"retry_at_ms", absl::StrCat(base::ToMillis(*back))}}));
  }
  return Npc(field, id, simulation.roster());
}

sim::MarkerIndex RequestReader::Marker(const std::string& field, const std::string& id) {
  const sim::MarkerIndex marker =
      Known(field, id, "marker", world_.FindMarker(id),
            world_.markers | std::views::transform(&content::Marker::id));
  RequireInZone(field, marker);
  return marker;
}

void RequestReader::RequireInZone(const std::string& field, sim::MarkerIndex index) {
  if (!ok() || world_.zone.empty() || world_.markers[index].zone == world_.zone) return;
  const content::Marker& marker = world_.markers[index];
  Require(false, field,
          absl::StrCat("leads to ", base::Quoted(marker.id), ", which is in ",
                       content::ZoneInWords(marker.zone), ", and this shard runs ",
                       base::Quoted(world_.zone)));
}

sim::RoutineIndex RequestReader::Routine(const std::string& field, const std::string& id) {
  return Known(field, id, "routine", world_.FindRoutine(id),
               world_.routines | std::views::transform(&content::Routine::id));
}

uint32_t RequestReader::Interaction(const std::string& field, const std::string& id) {
  return Known(field, id, "interaction", world_.FindInteraction(id),
               world_.interactions | std::views::transform(&content::Interaction::id));
}

sim::FlagIndex RequestReader::Flag(const std::string& field, const std::string& name) {
  return Known(field, name, "flag", world_.FindFlag(name), world_.flags);
}

base::SpaceIndex RequestReader::Space(const std::string& field, const std::string& name) {
  return OneOf(field + ".space", name, "space", world_.spaces);
}

uint32_t RequestReader::OneOf(const std::string& field, const std::string& name, const char* what,
                              const std::vector<std::string>& valid) {
  const auto found = std::ranges::find(valid, name);
  if (found != valid.end()) return found - valid.begin();
  return Known(field, name, what, std::nullopt, valid);
}

std::vector<std::string> RequestReader::NpcIds(const std::string& field, const Strings& ids) {
  Require(!ids.empty() && std::cmp_less_equal(ids.size(), kMaxListed), field,
          "must name from 1 to 10,000 NPCs");
  for (const std::string& id : ids) AnyId(field, id);
  if (!ok()) return {};
  return base::SortedSet(std::vector<std::string>(ids.begin(), ids.end()));
}

base::Point RequestReader::Point(const std::string& field, const v1::Point& point) {
  Space(field, point.space());
  return PointInAnySpace(field, point);
}

sim::Facing RequestReader::Facing(const std::string& field, int32_t degrees) {
  return static_cast<sim::Facing>((Between(field, degrees, -360, 360) + 360) % 360);
}

nav::Interest RequestReader::Area(const std::string& field, const v1::Area& area) {
  if (area.has_circle())
    return {Circle(field + ".circle", area.circle()), area.circle().center().space()};
  if (area.has_box()) return {Box(field + ".box", area.box()), area.box().min().space()};
  if (area.has_npcs()) return {nav::NamedNpcs{NpcIds(field + ".npcs.ids", area.npcs().ids())}};
  Require(area.has_everything(), field, "must be a circle, a box, npcs or everything");
  return {nav::Everything()};
}

content::Feelings RequestReader::Feelings(const std::string& field, const v1::Feelings& feelings,
                                          int32_t least, int32_t most) {
  const auto scale = [&](const char* name, int32_t value) {
    return static_cast<int32_t>(Between(field + name, value, least, most));
  };
  return {scale(".trust", feelings.trust()), scale(".fear", feelings.fear()),
          scale(".intimacy", feelings.intimacy())};
}

int64_t RequestReader::Millis(const std::string& field, int64_t ms) {
  const int64_t limit = base::kTimeLimit.count();
  Require(ms >= -limit && ms <= limit, field, "must be from -10^15 to 10^15");
  return ok() ? ms : 0;
}

base::GameDuration RequestReader::Hour(double hour) {
  Require(hour >= 0 && hour <= 24, "hour", "must be from 0 to 24");
  return base::FromHours(ok() ? hour : 0);
}

double RequestReader::Rate(double rate) {
  Require(rate >= base::kMinRate && rate <= base::kMaxRate, "rate",
          "must be from 0.001 to 86400 game seconds a real second");
  return rate;
}

// Any space is allowed, since a player may be in an interior that the content does not have.
base::Point RequestReader::PointInAnySpace(const std::string& field, const v1::Point& point) {
  for (const int64_t mm : {point.x_mm(), point.y_mm(), point.z_mm()}) {
    Require(std::abs(mm) <= base::kMaxCoordinate, field, "must be within 500 km of the origin");
  }
  if (!point.space().empty()) AnyId(field + ".space", point.space());
  return {point.x_mm(), point.y_mm(), point.z_mm(),
          world_.FindSpace(point.space()).value_or(nav::kNowhere)};
}

nav::Circle RequestReader::Circle(const std::string& field, const v1::Circle& circle) {
  Require(circle.radius_mm() >= 1 && circle.radius_mm() <= kMaxRadiusMm, field + ".radius_mm",
          "must be from 1 mm to 1,500 km");
  return {PointInAnySpace(field + ".center", circle.center()), circle.radius_mm()};
}

nav::Box RequestReader::Box(const std::string& field, const v1::Box& box) {
  const base::Point min = PointInAnySpace(field + ".min", box.min());
  const base::Point max = PointInAnySpace(field + ".max", box.max());
  Require(box.min().space() == box.max().space(), field, "must have both corners in one space");
  Require(min.x <= max.x && min.y <= max.y, field, "must not have its min beyond its max");
  return nav::BoxAround(min, max);
}

absl::Status CheckText(const std::string& field, const std::string& text) {
  if (text.size() > kMaxTextBytes) return InvalidField(field, "must be at most 128 bytes long");
  if (base::Printable(text) != text) return InvalidField(field, "must not hold control characters");
  return absl::OkStatus();
}

std::string Item(const std::string& field, int index) {
  return absl::StrCat(field, "[", index, "]");
}

}  // namespace belfry::codec
