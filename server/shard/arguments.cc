#include "shard/arguments.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "content/spelling.h"
#include "content/utf8.h"
#include "shard/errors.h"
#include "watch/describe.h"

namespace belfry::shard {
namespace {

constexpr size_t kMaxTextBytes = 128;
constexpr int kMaxNamedNpcs = 10'000;
constexpr int32_t kMaxRadiusMm = 3 * content::kMaxCoordinate;
constexpr std::string_view kPageTokenPrefix = "from/";

std::vector<sim::NpcIndex> KnownNpcs(const sim::World& world,
                                     const google::protobuf::RepeatedPtrField<std::string>& ids) {
  std::vector<sim::NpcIndex> npcs;
  for (const std::string& id : ids) {
    if (const std::optional<sim::NpcIndex> npc = world.FindNpc(id)) npcs.push_back(*npc);
  }
  return npcs;
}

// The search runs on the shard's loop, so in a large world only the first names are tried.
template <typename Record>
std::string HintAmong(const std::vector<Record>& records, const std::string& wrong) {
  constexpr size_t kMostTried = 500;
  content::NearestName nearest(wrong);
  for (size_t i = 0; i < std::min(records.size(), kMostTried); ++i) nearest.Consider(records[i].id);
  return nearest.Hint();
}

}  // namespace

void Arguments::Require(bool condition, const std::string& field, const std::string& problem) {
  if (ok() && !condition) status_ = InvalidField(field, problem);
}

std::string Arguments::Text(const std::string& field, const std::string& text) {
  Require(!text.empty(), field, "is required");
  return OptionalText(field, text);
}

std::string Arguments::OptionalText(const std::string& field, const std::string& text) {
  Require(text.size() <= kMaxTextBytes, field, "must be at most 128 bytes long");
  if (ok()) Require(content::Printable(text) == text, field, "must not hold control characters");
  return text;
}

sim::NpcIndex Arguments::Npc(const std::string& field, const std::string& id) {
  Require(!id.empty(), field, "is required");
  const std::optional<sim::NpcIndex> npc = world_.FindNpc(id);
  if (ok() && !npc) {
    status_ = Refusal(v1::ERROR_REASON_UNKNOWN_NPC,
                      "no NPC " + content::Quoted(id) + HintAmong(world_.npcs, id));
  }
  return npc.value_or(0);
}

sim::MarkerIndex Arguments::Marker(const std::string& field, const std::string& id) {
  const std::optional<sim::MarkerIndex> marker = world_.FindMarker(id);
  if (!marker) {
    Require(false, field, content::Quoted(id) + " is no marker" + HintAmong(world_.markers, id));
  }
  return marker.value_or(0);
}

sim::Point Arguments::Point(const std::string& field, const v1::Point& point) {
  if (!world_.FindSpace(point.space())) {
    Require(false, field + ".space", content::Quoted(point.space()) + " is no space");
  }
  return PointInAnySpace(field, point);
}

// A player may well look around an interior that no NPC ever enters.
sim::Point Arguments::PointInAnySpace(const std::string& field, const v1::Point& point) {
  for (const int64_t mm : {point.x_mm(), point.y_mm(), point.z_mm()}) {
    Require(std::abs(mm) <= content::kMaxCoordinate, field, "must be within 500 km of the origin");
  }
  const auto empty_space = static_cast<sim::SpaceIndex>(world_.spaces.size());
  return {point.x_mm(), point.y_mm(), point.z_mm(),
          world_.FindSpace(point.space()).value_or(empty_space)};
}

watch::Area Arguments::Area(const v1::Area& area) {
  if (area.has_circle()) return Circle(area.circle());
  if (area.has_box()) return Box(area.box());
  if (area.has_npcs()) return NamedNpcs(area.npcs());
  Require(area.has_everything(), "area", "must be a circle, a box, npcs or everything");
  return watch::Everything();
}

watch::WatchOptions Arguments::Watch(const v1::WatchRequest& request) {
  watch::WatchOptions options{.area = Area(request.area())};
  const double hz = request.positions_hz();
  Require(hz == 0 || (hz >= 0.1 && hz <= 20), "positions_hz", "must be 0, or from 0.1 to 20");
  Require(request.held_npc_ids_size() <= kMaxNamedNpcs, "held_npc_ids", "must be at most 10,000");
  if (!ok()) return options;
  if (hz > 0) {
    options.positions_every = duration_cast<sim::RealDuration>(std::chrono::seconds(1) / hz);
  }
  options.held = KnownNpcs(world_, request.held_npc_ids());
  return options;
}

int64_t Arguments::Millis(const std::string& field, int64_t ms) {
  const int64_t limit = content::kTimeLimit.count();
  Require(ms >= -limit && ms <= limit, field, "must be from -10^15 to 10^15");
  return ok() ? ms : 0;
}

sim::GameDuration Arguments::Hour(double hour) {
  Require(hour >= 0 && hour <= 24, "hour", "must be from 0 to 24");
  return content::FromHours(ok() ? hour : 0);
}

double Arguments::Rate(double rate) {
  Require(rate >= content::kMinRate && rate <= content::kMaxRate, "rate",
          "must be from 0.001 to 86400 game seconds a real second");
  return rate;
}

int Arguments::PageSize(int32_t size) {
  Require(size >= 0, "page_size", "must not be negative");
  return size > 0 ? std::min(size, watch::kMaxItemsPerMessage) : watch::kMaxItemsPerMessage;
}

std::string Arguments::PageStart(const std::string& token) {
  if (token.starts_with(kPageTokenPrefix)) return token.substr(kPageTokenPrefix.size());
  Require(token.empty(), "page_token", "must be the next_page_token of an earlier reply");
  return "";
}

watch::Circle Arguments::Circle(const v1::Circle& circle) {
  Require(circle.radius_mm() >= 1 && circle.radius_mm() <= kMaxRadiusMm, "area.circle.radius_mm",
          "must be from 1 mm to 1,500 km");
  return {PointInAnySpace("area.circle.center", circle.center()), circle.radius_mm()};
}

sim::Box Arguments::Box(const v1::Box& box) {
  const sim::Point min = PointInAnySpace("area.box.min", box.min());
  const sim::Point max = PointInAnySpace("area.box.max", box.max());
  Require(box.min().space() == box.max().space(), "area.box",
          "must have both corners in one space");
  Require(min.x <= max.x && min.y <= max.y, "area.box", "must not have its min beyond its max");
  return sim::BoxAround(min, max);
}

watch::NamedNpcs Arguments::NamedNpcs(const v1::Area::Npcs& npcs) {
  Require(npcs.ids_size() >= 1 && npcs.ids_size() <= kMaxNamedNpcs, "area.npcs.ids",
          "must name from 1 to 10,000 NPCs");
  watch::NamedNpcs named;
  if (ok()) named.sorted = KnownNpcs(world_, npcs.ids());
  std::ranges::sort(named.sorted);
  return named;
}

std::string PageToken(const std::string& start) { return std::string(kPageTokenPrefix) + start; }

}  // namespace belfry::shard
