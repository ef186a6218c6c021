#include "watch/describe.h"

namespace belfry::watch {
namespace {

v1::Mode Describe(content::Mode mode) {
  switch (mode) {
    case content::Mode::kHome:
      return v1::MODE_HOME;
    case content::Mode::kSleep:
      return v1::MODE_SLEEP;
    case content::Mode::kWork:
      return v1::MODE_WORK;
    case content::Mode::kVisit:
      return v1::MODE_VISIT;
    case content::Mode::kChat:
      return v1::MODE_CHAT;
    case content::Mode::kSit:
      return v1::MODE_SIT;
  }
  return v1::MODE_UNSPECIFIED;
}

v1::TalkPolicy Describe(sim::TalkPolicy policy) {
  switch (policy) {
    case sim::TalkPolicy::kHold:
      return v1::TALK_POLICY_HOLD;
    case sim::TalkPolicy::kNone:
      return v1::TALK_POLICY_NONE;
    case sim::TalkPolicy::kServe:
      return v1::TALK_POLICY_SERVE;
  }
  return v1::TALK_POLICY_UNSPECIFIED;
}

void DescribeWalk(const sim::World& world, const sim::Npc& npc, v1::Walk& out) {
  out.set_start_ms(content::ToMillis(npc.departed));
  watch::Describe(world, npc.at, *out.add_waypoints()->mutable_position());
  v1::Waypoint& arrival = *out.add_waypoints();
  watch::Describe(world, npc.goal.point, *arrival.mutable_position());
  arrival.set_offset_ms((npc.next_event - npc.departed).count());
}

}  // namespace

v1::NpcState Describe(sim::State state) {
  switch (state) {
    case sim::State::kAtPlace:
      return v1::NPC_STATE_AT_PLACE;
    case sim::State::kWalking:
      return v1::NPC_STATE_WALKING;
    case sim::State::kHurrying:
      return v1::NPC_STATE_HURRYING;
    case sim::State::kTalking:
      return v1::NPC_STATE_TALKING;
  }
  return v1::NPC_STATE_UNSPECIFIED;
}

void Describe(const sim::World& world, const sim::Point& point, v1::Point& out) {
  out.set_x_mm(point.x);
  out.set_y_mm(point.y);
  out.set_z_mm(point.z);
  if (point.space != 0) out.set_space(world.spaces[point.space]);
}

void Describe(const sim::Simulation& simulation, sim::NpcIndex index, v1::Activity& out) {
  const sim::World& world = simulation.world();
  const sim::Npc& npc = simulation.npc(index);
  out.set_state(Describe(npc.state));
  out.set_driver(v1::DRIVER_TIMETABLE);
  out.set_mode(Describe(npc.plan->mode));
  out.set_place(world.markers[npc.place.marker].id);
  if (npc.has_walk()) out.set_to(world.markers[npc.goal.marker].id);
  Describe(world, PositionAt(npc, simulation.now()), *out.mutable_position());
  out.set_facing_deg(FacingOf(npc, world));
  if (npc.moving()) DescribeWalk(world, npc, *out.mutable_walk());
  out.set_talk(Describe(TalkPolicyOf(npc)));
  if (!npc.plan->data.empty()) out.set_plan_data_json(npc.plan->data);
}

void Describe(const sim::Simulation& simulation, sim::NpcIndex index, v1::Npc& out) {
  const sim::World& world = simulation.world();
  out.set_id(world.npcs[index].id);
  out.set_name(world.npcs[index].name);
  out.set_data_json(world.TraitsOf(index).data);
  Describe(simulation, index, *out.mutable_activity());
}

}  // namespace belfry::watch
