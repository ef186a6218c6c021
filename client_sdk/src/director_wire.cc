#include "wire.h"

namespace belfry {
namespace {

template <typename Message>
Expiry ExpiryOf(const Message& message) {
  Expiry expiry;
  if (message.has_until_ms()) expiry = TimeFromWire(message.until_ms());
  if (message.has_duration_ms()) expiry = GameDuration(message.duration_ms());
  return expiry;
}

Event::Npc NpcOf(const v1::Event::Npc& npc) {
  return {.id = npc.id(),
          .previous_state = Known<State>(npc.previous_state()),
          .state = Known<State>(npc.state()),
          .driver = Known<Driver>(npc.driver()),
          .driver_id = npc.driver_id(),
          .mode = Known<Mode>(npc.mode()),
          .place = npc.place(),
          .to = npc.to(),
          .position = FromWire(npc.position())};
}

}  // namespace

Flag FromWire(const v1::Flag& flag) { return {flag.name(), flag.on()}; }

Condition FromWire(const v1::Condition& when) {
  return {ListFromWire(when.seasons()),
          ListFromWire(when.weekdays()),
          ListFromWire(when.days()),
          ListFromWire(when.flags()),
          ListFromWire(when.not_flags()),
          when.has_chance() ? std::optional(when.chance()) : std::nullopt};
}

Offset FromWire(const v1::Offset& offset) { return {offset.x_mm(), offset.y_mm(), offset.z_mm()}; }

Place FromWire(const v1::Place& place) {
  Place out{place.marker(), FromWire(place.offset()), place.radius_mm()};
  if (place.has_facing_deg()) out.facing_deg = place.facing_deg();
  if (place.has_wait_ms()) out.wait = GameDuration(place.wait_ms());
  return out;
}

Plan FromWire(const v1::Plan& plan) {
  const bool has_talk = plan.talk() != v1::TALK_POLICY_UNSPECIFIED;
  Plan out{.mode = Known<Mode>(plan.mode()),
           .places = ListFromWire(plan.places()),
           .wait = GameDuration(plan.wait_ms()),
           .talk = has_talk ? Known<TalkPolicy>(plan.talk()) : TalkPolicy::kHold,
           .animations = ListFromWire(plan.animations()),
           .topics = ListFromWire(plan.topics()),
           .animals = ListFromWire(plan.animals()),
           .with = ListFromWire(plan.with_npc_ids()),
           .when = FromWire(plan.when()),
           .data_json = plan.data_json(),
           .any_of = ListFromWire(plan.any_of()),
           .room = plan.room(),
           .leader_id = plan.leader_id(),
           .radius_mm = plan.radius_mm()};
  if (plan.has_longest_wait_ms()) out.longest_wait = GameDuration(plan.longest_wait_ms());
  if (plan.has_offset()) out.offset = FromWire(plan.offset());
  return out;
}

DirectionProblem FromWire(const v1::DirectionProblem& problem) {
  return {Known<ProblemKind>(problem.kind()), ListFromWire(problem.npc_ids()), problem.npc_count(),
          problem.reason(), problem.message()};
}

Order FromWire(const v1::Order& order) {
  Order out{.id = order.id(),
            .npc_ids = ListFromWire(order.npc_ids()),
            .plans = ListFromWire(order.plans()),
            .expiry = ExpiryOf(order),
            .priority = order.priority(),
            .hurry = order.hurry(),
            .problems = ListFromWire(order.problems())};
  if (order.has_start_ms()) out.start = TimeFromWire(order.start_ms());
  return out;
}

Raid FromWire(const v1::Raid& raid) {
  Raid out{.id = raid.id(),
           .area = FromWire(raid.area()),
           .expiry = ExpiryOf(raid),
           .problems = ListFromWire(raid.problems())};
  if (raid.has_rally()) out.rally = FromWire(raid.rally());
  return out;
}

ControlLease FromWire(const v1::Control& control) {
  return {control.token(), control.npc_id(), FromWire(control.position()),
          std::chrono::milliseconds(control.lease_left_ms()), control.allow_talks()};
}

Cursor FromWire(const v1::Cursor& cursor) { return {cursor.epoch(), cursor.revision()}; }

Event FromWire(const v1::Event& event) {
  return {.cursor = FromWire(event.cursor()),
          .time = TimeFromWire(event.time_ms()),
          .kind = Known<EventKind>(event.kind()),
          .npc = NpcOf(event.npc()),
          .player_id = event.player_id(),
          .talk_end = Known<TalkEnd>(event.talk_end()),
          .subject = event.subject(),
          .relationship = event.has_relationship() ? std::optional(FromWire(event.relationship()))
                                                   : std::nullopt,
          .hop = event.hop()};
}

v1::Flag ToWire(const Flag& flag) {
  v1::Flag out;
  out.set_name(flag.name);
  out.set_on(flag.on);
  return out;
}

v1::Condition ToWire(const Condition& when) {
  v1::Condition out;
  ListToWire(when.seasons, out.mutable_seasons());
  ListToWire(when.weekdays, out.mutable_weekdays());
  ListToWire(when.days, out.mutable_days());
  ListToWire(when.flags, out.mutable_flags());
  ListToWire(when.not_flags, out.mutable_not_flags());
  if (when.chance) out.set_chance(*when.chance);
  return out;
}

v1::Offset ToWire(const Offset& offset) {
  v1::Offset out;
  out.set_x_mm(offset.x);
  out.set_y_mm(offset.y);
  out.set_z_mm(offset.z);
  return out;
}

v1::Place ToWire(const Place& place) {
  v1::Place out;
  out.set_marker(place.marker);
  if (place.offset != Offset()) *out.mutable_offset() = ToWire(place.offset);
  out.set_radius_mm(place.radius_mm);
  if (place.facing_deg) out.set_facing_deg(*place.facing_deg);
  if (place.wait) out.set_wait_ms(place.wait->count());
  return out;
}

v1::Plan ToWire(const Plan& plan) {
  v1::Plan out;
  out.set_mode(static_cast<v1::Mode>(plan.mode));
  ListToWire(plan.places, out.mutable_places());
  out.set_wait_ms(plan.wait.count());
  out.set_talk(static_cast<v1::TalkPolicy>(plan.talk));
  ListToWire(plan.animations, out.mutable_animations());
  ListToWire(plan.topics, out.mutable_topics());
  ListToWire(plan.animals, out.mutable_animals());
  ListToWire(plan.with, out.mutable_with_npc_ids());
  if (plan.when != Condition()) *out.mutable_when() = ToWire(plan.when);
  out.set_data_json(plan.data_json);
  ListToWire(plan.any_of, out.mutable_any_of());
  if (plan.longest_wait) out.set_longest_wait_ms(plan.longest_wait->count());
  out.set_room(plan.room);
  out.set_leader_id(plan.leader_id);
  if (plan.offset) *out.mutable_offset() = ToWire(*plan.offset);
  out.set_radius_mm(plan.radius_mm);
  return out;
}

v1::Order ToWire(const Order& order) {
  v1::Order out;
  out.set_id(order.id);
  ListToWire(order.npc_ids, out.mutable_npc_ids());
  ListToWire(order.plans, out.mutable_plans());
  if (order.start) out.set_start_ms(ToWire(*order.start));
  SetExpiry(order.expiry, out);
  out.set_priority(order.priority);
  out.set_hurry(order.hurry);
  return out;
}

v1::Raid ToWire(const Raid& raid) {
  v1::Raid out;
  out.set_id(raid.id);
  *out.mutable_area() = ToWire(raid.area);
  if (raid.rally) *out.mutable_rally() = ToWire(*raid.rally);
  SetExpiry(raid.expiry, out);
  return out;
}

v1::Newcomer ToWire(const Newcomer& npc) {
  v1::Newcomer out;
  out.set_id(npc.id);
  out.set_name(npc.name);
  out.set_routine(npc.routine);
  for (const auto& [when, routine] : npc.variants) {
    v1::Newcomer::Variant& variant = *out.add_variants();
    *variant.mutable_when() = ToWire(when);
    variant.set_routine(routine);
  }
  out.set_home(npc.home);
  out.set_max_talkers(npc.max_talkers);
  if (npc.travel) out.set_travel_ms(npc.travel->count());
  if (npc.walk_mm_per_minute) out.set_walk_mm_per_minute(*npc.walk_mm_per_minute);
  if (npc.max_talk) out.set_max_talk_ms(npc.max_talk->count());
  out.set_data_json(npc.data_json);
  if (npc.relationship != Feelings()) *out.mutable_relationship() = ToWire(npc.relationship);
  return out;
}

v1::Cursor ToWire(const Cursor& cursor) {
  v1::Cursor out;
  out.set_epoch(cursor.epoch);
  out.set_revision(cursor.revision);
  return out;
}

v1::EventFilter ToWire(const EventFilter& filter) {
  v1::EventFilter out;
  for (const EventKind kind : filter.kinds) out.add_kinds(static_cast<v1::EventKind>(kind));
  ListToWire(filter.npc_ids, out.mutable_npc_ids());
  ListToWire(filter.markers, out.mutable_markers());
  out.set_hops(filter.hops);
  return out;
}

}  // namespace belfry
