#include "bench/expected_views.h"

#include <tuple>
#include <utility>

#include "wire.h"

namespace belfry::bench {
namespace {

constexpr int32_t kLeavingMarginMm = 2_m;

auto FactsOf(const Npc& npc) {
  return std::tie(npc.name, npc.state, npc.driver, npc.place, npc.to, npc.talk, npc.mode, npc.seat);
}

// A compact stream has only a part of a walk.
bool HasWalkOf(const Npc& real, const Npc& told, bool is_compact) {
  if (!is_compact || told.walk.empty()) return told.walk == real.walk;
  return !std::ranges::search(real.walk, told.walk).empty();
}

}  // namespace

bool IsWithin(const Circle& circle, int32_t margin, const Point& point) {
  const int64_t x = point.x - circle.center.x;
  const int64_t y = point.y - circle.center.y;
  const int64_t radius = circle.radius_mm + margin;
  return x * x + y * y <= radius * radius && point.space == circle.center.space;
}

ExpectedViews::ExpectedViews(GameTime now, std::vector<const PlayerView*> player_views)
    : now_(now), views_(std::move(player_views)), near_(views_.size()) {}

void ExpectedViews::Add(const v1::Npc& npc) {
  const Point position = FromWire(npc.activity().position());
  const Npc* kept = nullptr;
  for (size_t i = 0; i < views_.size(); ++i) {
    if (!IsWithin(views_[i]->area, kLeavingMarginMm, position)) continue;
    if (kept == nullptr) kept = &(npcs_[npc.id()] = FromWire(npc));
    near_[i].push_back(kept);
  }
}

std::string ExpectedViews::FirstMismatch() const {
  if (npcs_.empty()) return "no sampled player is near any NPC, so nothing is checked";
  for (size_t i = 0; i < views_.size(); ++i) {
    if (std::string fault = MismatchOf(*views_[i], near_[i]); !fault.empty()) return fault;
  }
  return "";
}

std::string ExpectedViews::MismatchOf(const PlayerView& player_view,
                                      const std::vector<const Npc*>& near) const {
  std::map<std::string_view, const Npc*> seen;
  for (const auto& [handle, npc] : player_view.npcs) seen[npc.id] = &npc;
  for (const Npc* real : near) {
    const auto told = seen.extract(real->id);
    if (told.empty()) {
      if (IsWithin(player_view.area, 0, real->last_position)) return real->id + " is missing";
    } else if (FactsOf(*told.mapped()) != FactsOf(*real) ||
               !HasWalkOf(*real, *told.mapped(), player_view.profile.compact)) {
      return real->id + " is doing something else";
    } else if (told.mapped()->PositionAt(now_) != real->last_position) {
      return real->id + " is somewhere else";
    }
  }
  return seen.empty() ? "" : std::string(seen.begin()->first) + " should have left";
}

}  // namespace belfry::bench
