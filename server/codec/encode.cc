#include "codec/encode.h"

#include <array>

#include "social/demeanour.h"

namespace belfry::codec {
namespace {

// `names` has the API's name for each value of an enum, in its order.
template <typename Name, size_t Count, typename Enum>
Name NameOf(const std::array<Name, Count>& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

void EncodeWalk(const sim::World& world, const sim::Walk& walk, v1::Walk& out) {
  base::Point from = walk.PointOf(0);
  base::GameTime begun = walk.TimeOf(0);
  out.set_start_ms(base::ToMillis(begun));
  Encode(world, from, *out.mutable_start());
  const auto most = static_cast<int>(walk.size());
  out.mutable_dx_mm()->Reserve(most);
  out.mutable_dy_mm()->Reserve(most);
  out.mutable_duration_ms()->Reserve(most);
  for (size_t i = 1; i < walk.size(); ++i) {
    const base::Point& to = walk.PointOf(i);
    const base::GameTime ended = walk.TimeOf(i);
    if (to == from && ended == begun) continue;
    const int leg = out.duration_ms_size();
    out.add_dx_mm(to.x - from.x);
    out.add_dy_mm(to.y - from.y);
    out.add_duration_ms((ended - begun).count());
    if (to.z != from.z) {
      out.mutable_dz_mm()->Resize(leg, 0);
      out.add_dz_mm(to.z - from.z);
    }
    if (to.space != from.space) {
      v1::Walk::Door& door = *out.add_doors();
      door.set_leg(leg);
      door.set_space(world.spaces[to.space]);
    }
    from = to;
    begun = ended;
  }
}

void EncodeHabits(const content::Routine& routine, v1::Habits& out) {
  Fill(out.mutable_idle(), routine.habits->idle);
  Fill(out.mutable_topics(), routine.habits->topics);
  out.set_defends(routine.habits->defends);
  if (!routine.habits->data.empty()) out.set_data_json(routine.habits->data);
}

}  // namespace

v1::NpcState Encode(sim::State state) {
  return NameOf(std::array{v1::NPC_STATE_AT_PLACE, v1::NPC_STATE_WALKING, v1::NPC_STATE_HURRYING,
                           v1::NPC_STATE_TALKING},
                state);
}

v1::Driver Encode(sim::Driver driver) {
  return NameOf(
      std::array{v1::DRIVER_TIMETABLE, v1::DRIVER_ORDER, v1::DRIVER_RAID, v1::DRIVER_GAME}, driver);
}

v1::Mode Encode(sim::Mode mode) {
  return NameOf(std::array{v1::MODE_HOME, v1::MODE_SLEEP, v1::MODE_WORK, v1::MODE_VISIT,
                           v1::MODE_CHAT, v1::MODE_SIT, v1::MODE_PET, v1::MODE_PATROL,
                           v1::MODE_WANDER, v1::MODE_FOLLOW, v1::MODE_AWAY, v1::MODE_DEFEND},
                mode);
}

v1::TalkPolicy Encode(sim::TalkPolicy policy) {
  return NameOf(std::array{v1::TALK_POLICY_HOLD, v1::TALK_POLICY_NONE, v1::TALK_POLICY_SERVE,
                           v1::TALK_POLICY_NEVER},
                policy);
}

void Encode(const sim::World& world, const base::Point& point, v1::Point& out) {
  out.set_x_mm(point.x);
  out.set_y_mm(point.y);
  out.set_z_mm(point.z);
  if (point.space != 0) out.set_space(world.spaces[point.space]);
}

void Encode(const content::Calendar& calendar, base::GameTime time, v1::Date& out) {
  const content::Date date = calendar.DateOf(time);
  out.set_season(calendar.seasons[date.season]);
  out.set_day(date.day);
  out.set_weekday(calendar.weekdays[date.weekday]);
}

void Encode(const sim::Simulation& simulation, sim::NpcIndex index, v1::Activity& out) {
  const sim::World& world = simulation.world();
  const sim::Npc& npc = simulation.npc(index);
  out.set_state(Encode(npc.state));
  out.set_driver(Encode(npc.driver));
  if (const std::string_view id = DriverIdOf(simulation, index); !id.empty()) {
    out.set_driver_id(std::string(id));
  }
  out.set_place(world.markers[npc.place.marker].id);
  if (npc.has_walk()) out.set_to(world.markers[npc.goal.marker].id);
  if (npc.stranded) out.set_cut_off_from(world.markers[npc.goal.marker].id);
  const base::Point position = simulation.PositionOf(index);
  Encode(world, position, *out.mutable_position());
  if (const content::Room* room = world.rooms.At(position)) out.set_room(room->id);
  out.set_demeanour(social::PublicDemeanour(world, simulation.roster()[index], npc));
  out.set_facing_deg(simulation.FacingOf(index));
  if (npc.moving()) EncodeWalk(world, simulation.ViewOf(index).walk(), *out.mutable_walk());
  out.set_talk(Encode(TalkPolicyOf(npc)));
  out.set_away(npc.away());
  if (const std::optional<base::GameTime> until = simulation.UntilOf(index))
    out.set_until_ms(base::ToMillis(*until));
  if (const std::optional<sim::NpcIndex> leader = simulation.LeaderOf(index))
    out.set_leader_id(simulation.roster().IdOf(*leader));

  const sim::Act& act = *npc.act;
  out.set_mode(Encode(act.mode));
  if (!act.data.empty()) out.set_plan_data_json(act.data);
  Fill(out.mutable_animations(), act.animations);
  Fill(out.mutable_topics(), act.topics);
  Fill(out.mutable_animals(), act.animals);
  for (const sim::Partner& partner : simulation.PartnersOf(index)) {
    out.add_partners(simulation.roster().IdOf(partner.npc));
  }
  // One whose walk was dropped during a talk still holds a seat that it is no longer bound for.
  const std::optional<sim::HeldSeat> seat = simulation.seats().SeatOf(index);
  if (seat && seat->marker == (npc.has_walk() ? npc.goal : npc.place).marker) {
    out.set_seat(seat->seat);
  }
}

void Encode(const sim::Simulation& simulation, sim::NpcIndex index, v1::Npc& out) {
  const sim::Roster& roster = simulation.roster();
  out.set_id(roster.IdOf(index));
  out.set_name(roster[index].name());
  if (const std::string& data = roster.TraitsOf(index).data; !data.empty()) out.set_data_json(data);
  Encode(simulation, index, *out.mutable_activity());
  EncodeHabits(simulation.world().routines[simulation.npc(index).routine], *out.mutable_habits());
}

std::string_view DriverIdOf(const sim::Simulation& simulation, sim::NpcIndex index) {
  if (simulation.npc(index).driver == sim::Driver::kTimetable) return {};
  const sim::Drivers& drivers = simulation.drivers();
  const sim::Serial serial = drivers.AssignmentOf(index).serial;
  return drivers.Has(serial) ? drivers.IdOf(serial) : std::string_view();
}

}  // namespace belfry::codec
