#include <algorithm>

#include "sim/simulation.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kForesight = std::chrono::weeks(1);

}  // namespace

Facing Simulation::FacingOf(NpcIndex index) const {
  const Npc& npc = npcs_[index];
  if (npc.state == State::kTalking) return npc.talk_facing;
  if (npc.moving()) return SubjectOf(index).walk().HeadingAt(now_).value_or(npc.facing);
  const std::vector<Partner> partners = PartnersOf(index);
  if (partners.empty()) return npc.facing;
  return Heading(PositionOf(index), partners.front().at).value_or(npc.facing);
}

std::vector<Partner> Simulation::PartnersOf(NpcIndex index) const {
  return sim::PartnersOf(roster(), npcs_, index);
}

bool Simulation::AnyIsPartner(std::span<const std::string> npc_ids) const {
  const absl::flat_hash_set<std::string> of_orders = drivers_.Partners();
  return std::ranges::any_of(npc_ids, [&](const std::string& id) {
    return setting_.IsPartner(id) || of_orders.contains(id);
  });
}

Appointment Simulation::Foresee(NpcIndex index, GameTime time) const {
  return Decide(index, time, Reading::kDue).appointment;
}

bool Simulation::IsKept(NpcIndex index) const {
  const Npc& npc = npcs_[index];
  if (npc.driver == Driver::kGame) return false;
  return npc.has_walk() || npc.off_spot || Foresee(index, now_).stop.spot != npc.place;
}

std::optional<GameTime> Simulation::SetOffTime(NpcIndex index) const {
  if (npcs_[index].driver == Driver::kGame) return std::nullopt;
  if (IsKept(index)) return now_;
  return FirstDue(index, now_,
                  [&](const Appointment& due) { return due.stop.spot != npcs_[index].place; });
}

std::optional<GameTime> Simulation::EndOfSilence(NpcIndex index) const {
  // Right after a jump the next entry may be due already, but it is taken up only at the next
  // event.
  const Npc& npc = npcs_[index];
  return FirstDue(index, npc.next_event, [&](const Appointment& due) {
    return due.stop.spot != npc.place || due.plan->act->talk != TalkPolicy::kNone;
  });
}

// The first time, from `from` on, at which a `wanted` appointment is due or the driver changes.
std::optional<GameTime> Simulation::FirstDue(
    NpcIndex index, GameTime from, absl::FunctionRef<bool(const Appointment&)> wanted) const {
  GameTime change = drivers_.NextChange(SubjectOf(index));
  if (const Serial serial = drivers_.DutyOf(index).serial; drivers_.Has(serial)) {
    change = std::min(change, drivers_.EndOf(serial));
  }
  const GameTime horizon = now_ + kForesight;
  for (GameTime time = from; time < std::min(change, horizon);) {
    const Appointment due = Foresee(index, time);
    if (wanted(due)) return time;
    time = due.next_set_off;
  }
  if (change > horizon) return std::nullopt;
  return std::max(change, now_);
}

}  // namespace belfry::sim
