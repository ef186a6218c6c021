#include "chaos/onlooker.h"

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
  for (const auto& [npc, bond, set_off] : scene.members) {
    facts.insert(absl::StrCat(Doing(npc), " turns=", bond.turn_count, " trust=",
                              bond.feelings.trust, " toward the guest ", bond.demeanour));
  }
  return facts;
}

template <typename AnyView>
void NoteStanding(const AnyView& view, Comparison& comparison) {
  if (!view.live()) comparison.shown.insert("that it is not live");
  if (view.moving()) comparison.shown.insert("that it is moving");
}

Comparison CompareView(const View& view, const Area& area, const Truth& truth) {
  Comparison comparison{.shown = {Fact(view.clock())}, .due = {Fact(truth.clock)}};
  NoteStanding(view, comparison);
  for (const Npc& npc : view.npcs()) comparison.shown.insert(Fact(npc, npc.PositionAt(view.now())));
  for (const Npc& npc : truth.npcs) {
    const double beyond = std::visit(Beyond{npc}, area);
    if (beyond > kFringeMm + kRoundingMm) continue;
    (beyond < -kRoundingMm ? comparison.due : comparison.fringe)
        .insert(Fact(npc, npc.last_position));
  }
  return comparison;
}

}  // namespace

Onlooker::Onlooker(std::string name, const std::string& address, test::Dice dice)
    : name_(std::move(name)), dice_(dice), client_(Client::Connect({.address = address})) {
  const auto watch = [&](const char* what, const Area& area) {
    windows_.push_back({name_ + "'s " + what, area, client_->Watch(area)});
  };
  watch("view of everything", Everything());
  watch("view by name", NamedNpcs{{kSmith, kCrier, Walker(0)}});
  watch("circle", Circle{{}, 30_m});
  watch("box", Box{{30_m, -5_m}, {70_m, 40_m}});
  watch("roaming circle", Circle{{}, 20_m});
  for (const char* what : {"scene", "roaming scene"}) {
    const Viewpoint viewpoint{.player_id = kGuest};
    outlooks_.push_back({name_ + "'s " + what, viewpoint, client_->WatchScene(viewpoint)});
  }
}

void Onlooker::Act() {
  if (Window& window = windows_.back(); dice_.OneIn(8)) {
    window.area = Circle{Somewhere(), dice_.Between(10_m, 40_m)};
    window.view->Move(window.area);
  }
  if (Outlook& outlook = outlooks_.back(); dice_.OneIn(8)) {
    outlook.viewpoint.position = Somewhere();
    outlook.view->Move(outlook.viewpoint.position);
  }
  Poll();
}

std::vector<Comparison> Onlooker::Compare(Inspector& inspector) {
  const Truth truth = inspector.ReadTruth();
  Poll();
  std::vector<Comparison> comparisons;
  for (const auto& [name, area, view] : windows_) {
    comparisons.emplace_back(CompareView(*view, area, truth)).client = name;
  }
  for (const auto& [name, viewpoint, view] : outlooks_) {
    comparisons.push_back({.client = name,
                           .shown = Facts(view->scene()),
                           .due = Facts(inspector.ReadScene(viewpoint))});
    NoteStanding(*view, comparisons.back());
  }
  return comparisons;
}

void Onlooker::Poll() {
  for (const Window& window : windows_) window.view->Poll();
  for (const Outlook& outlook : outlooks_) outlook.view->Poll();
}

// On the walkers' way round the town.
Point Onlooker::Somewhere() {
  const int along = dice_.Between(0, kTownWidthMm);
  const int side = dice_.OneIn(2) ? 0 : kTownWidthMm;
  return dice_.OneIn(2) ? Point{along, side} : Point{side, along};
}

}  // namespace belfry::chaos
