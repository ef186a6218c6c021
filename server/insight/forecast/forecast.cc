#include "insight/forecast/forecast.h"

#include <algorithm>
#include <utility>

#include "codec/encode.h"

namespace belfry::insight {
namespace {

using FiveMinutes = std::chrono::duration<int64_t, std::ratio<300>>;

constexpr int64_t kWorkPerSlice = 2000;
constexpr int64_t kWorkPerStretch = 5;
constexpr int64_t kTrackedNpcsPerWork = 100;
constexpr size_t kMostBytes = size_t{2} * 1024 * 1024;

}  // namespace

Forecast::Forecast(const sim::Simulation& whole, ScopeFinder& finder,
                   std::span<const KnownNpc> npcs, ForecastQuery question)
    : question_(std::move(question)),
      scope_(finder.ScopeFor(npcs)),
      simulation_(whole, scope_.npcs, scope_.assumed_free, scope_.returning),
      certainties_(simulation_, scope_, question_.jump) {
  timelines_.reserve(npcs.size());
  for (const KnownNpc& npc : npcs) AddTimeline(whole, npc);
  simulation_.set_listeners({
      .transition = [this](const sim::Transition& transition) { OnTransition(transition); },
      .notice = [this](sim::NpcIndex npc, sim::Notice notice) { OnNotice(npc, notice); },
  });
  EndTalksAndControl();
  ApplyWhatIf(question_.what_if);
  if (question_.jump) simulation_.JumpTo(question_.from);
  certainties_.UpdateOverTime();
}

bool Forecast::Advance() {
  for (const int64_t enough = work_ + kWorkPerSlice; work_ < enough;) {
    Step();
    EnforceSizeLimit();
    if (IsAnswered()) return false;
  }
  return true;
}

void Forecast::Finish(v1::ForecastResponse& out) {
  out.set_from_ms(base::ToMillis(question_.from));
  out.set_until_ms(base::ToMillis(question_.until));
  for (Timeline& timeline : timelines_) {
    auto& stretches = *timeline.itinerary.mutable_stretches();
    if (timeline.open) stretches.rbegin()->set_end_ms(out.until_ms());
    if (!stretches.empty()) *out.add_itineraries() = std::move(timeline.itinerary);
  }
  for (const sim::MarkerIndex marker : assumed_seats_)
    out.add_assumed_seats(simulation_.world().markers[marker].id);
}

void Forecast::AddTimeline(const sim::Simulation& whole, const KnownNpc& original) {
  Timeline& timeline = timelines_.emplace_back();
  timeline.itinerary.set_npc_id(original.id());
  timeline.itinerary.set_name(original.person->name());
  if (original.index) {
    const sim::Npc& npc = whole.npc(*original.index);
    timeline.itinerary.set_held(npc.state == sim::State::kTalking ||
                                npc.driver == sim::Driver::kGame);
  }
  const std::optional<KnownNpc> copy = FindKnownNpc(simulation_, timeline.itinerary.npc_id());
  if (!copy) return;
  certainties_.Track(*copy);
  timeline.npc = copy->index;
  if (copy->index) positions_[*copy->index] = timelines_.size() - 1;
}

void Forecast::OnTransition(const sim::Transition& transition) {
  ++work_;
  if (transition.cause == sim::Cause::kCrossed) return;
  if (transition.cause == sim::Cause::kSpawned) OnReturn(transition.npc);
  BeginStretches(certainties_.Update(transition.npc));
  const Timeline* timeline = TimelineOf(transition.npc);
  const bool stays_on = transition.hop && question_.marker && timeline != nullptr && timeline->open;
  if (!stays_on) BeginStretch(transition.npc);
}

// With no transition, one may be refused a seat and carry on as it was, or get a new place in a
// queue while it walks.
void Forecast::OnNotice(sim::NpcIndex npc, sim::Notice notice) {
  if (notice != sim::Notice::kDiverted) return;
  BeginStretches(certainties_.Update(npc));
  const Timeline* timeline = TimelineOf(npc);
  if (timeline == nullptr || !timeline->open) return;
  const v1::Activity& shown = timeline->itinerary.stretches().rbegin()->activity();
  const std::optional<sim::SeatIndex> seat = simulation_.seats().NumberOf(npc);
  if (shown.has_seat() && seat && *seat != shown.seat()) BeginStretch(npc);
}

void Forecast::OnReturn(sim::NpcIndex npc) {
  certainties_.OnReturn(npc);
  const std::string id = simulation_.roster().IdOf(npc);
  const auto id_of = [](const Timeline& timeline) { return timeline.itinerary.npc_id(); };
  const auto found = std::ranges::lower_bound(timelines_, id, {}, id_of);
  if (found == timelines_.end() || id_of(*found) != id) return;
  found->npc = npc;
  positions_[npc] = found - timelines_.begin();
}

void Forecast::EndTalksAndControl() {
  for (const sim::NpcIndex npc : simulation_.roster().by_id()) {
    if (simulation_.npc(npc).state == sim::State::kTalking) simulation_.EndTalk(npc);
    if (simulation_.npc(npc).driver == sim::Driver::kGame) simulation_.ReleaseControl(npc);
  }
}

void Forecast::ApplyWhatIf(const WhatIf& what_if) {
  if (what_if.timetable_only) {
    const sim::Drivers& drivers = simulation_.drivers();
    while (!drivers.orders().empty()) simulation_.Cancel(drivers.orders().begin()->first);
    while (!drivers.raids().empty()) simulation_.Cancel(drivers.raids().begin()->first);
  }
  if (!what_if.flags.empty()) simulation_.SetFlags(what_if.flags);
}

// Steps are aligned to five game minutes, so that when uncertainty ends does not depend on when the
// forecast was requested.
void Forecast::Step() {
  work_ += 1 + std::ssize(certainties_) / kTrackedNpcsPerWork;
  const base::GameTime goal = recording_ ? question_.until : question_.from;
  const base::GameTime stop = std::chrono::floor<FiveMinutes>(simulation_.now()) + FiveMinutes(1);
  simulation_.RunTo(std::min(goal, stop));
  if (stop <= goal) BeginStretches(certainties_.UpdateOverTime());
  if (recording_ || simulation_.now() < goal) return;
  recording_ = true;
  for (const Timeline& timeline : timelines_) {
    if (timeline.npc) BeginStretch(*timeline.npc);
  }
}

bool Forecast::IsAnswered() const {
  const auto has_met = [](const Timeline& timeline) {
    return !timeline.open && !timeline.itinerary.stretches().empty();
  };
  return timelines_.empty() || (recording_ && simulation_.now() == question_.until) ||
         (question_.next_meeting && std::ranges::all_of(timelines_, has_met));
}

// Defers NPCs to the next page, and shortens the time span only if one NPC alone is over the limit.
void Forecast::EnforceSizeLimit() {
  for (; bytes_ > kMostBytes && timelines_.size() > 1; timelines_.pop_back()) {
    bytes_ -= timelines_.back().bytes;
    first_dropped_ = timelines_.back().itinerary.npc_id();
  }
  if (bytes_ > kMostBytes) question_.until = simulation_.now();
}

Forecast::Timeline* Forecast::TimelineOf(sim::NpcIndex npc) {
  const auto found = positions_.find(npc);
  const bool has = found != positions_.end() && found->second < timelines_.size();
  return has ? &timelines_[found->second] : nullptr;
}

bool Forecast::MatchesQuestion(sim::NpcIndex index) const {
  if (!question_.marker) return true;
  const sim::Npc& npc = simulation_.npc(index);
  if (npc.place.marker != *question_.marker || !StaysAtItsPlace(index)) return false;
  const bool talks =
      npc.act->talk == sim::TalkPolicy::kHold || npc.act->talk == sim::TalkPolicy::kServe;
  return !question_.next_meeting || (npc.act->mode != sim::Mode::kSleep && talks);
}

// A hop is part of a stay, and so is moving up a queue.
bool Forecast::StaysAtItsPlace(sim::NpcIndex index) const {
  const sim::Npc& npc = simulation_.npc(index);
  if (npc.stranded) return !npc.off_spot && !npc.has_walk();
  if (!npc.has_walk()) return npc.at_goal() && !npc.away();
  const bool is_in_queue =
      simulation_.world().markers[npc.goal.marker].queue && simulation_.seats().SeatOf(index);
  return npc.goal.marker == npc.place.marker && (npc.hop || is_in_queue);
}

void Forecast::BeginStretches(std::span<const sim::NpcIndex> npcs) {
  for (const sim::NpcIndex npc : npcs) BeginStretch(npc);
}

// Ends the NPC's stretch, and begins one of what it does now.
void Forecast::BeginStretch(sim::NpcIndex index) {
  Timeline* found = TimelineOf(index);
  if (!recording_ || found == nullptr) return;
  Timeline& timeline = *found;
  const Doubt doubt = certainties_.DoubtOf(index);
  if (doubt.certainty == v1::CERTAINTY_SEAT_ASSUMED) assumed_seats_.insert(doubt.marker);
  EndStretch(timeline);
  if (!MatchesQuestion(index)) return;
  const sim::Npc& npc = simulation_.npc(index);
  const int64_t now = base::ToMillis(simulation_.now());
  auto& stretches = *timeline.itinerary.mutable_stretches();
  if (question_.next_meeting && !stretches.empty()) {
    timeline.open = stretches.rbegin()->end_ms() == now;  // It stays on, with another plan.
    return;
  }

  v1::Stretch& stretch = *stretches.Add();
  stretch.set_start_ms(now);
  v1::Activity& activity = *stretch.mutable_activity();
  codec::Encode(simulation_, index, activity);
  activity.clear_partners();
  if (!npc.moving()) activity.set_facing_deg(npc.facing);
  stretch.set_certainty(doubt.certainty);
  if (!doubt.is_sure()) stretch.set_seat_marker(simulation_.world().markers[doubt.marker].id);
  timeline.open = true;
  const size_t bytes = stretch.ByteSizeLong();
  timeline.bytes += bytes;
  bytes_ += bytes;
  work_ += kWorkPerStretch;
}

// A stretch of zero length is dropped.
void Forecast::EndStretch(Timeline& timeline) {
  if (!std::exchange(timeline.open, false)) return;
  auto& stretches = *timeline.itinerary.mutable_stretches();
  v1::Stretch& last = *stretches.rbegin();
  last.set_end_ms(base::ToMillis(simulation_.now()));
  if (last.start_ms() == last.end_ms()) stretches.RemoveLast();
}

}  // namespace belfry::insight
