#include "insight/forecast/forecast.h"

#include <algorithm>
#include <utility>

#include "codec/encode.h"

namespace belfry::insight {
namespace {

using FiveMinutes = std::chrono::duration<int64_t, std::ratio<300>>;

constexpr int64_t kWorkPerSlice = 2000;
constexpr int64_t kWorkPerStretch = 5;
constexpr int64_t kTimelinesPerWork = 100;
constexpr size_t kMostBytes = size_t{2} * 1024 * 1024;

}  // namespace

Forecast::Forecast(const sim::Simulation& whole, ForecastScope scope, ForecastQuery question)
    : question_(std::move(question)),
      scope_(std::move(scope)),
      simulation_(whole, scope_.npcs, scope_.assumed_free) {
  const sim::Roster& roster = whole.roster();
  for (const sim::NpcIndex original : question_.npcs) {
    const sim::NpcIndex index =
        std::ranges::lower_bound(scope_.npcs, original, roster.InOrderOfId()) - scope_.npcs.begin();
    Timeline& timeline = timelines_.emplace_back(
        Timeline{index, CertaintyTracker(simulation_, scope_, index, question_.jump)});
    const sim::Npc& npc = whole.npc(original);
    timeline.itinerary.set_npc_id(roster.IdOf(original));
    timeline.itinerary.set_name(roster[original].name());
    timeline.itinerary.set_held(npc.state == sim::State::kTalking ||
                                npc.driver == sim::Driver::kGame);
  }
  simulation_.set_listeners({
      .transition =
          [this](const sim::Transition& transition) {
            ++work_;
            Timeline* timeline = TimelineOf(transition.npc);
            if (timeline == nullptr || transition.cause == sim::Cause::kCrossed) return;
            timeline->tracker.Update();
            BeginStretch(*timeline);
          },
      // One that finds no seat may carry on as it was, with no transition.
      .notice =
          [this](sim::NpcIndex npc, sim::Notice notice) {
            Timeline* timeline = notice == sim::Notice::kDiverted ? TimelineOf(npc) : nullptr;
            if (timeline != nullptr && timeline->tracker.Update()) BeginStretch(*timeline);
          },
  });
  EndTalksAndControl();
  ApplyWhatIf(question_.what_if);
  if (question_.jump) simulation_.JumpTo(question_.from);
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
  if (!what_if.toggled.empty()) simulation_.ToggleFlags(what_if.toggled);
}

// Steps are aligned to five game minutes, so that when uncertainty ends does not depend on when the
// forecast was requested.
void Forecast::Step() {
  work_ += 1 + std::ssize(timelines_) / kTimelinesPerWork;
  const base::GameTime goal = recording_ ? question_.until : question_.from;
  const base::GameTime stop = std::chrono::floor<FiveMinutes>(simulation_.now()) + FiveMinutes(1);
  simulation_.RunTo(std::min(goal, stop));
  for (Timeline& timeline : timelines_) {
    if (stop <= goal && timeline.tracker.is_fading() && timeline.tracker.Update())
      BeginStretch(timeline);
  }
  if (recording_ || simulation_.now() < goal) return;
  recording_ = true;
  for (Timeline& timeline : timelines_) BeginStretch(timeline);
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
  const auto found = std::ranges::lower_bound(timelines_, npc, {}, &Timeline::npc);
  return found != timelines_.end() && found->npc == npc ? &*found : nullptr;
}

bool Forecast::MatchesQuestion(const sim::Npc& npc) const {
  if (!question_.marker) return true;
  const bool is_at_place = npc.at_goal() || (npc.stranded && !npc.off_spot && !npc.has_walk());
  if (!is_at_place || npc.place.marker != *question_.marker) return false;
  return !question_.next_meeting ||
         (npc.act->mode != sim::Mode::kSleep && npc.act->talk != sim::TalkPolicy::kNone);
}

// Ends the NPC's stretch, and begins one of what it does now.
void Forecast::BeginStretch(Timeline& timeline) {
  if (!recording_) return;
  if (timeline.tracker.certainty() == v1::CERTAINTY_SEAT_ASSUMED)
    assumed_seats_.insert(timeline.tracker.marker());
  EndStretch(timeline);
  const sim::Npc& npc = simulation_.npc(timeline.npc);
  if (!MatchesQuestion(npc)) return;
  const int64_t now = base::ToMillis(simulation_.now());
  auto& stretches = *timeline.itinerary.mutable_stretches();
  if (question_.next_meeting && !stretches.empty()) {
    timeline.open = stretches.rbegin()->end_ms() == now;  // It stays on, with another plan.
    return;
  }

  v1::Stretch& stretch = *stretches.Add();
  stretch.set_start_ms(now);
  v1::Activity& activity = *stretch.mutable_activity();
  codec::Encode(simulation_, timeline.npc, activity);
  activity.clear_partners();
  if (!npc.moving()) activity.set_facing_deg(npc.facing);
  stretch.set_certainty(timeline.tracker.certainty());
  if (stretch.certainty() != v1::CERTAINTY_SURE) {
    stretch.set_seat_marker(simulation_.world().markers[timeline.tracker.marker()].id);
  }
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

VisitorFilter::VisitorFilter(const sim::Simulation& simulation, sim::MarkerIndex marker)
    : simulation_(simulation), marker_(marker) {
  const bool is_rally = std::ranges::any_of(simulation.drivers().raids(), [&](const auto& raid) {
    return LeadThere(raid.second.defence);
  });
  const auto leads_there = [&](const content::Entry& entry) { return LeadThere(entry.plans); };
  for (const content::Routine& routine : simulation.world().routines) {
    routines_.push_back(routine.home == marker || (is_rally && routine.defends) ||
                        std::ranges::any_of(routine.entries, leads_there));
  }
}

bool VisitorFilter::MayInclude(sim::NpcIndex npc) const {
  const sim::Person& person = simulation_.roster()[npc];
  const sim::Npc& record = simulation_.npc(npc);
  bool may = person.home() == marker_ || record.goal.marker == marker_ ||
             (record.place.marker == marker_ && !record.at_goal());
  ForEachRoutineOf(person, [&](sim::RoutineIndex routine) { may = may || routines_[routine]; });
  return may || std::ranges::any_of(simulation_.drivers().OrdersOf(person),
                                    [&](const auto& order) { return LeadThere(order->plans); });
}

bool VisitorFilter::LeadThere(std::span<const sim::Plan> plans) const {
  return std::ranges::any_of(plans, [&](const sim::Plan& plan) {
    return std::ranges::count(plan.places, std::optional(marker_), &content::Place::marker) > 0;
  });
}

}  // namespace belfry::insight
