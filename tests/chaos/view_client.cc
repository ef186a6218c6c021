#include "chaos/view_client.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "chaos/town.h"

namespace belfry::chaos {
namespace {

constexpr double kFringeMm = 2000;  // An NPC leaves a view this far beyond its edge.
constexpr double kRoundingMm = 5;
constexpr double kFar = std::numeric_limits<double>::infinity();

// How far outside an area an NPC is. Inside, it is negative.
struct Beyond {
  const Npc& npc;

  double operator()(const Circle& circle) const {
    const Point& at = npc.last_position;
    return std::hypot(at.x - circle.center.x, at.y - circle.center.y) - circle.radius_mm;
  }
  double operator()(const Box& box) const {
    const Point& at = npc.last_position;
    return std::max({box.min.x - at.x, at.x - box.max.x, box.min.y - at.y, at.y - box.max.y});
  }
  double operator()(const NamedNpcs& named) const {
    return std::ranges::count(named.ids, npc.id) > 0 ? -kFar : kFar;
  }
  double operator()(Everything /*everything*/) const { return -kFar; }
};

std::string Doing(const Npc& npc) {
  return absl::StrCat(npc.id, " ", std::string(NameOf(npc.state)), " ",
                      std::string(NameOf(npc.mode)), " place=", npc.place, " to=", npc.to,
                      " order=", npc.driver_id, " seems ", npc.demeanour);
}

std::string Fact(const Npc& npc, const Point& at) {
  std::string fact = absl::StrCat(Doing(npc), " at ", at.x, ",", at.y);
  if (npc.walk.empty()) return absl::StrCat(fact, " facing ", npc.facing_deg);
  return absl::StrCat(fact, " arriving ", npc.walk.back().time.time_since_epoch().count());
}

std::string Fact(const Clock& clock) {
  return absl::StrCat("clock ", clock.time.time_since_epoch().count(), " generation ",
                      clock.generation, clock.paused ? " paused" : " running");
}

// A scene is not sent again for where its NPCs stand, so that is left out.
std::set<std::string> Facts(const Scene& scene) {
  std::set<std::string> facts;
  for (const auto& [npc, relationship_state, set_off] : scene.members) {
    facts.insert(absl::StrCat(Doing(npc), " turns=", relationship_state.turn_count,
                              " trust=", relationship_state.feelings.trust, " toward the guest ",
                              relationship_state.demeanour));
  }
  return facts;
}

template <typename AnyView>
void NoteStanding(const AnyView& view, Comparison& comparison) {
  if (!view.live()) comparison.shown.insert("that it is not live");
  if (view.moving()) comparison.shown.insert("that it is moving");
}

Comparison CompareView(const View& view, const Area& area, const ShardState& actual) {
  Comparison comparison{.shown = {Fact(view.clock())}, .due = {Fact(actual.clock)}};
  NoteStanding(view, comparison);
  for (const Npc& npc : view.npcs()) comparison.shown.insert(Fact(npc, npc.PositionAt(view.now())));
  for (const Npc& npc : actual.npcs) {
    const double beyond = std::visit(Beyond{npc}, area);
    if (beyond > kFringeMm + kRoundingMm) continue;
    (beyond < -kRoundingMm ? comparison.due : comparison.fringe)
        .insert(Fact(npc, npc.last_position));
  }
  return comparison;
}

}  // namespace

ViewClient::ViewClient(std::string name, const std::string& address, test::SeededRandom rng)
    : name_(std::move(name)), rng_(rng), client_(Client::Connect({.address = address})) {
  const auto watch = [&](const char* what, const Area& area) {
    area_watches_.push_back({name_ + "'s " + what, area, client_->Watch(area)});
  };
  watch("view of everything", Everything());
  watch("view by name", NamedNpcs{{kSmith, kCrier, Walker(0)}});
  watch("circle", Circle{{}, 30_m});
  watch("box", Box{{30_m, -5_m}, {70_m, 40_m}});
  watch("roaming circle", Circle{{}, 20_m});
  for (const char* what : {"scene", "roaming scene"}) {
    const Viewpoint viewpoint{.player_id = kGuest};
    scene_watches_.push_back({name_ + "'s " + what, viewpoint, client_->WatchScene(viewpoint)});
  }
}

void ViewClient::Act() {
  if (AreaWatch& area_watch = area_watches_.back(); rng_.OneIn(8)) {
    area_watch.area = Circle{Somewhere(), rng_.Between(10_m, 40_m)};
    area_watch.view->Move(area_watch.area);
  }
  if (SceneWatch& scene_watch = scene_watches_.back(); rng_.OneIn(8)) {
    scene_watch.viewpoint.position = Somewhere();
    scene_watch.view->Move(scene_watch.viewpoint.position);
  }
  Poll();
}

std::vector<Comparison> ViewClient::Compare(StateReader& state_reader) {
  const ShardState actual = state_reader.ReadShardState();
  Poll();
  std::vector<Comparison> comparisons;
  for (const auto& [name, area, view] : area_watches_) {
    comparisons.emplace_back(CompareView(*view, area, actual)).client = name;
  }
  for (const auto& [name, viewpoint, view] : scene_watches_) {
    comparisons.push_back({.client = name,
                           .shown = Facts(view->scene()),
                           .due = Facts(state_reader.ReadScene(viewpoint))});
    NoteStanding(*view, comparisons.back());
  }
  return comparisons;
}

void ViewClient::Poll() {
  for (const AreaWatch& area_watch : area_watches_) area_watch.view->Poll();
  for (const SceneWatch& scene_watch : scene_watches_) scene_watch.view->Poll();
}

// On the walkers' way round the town.
Point ViewClient::Somewhere() {
  const int along = rng_.Between(0, kTownWidthMm);
  const int side = rng_.OneIn(2) ? 0 : kTownWidthMm;
  return rng_.OneIn(2) ? Point{along, side} : Point{side, along};
}

}  // namespace belfry::chaos
