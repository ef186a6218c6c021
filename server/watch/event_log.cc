#include "watch/event_log.h"

#include "watch/describe.h"

namespace belfry::watch {
namespace {

v1::EventKind KindOf(sim::Cause cause) {
  switch (cause) {
    case sim::Cause::kSetOff:
      return v1::EVENT_KIND_SET_OFF;
    case sim::Cause::kArrived:
      return v1::EVENT_KIND_ARRIVED;
    case sim::Cause::kStayed:
      return v1::EVENT_KIND_STAYED;
    case sim::Cause::kCrossed:
      return v1::EVENT_KIND_CROSSED;
    case sim::Cause::kStopped:
      return v1::EVENT_KIND_STOPPED;
    case sim::Cause::kDriver:
      return v1::EVENT_KIND_DRIVER_CHANGED;
    case sim::Cause::kJump:
      return v1::EVENT_KIND_JUMPED;
    case sim::Cause::kSpawned:
      return v1::EVENT_KIND_SPAWNED;
    case sim::Cause::kRemoved:
      return v1::EVENT_KIND_REMOVED;
  }
  return v1::EVENT_KIND_UNSPECIFIED;
}

}  // namespace

void EventLog::Add(const sim::Transition& transition) {
  if (transition.cause == sim::Cause::kJump) return;
  Event& event = Append(KindOf(transition.cause), {});
  Portray(transition.npc, event);
  event.previous_state = transition.from;
  // It may cross a door in the same millisecond, which is the next event.
  if (transition.cause == sim::Cause::kSetOff) {
    event.position = simulation_.npc(transition.npc).at.point;
  }
}

void EventLog::Add(const sim::Talk& talk) {
  Event& event =
      Append(talk.end ? v1::EVENT_KIND_TALK_ENDED : v1::EVENT_KIND_TALK_BEGAN, talk.player);
  if (talk.end) event.talk_end = watch::Describe(*talk.end);
  Portray(talk.npc, event);
}

void EventLog::Add(v1::EventKind kind, std::string_view subject) { Append(kind, subject); }

void EventLog::AddJump(sim::GameTime to) { Append(v1::EVENT_KIND_JUMPED, {}).time = to; }

void EventLog::Describe(uint64_t revision, v1::Event& out) const {
  const Event& event = At(revision);
  out.mutable_cursor()->set_epoch(epoch_);
  out.mutable_cursor()->set_revision(revision);
  out.set_time_ms(content::ToMillis(event.time));
  out.set_kind(event.kind);
  if (event.npc_id.empty()) {
    out.set_subject(event.subject);
    return;
  }
  out.set_player_id(event.subject);
  out.set_talk_end(event.talk_end);
  v1::Event::Npc& npc = *out.mutable_npc();
  npc.set_id(event.npc_id);
  npc.set_previous_state(watch::Describe(event.previous_state));
  npc.set_state(watch::Describe(event.state));
  npc.set_driver(watch::Describe(event.driver));
  npc.set_driver_id(event.driver_id);
  npc.set_mode(watch::Describe(event.mode));
  npc.set_place(event.place);
  npc.set_to(event.to);
  watch::Describe(simulation_.world(), event.position, *npc.mutable_position());
}

// The oldest event's strings are written over, so a full log allocates nothing.
EventLog::Event& EventLog::Append(v1::EventKind kind, std::string_view subject) {
  if (ring_.size() < capacity_) ring_.emplace_back();
  Event& event = ring_[latest_++ % capacity_];
  event.time = simulation_.now();
  event.kind = kind;
  event.subject = subject;
  event.talk_end = v1::TALK_END_UNSPECIFIED;
  event.npc_id.clear();
  return event;
}

void EventLog::Portray(sim::NpcIndex index, Event& event) const {
  const sim::Npc& npc = simulation_.npc(index);
  const std::vector<content::Marker>& markers = simulation_.world().markers;
  event.npc_id = simulation_.roster().IdOf(index);
  event.driver_id = DriverIdOf(simulation_, index);
  event.place = markers[npc.place.marker].id;
  event.to = npc.has_walk() ? markers[npc.goal.marker].id : std::string_view();
  event.position = PositionAt(npc, simulation_.now());
  event.previous_state = event.state = npc.state;
  event.driver = npc.driver;
  event.mode = npc.act->mode;
}

}  // namespace belfry::watch
