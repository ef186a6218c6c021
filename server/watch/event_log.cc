#include "watch/event_log.h"

#include <algorithm>
#include <utility>

#include "codec/encode.h"
#include "sim/state/npc_set.h"

namespace belfry::watch {
namespace {

v1::EventKind KindFor(sim::Cause cause) {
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
    case sim::Cause::kStranded:
      return v1::EVENT_KIND_STRANDED;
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
  if (transition.cause == sim::Cause::kJump || (transition.hop && !records_hops_)) return;
  Event& event = AppendAbout(transition.npc, KindFor(transition.cause));
  event.previous_state = transition.from;
  event.hop = transition.hop;
  // One that sets off may cross a door in the same millisecond, which is the next event.
  event.position = transition.cause == sim::Cause::kSetOff
                       ? simulation_.ViewOf(transition.npc).origin().point
                       : simulation_.PositionOf(transition.npc);
  if (transition.cause == sim::Cause::kRemoved) {
    event.names = std::make_unique<Names>(NamesOf(latest_));
    removals_.emplace(event.npc, latest_);
  }
}

void EventLog::AddTalk(sim::NpcIndex npc, std::string_view player, std::optional<v1::TalkEnd> end) {
  Event& event =
      AppendAbout(npc, end ? v1::EVENT_KIND_TALK_ENDED : v1::EVENT_KIND_TALK_BEGAN, player);
  if (end) event.talk_end = static_cast<uint8_t>(*end);
  event.position = simulation_.PositionOf(npc);
}

void EventLog::Add(v1::EventKind kind, std::string_view subject) {
  Append(kind).names = std::make_unique<Names>(Names{std::string(subject)});
}

void EventLog::Add(v1::EventKind kind, sim::NpcIndex npc, v1::Relationship relationship) {
  Event& event = AppendAbout(npc, kind, relationship.player_id());
  event.position = simulation_.PositionOf(npc);
  relationship.mutable_last_turn()->clear_text();
  // Copied, since a cleared string keeps its buffer and so the player's words.
  event.names->relationship = std::make_shared<v1::Relationship>(relationship);
}

void EventLog::AddJump(base::GameTime to) {
  Event& event = Append(v1::EVENT_KIND_JUMPED);
  event.time = to;
  event.names = std::make_unique<Names>();
}

void EventLog::ResolveNames() {
  for (resolved_up_to_ = std::max(resolved_up_to_, forgotten()); resolved_up_to_ < latest_;
       ++resolved_up_to_) {
    Event& event = events_[resolved_up_to_ - forgotten()];
    if (event.names == nullptr) event.names = std::make_unique<Names>(NamesOf(resolved_up_to_ + 1));
  }
}

EventLog EventLog::SequelFor(const sim::Simulation& copy) const {
  EventLog sequel(copy, epoch_, capacity_);
  sequel.records_hops_ = records_hops_;
  if (kept_after_ != UINT64_MAX) sequel.kept_after_ = 0;
  return sequel;
}

void EventLog::Append(EventLog& sequel, absl::FunctionRef<bool(sim::NpcIndex)> is_void) {
  if (sequel.forgotten() > 0) {
    events_.clear();
    removals_.clear();
    latest_ += sequel.forgotten();
  }
  sim::NpcSet removed;
  for (Event& event : sequel.events_) {
    const bool is_left_out = is_void(event.npc) && !removed.contains(event.npc);
    const bool is_removal = event.kind == v1::EVENT_KIND_REMOVED;
    if (is_removal) removed.Add(event.npc);
    if (is_left_out) continue;
    if (is_removal) removals_.emplace(event.npc, latest_ + 1);
    Append(std::move(event));
  }
}

void EventLog::KeepAfter(uint64_t revision) {
  kept_after_ = revision;
  Trim();
}

std::vector<uint64_t> EventLog::About(const std::string& player) const {
  std::vector<uint64_t> revisions;
  for (uint64_t revision = forgotten() + 1; revision <= latest_; ++revision) {
    const Names* names = At(revision).names.get();
    if (names != nullptr && !names->npc_id.empty() && names->subject == player) {
      revisions.push_back(revision);
    }
  }
  return revisions;
}

size_t EventLog::Forget(const std::string& player) {
  const std::vector<uint64_t> revisions = About(player);
  for (const uint64_t revision : revisions) {
    Names& names = *At(revision).names;
    names.subject.clear();
    names.relationship.reset();
  }
  return revisions.size();
}

void EventLog::Encode(uint64_t revision, v1::Event& out) const {
  const Event& event = At(revision);
  Names names = NamesOf(revision);
  out.mutable_cursor()->set_epoch(epoch_);
  out.mutable_cursor()->set_revision(revision);
  out.set_time_ms(base::ToMillis(event.time));
  out.set_kind(event.kind);
  if (names.npc_id.empty()) {
    out.set_subject(std::move(names.subject));
    return;
  }
  out.set_player_id(std::move(names.subject));
  out.set_talk_end(static_cast<v1::TalkEnd>(event.talk_end));
  out.set_hop(event.hop);
  if (names.relationship != nullptr) *out.mutable_relationship() = *names.relationship;
  v1::Event::Npc& npc = *out.mutable_npc();
  npc.set_id(std::move(names.npc_id));
  npc.set_previous_state(codec::Encode(event.previous_state));
  npc.set_state(codec::Encode(event.state));
  npc.set_driver(codec::Encode(event.driver));
  npc.set_driver_id(std::move(names.driver_id));
  npc.set_mode(codec::Encode(event.mode));
  npc.set_place(std::move(names.place));
  npc.set_to(std::move(names.to));
  codec::Encode(simulation_.world(), event.position, *npc.mutable_position());
}

EventLog::Names EventLog::NamesOf(uint64_t revision) const {
  const Event& event = At(revision);
  if (event.names != nullptr) return *event.names;
  const std::vector<content::Marker>& markers = simulation_.world().markers;
  return {.npc_id = IdAt(revision),
          .place = markers[event.place].id,
          .to = event.to == nav::kNoMarker ? "" : markers[event.to].id};
}

// If the NPC has been removed since, the event of that has its id.
std::string EventLog::IdAt(uint64_t revision) const {
  const sim::NpcIndex npc = At(revision).npc;
  const auto removal = removals_.lower_bound({npc, revision});
  if (removal == removals_.end() || removal->first != npc) return simulation_.roster().IdOf(npc);
  return At(removal->second).names->npc_id;
}

EventLog::Event& EventLog::Append(Event event) {
  events_.push_back(std::move(event));
  ++latest_;
  Trim();
  return events_.back();
}

EventLog::Event& EventLog::Append(v1::EventKind kind) {
  return Append({.time = simulation_.now(), .kind = kind});
}

void EventLog::Trim() {
  for (; events_.size() > capacity_ && forgotten() < kept_after_; events_.pop_front()) {
    const Event& oldest = events_.front();
    if (oldest.kind == v1::EVENT_KIND_REMOVED) removals_.erase({oldest.npc, forgotten() + 1});
  }
}

// Fills in everything but the position.
EventLog::Event& EventLog::AppendAbout(sim::NpcIndex index, v1::EventKind kind,
                                       std::string_view player) {
  const sim::Npc& npc = simulation_.npc(index);
  Event& event = Append(kind);
  event.npc = index;
  event.place = npc.place.marker;
  if (npc.has_walk() || kind == v1::EVENT_KIND_STRANDED) event.to = npc.goal.marker;
  event.previous_state = event.state = npc.state;
  event.driver = npc.driver;
  event.mode = npc.act->mode;

  const std::string_view driver_id = codec::DriverIdOf(simulation_, index);
  if (player.empty() && driver_id.empty()) return event;
  Names names = NamesOf(latest_);
  names.subject = player;
  names.driver_id = driver_id;
  event.names = std::make_unique<Names>(std::move(names));
  return event;
}

}  // namespace belfry::watch
