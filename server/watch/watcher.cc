#include "watch/watcher.h"

#include <algorithm>
#include <span>
#include <utility>

#include "watch/describe.h"

namespace belfry::watch {
namespace {

// An NPC in view leaves only this far beyond the edge, so that a player who shuffles about does not
// make it flicker.
constexpr int32_t kMarginMm = 2000;

// Positions are rounded, so a walker is looked at from a little before it crosses.
constexpr int32_t kRoundingMm = 3;

// The records of an area's NPCs lie far apart, so each is asked for a little before its turn.
void ForEachOf(const sim::Simulation& simulation, std::span<const sim::NpcIndex> npcs,
               absl::FunctionRef<void(sim::NpcIndex)> visit) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < npcs.size() + kAhead; ++i) {
    if (i < npcs.size()) Prefetch(simulation.npc(npcs[i]));
    if (i >= kAhead) visit(npcs[i - kAhead]);
  }
}

int ItemsIn(const v1::WatchResponse& message) {
  return message.entered_size() + message.changed_size() + message.left_size() +
         message.moved_size();
}

bool HasNews(const v1::WatchResponse& message) {
  return message.synced() || message.map_changed() || ItemsIn(message) > 0;
}

}  // namespace

Watcher::Watcher(std::string id, const sim::Simulation& simulation, const Census& census,
                 WatchOptions options)
    : id_(std::move(id)),
      simulation_(simulation),
      census_(census),
      positions_every_(options.positions_every),
      positions_at_(simulation.now()) {
  SetInterest(std::move(options.interest));
  for (const sim::NpcIndex npc : options.held) Queue(npc).held = true;
  ReviewArea();
}

void Watcher::Move(uint64_t sequence, Interest interest) {
  if (sequence <= area_sequence_) return;
  area_sequence_ = sequence;
  SetInterest(std::move(interest));
  // We will not hear what those outside the new area do, and another move may yet bring them back.
  ForEachOf(simulation_, InView(), [&](sim::NpcIndex npc) {
    if (!Examine(npc, true)) Queue(npc).change = true;
  });
  ReviewArea();
}

void Watcher::NoteReload() {
  if (!bounds_ || bounds_->space != kNowhere) return;
  const sim::SpaceIndex space = simulation_.world().FindSpace(interest_.space).value_or(kNowhere);
  if (auto* circle = std::get_if<sim::Circle>(&interest_.area)) circle->center.space = space;
  if (auto* box = std::get_if<sim::Box>(&interest_.area)) box->space = space;
  bounds_->space = space;
}

bool Watcher::NoteChange(sim::NpcIndex npc) {
  if (NoteChangeIfInView(npc)) return true;
  if (std::holds_alternative<sim::NamedNpcs>(interest_.area) && !named_.contains(npc)) return false;
  QueueCrossings();  // Or they would pile up while the client does not read.
  const size_t awaited = crossings_.size();
  if (!Examine(npc, false)) return crossings_.size() > awaited;
  Queue(npc);
  return true;
}

bool Watcher::NoteChangeIfInView(sim::NpcIndex npc) {
  if (!in_view_.contains(npc)) return false;
  Queue(npc).change = true;
  return true;
}

void Watcher::NoteChanges(const std::vector<bool>& changed) {
  for (const auto& [npc, edition] : in_view_) {
    if (changed[npc]) Queue(npc).change = true;
  }
  ForEachOf(simulation_, Candidates(), [&](sim::NpcIndex npc) {
    if (changed[npc]) NoteChange(npc);
  });
}

void Watcher::NoteSpawn(sim::NpcIndex npc) {
  if (std::holds_alternative<sim::NamedNpcs>(interest_.area) && Examine(npc, false)) {
    named_.insert(npc);
  }
}

Watcher::Due Watcher::NextDue() const {
  if (!queue_.empty() || until_synced_ || !clock_told_) return {};
  Due due{crossings_.empty() ? sim::kNever : crossings_.begin()->first,
          clock_told_->at + kHeartbeat};
  if (positions_every_) due.real = std::min(due.real, positions_due_);
  return due;
}

bool Watcher::Compose(const News& news, sim::RealTime now, v1::WatchResponse& message) {
  const bool jumped = clock_told_ && clock_told_->generation != news.clock.generation();
  if (!overflowed_ || jumped) {
    QueueCrossings();
    QueuePositions(now);
  }
  if (jumped) until_synced_ = queue_.size();
  message.set_jumped(jumped);
  size_t bytes = 0;
  while (!queue_.empty() && ItemsIn(message) < kMaxItemsPerMessage && bytes < kMaxBytesPerMessage) {
    const sim::NpcIndex npc = queue_.front();
    queue_.pop_front();
    bytes += Settle(npc, owed_.extract(npc).mapped(), message);
    if (until_synced_ && *until_synced_ > 0) --*until_synced_;
  }
  // A handle is in at most one list of a message.
  for (const sim::NpcIndex npc : std::exchange(successors_, {})) {
    Queue(npc);
    if (until_synced_) until_synced_ = queue_.size();
  }
  overflowed_ = !queue_.empty();
  if (until_synced_ == 0) {
    until_synced_.reset();
    message.set_synced(true);
    message.set_area_sequence(area_sequence_);
  }
  if (!clock_told_) message.set_watch_id(id_);
  message.set_map_changed(map_told_.value_or(news.map_revision) != news.map_revision);
  map_told_ = news.map_revision;
  return AddClock(news, now, message) || HasNews(message);
}

void Watcher::SetInterest(Interest interest) {
  interest_ = std::move(interest);
  bounds_ = sim::Bounds(interest_.area, kMarginMm);
  crossings_.clear();
  named_.clear();
  const auto* named = std::get_if<sim::NamedNpcs>(&interest_.area);
  if (named == nullptr) return;
  for (const std::string& id : named->sorted_ids) {
    if (const std::optional<sim::NpcIndex> npc = simulation_.roster().Find(id)) named_.insert(*npc);
  }
}

std::vector<sim::NpcIndex> Watcher::InView() const {
  std::vector<sim::NpcIndex> npcs;
  npcs.reserve(in_view_.size());
  for (const auto& [npc, edition] : in_view_) npcs.push_back(npc);
  return npcs;
}

// Those that may be in the area, now or before their next transition.
std::vector<sim::NpcIndex> Watcher::Candidates() const {
  if (std::holds_alternative<sim::Everything>(interest_.area)) return simulation_.roster().by_id();
  std::vector<sim::NpcIndex> npcs(named_.begin(), named_.end());
  std::ranges::sort(npcs);
  if (bounds_)
    census_.reach.ForEachOverlapping(*bounds_, [&](sim::NpcIndex npc) { npcs.push_back(npc); });
  return npcs;
}

void Watcher::ReviewArea() {
  ForEachOf(simulation_, Candidates(), [&](sim::NpcIndex npc) {
    if (!in_view_.contains(npc) && Examine(npc, false)) Queue(npc);
  });
  until_synced_ = queue_.size();
}

// Returns whether the NPC belongs in view, and notes when that may next change.
bool Watcher::Examine(sim::NpcIndex npc, bool in_view) {
  const sim::Subject subject = simulation_.SubjectOf(npc);
  if (!subject.npc.exists()) return false;
  const sim::Area& area = interest_.area;
  const int32_t margin = in_view ? kMarginMm : 0;
  if (!subject.npc.moving() || !bounds_) {
    return Includes(area, subject.person(), subject.footing().point, margin);
  }
  const sim::Walk walk = subject.walk();
  const bool belongs = Includes(area, subject.person(), walk.PositionAt(subject.now), margin);
  const sim::GameTime crossing = belongs
                                     ? walk.FirstTimeOut(area, subject.now, kMarginMm - kRoundingMm)
                                     : walk.FirstTimeIn(area, subject.now, kRoundingMm);
  if (crossing != sim::kNever) {
    crossings_.emplace(std::max(crossing, subject.now + sim::GameDuration(1)), npc);
  }
  return belongs;
}

// Queues the walkers that may have crossed the edge.
void Watcher::QueueCrossings() {
  const sim::GameTime time = simulation_.now();
  for (; !crossings_.empty() && crossings_.begin()->first <= time;
       crossings_.erase(crossings_.begin())) {
    Prefetch(simulation_.npc(crossings_.begin()->second));
    Queue(crossings_.begin()->second);
  }
}

void Watcher::QueuePositions(sim::RealTime now) {
  const sim::GameTime time = simulation_.now();
  if (!positions_every_ || now < positions_due_ || time == positions_at_) return;
  // From when they were due, so that the rate is kept although flushes come a little late.
  positions_due_ = std::max(positions_due_ + *positions_every_, now + *positions_every_ / 2);
  positions_at_ = time;
  ForEachOf(simulation_, InView(), [&](sim::NpcIndex npc) {
    if (simulation_.npc(npc).moving()) Queue(npc).position = true;
  });
}

Watcher::Owed& Watcher::Queue(sim::NpcIndex npc) {
  const auto [owed, is_new] = owed_.try_emplace(npc);
  if (is_new) queue_.push_back(npc);
  return owed->second;
}

// Adds whatever the client needs to know of the NPC, and returns its size if that can be large.
size_t Watcher::Settle(sim::NpcIndex npc, Owed owed, v1::WatchResponse& message) {
  const auto seen = in_view_.find(npc);
  const bool is_gone = seen != in_view_.end() && seen->second.life != census_.EditionOf(npc).life;
  const bool belongs = !is_gone && Examine(npc, owed.held || seen != in_view_.end());

  if (!belongs) {
    if (in_view_.erase(npc) > 0) message.add_left(npc);
    if (is_gone && simulation_.roster().Has(npc)) successors_.push_back(npc);
    return 0;
  }
  if (seen != in_view_.end()) return Update(npc, owed, seen->second, message);
  in_view_[npc] = census_.EditionOf(npc);
  v1::WatchResponse::Entered& entered = *message.add_entered();
  entered.set_handle(npc);
  Describe(simulation_, npc, *entered.mutable_npc());
  return entered.ByteSizeLong();
}

// The same for one that stays in view.
size_t Watcher::Update(sim::NpcIndex npc, Owed owed, Edition& told, v1::WatchResponse& message) {
  const bool new_profile =
      std::exchange(told, census_.EditionOf(npc)).profile != census_.EditionOf(npc).profile;
  if (new_profile || owed.change) {
    v1::WatchResponse::Changed& changed = *message.add_changed();
    changed.set_handle(npc);
    if (new_profile) {
      Describe(simulation_, npc, *changed.mutable_npc());
    } else {
      Describe(simulation_, npc, *changed.mutable_activity());
    }
    return changed.ByteSizeLong();
  }
  if (owed.position) {
    v1::WatchResponse::Moved& moved = *message.add_moved();
    moved.set_handle(npc);
    Describe(simulation_.world(), simulation_.PositionOf(npc), *moved.mutable_position());
  }
  return 0;
}

// A heartbeat that is soon due goes along with other news, which spares a message. Otherwise all
// that were told of one change to the clock would be sent theirs in one flush.
bool Watcher::AddClock(const News& news, sim::RealTime now, v1::WatchResponse& message) {
  const sim::RealDuration patience = HasNews(message) ? kHeartbeat / 2 : kHeartbeat;
  if (clock_told_ && clock_told_->revision == news.revision && now < clock_told_->at + patience &&
      message.moved().empty()) {
    return false;
  }
  *message.mutable_clock() = news.clock;
  clock_told_ = {news.revision, news.clock.generation(), now};
  return true;
}

}  // namespace belfry::watch
