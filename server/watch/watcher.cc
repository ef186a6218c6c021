#include "watch/watcher.h"

#include <algorithm>
#include <utility>

#include "watch/describe.h"

namespace belfry::watch {
namespace {

// An NPC in view leaves only this far beyond the edge, so that a player who shuffles about does not
// make it flicker.
constexpr int32_t kMarginMm = 2000;

int ItemsIn(const v1::WatchResponse& message) {
  return message.entered_size() + message.changed_size() + message.left_size() +
         message.moved_size();
}

}  // namespace

Watcher::Watcher(std::string id, const sim::Simulation& simulation, const Census& census,
                 WatchOptions options)
    : id_(std::move(id)),
      simulation_(simulation),
      census_(census),
      interest_(std::move(options.interest)),
      positions_every_(options.positions_every),
      positions_at_(simulation.now()) {
  for (const sim::NpcIndex npc : options.held) Queue(npc).held = true;
  QueueArea();
}

std::optional<sim::Box> Watcher::Bounds() const { return sim::Bounds(interest_.area, kMarginMm); }

void Watcher::Move(uint64_t sequence, Interest interest) {
  if (sequence <= area_sequence_) return;
  area_sequence_ = sequence;
  interest_ = std::move(interest);
  // We will not hear what those outside the new area do, and another move may yet bring them back.
  for (const auto& [npc, edition] : in_view_) Queue(npc).change |= !Belongs(npc, true);
  QueueArea();
}

void Watcher::NoteReload() {
  const std::optional<sim::Box> bounds = Bounds();
  const std::optional<sim::SpaceIndex> space = simulation_.world().FindSpace(interest_.space);
  if (!bounds || bounds->space != kNowhere || !space) return;
  if (auto* circle = std::get_if<sim::Circle>(&interest_.area)) circle->center.space = *space;
  if (auto* box = std::get_if<sim::Box>(&interest_.area)) box->space = *space;
}

void Watcher::NoteChange(sim::NpcIndex npc) {
  if (!std::holds_alternative<sim::NamedNpcs>(interest_.area) || named_.contains(npc)) {
    Queue(npc).change = true;
  }
}

void Watcher::NoteSpawn(sim::NpcIndex npc) {
  if (std::holds_alternative<sim::NamedNpcs>(interest_.area) && Belongs(npc, false))
    named_.insert(npc);
}

bool Watcher::Compose(const News& news, sim::RealTime now, v1::WatchResponse& message) {
  const bool jumped = clock_told_ && clock_told_->generation != news.clock.generation();
  if (!overflowed_ || jumped) QueueWalkers(now);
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
  return AddClock(news, now, message) || message.synced() || message.map_changed() ||
         ItemsIn(message) > 0;
}

bool Watcher::Belongs(sim::NpcIndex npc, bool in_view) const {
  const sim::Roster& roster = simulation_.roster();
  return roster.Has(npc) &&
         Includes(interest_.area, roster[npc], PositionAt(simulation_.npc(npc), simulation_.now()),
                  in_view ? kMarginMm : 0);
}

void Watcher::QueueArea() {
  named_.clear();
  if (const std::optional<sim::Box> bounds = Bounds()) {
    census_.reach.ForEachOverlapping(*bounds, [&](sim::NpcIndex npc) { Queue(npc); });
  } else if (const auto* named = std::get_if<sim::NamedNpcs>(&interest_.area)) {
    for (const std::string& id : named->sorted_ids) {
      const std::optional<sim::NpcIndex> npc = simulation_.roster().Find(id);
      if (!npc) continue;
      named_.insert(*npc);
      Queue(*npc);
    }
  } else {
    for (const sim::NpcIndex npc : simulation_.roster().by_id()) Queue(npc);
  }
  until_synced_ = queue_.size();
}

// Queues the walkers that have crossed the edge, and those whose position is due.
void Watcher::QueueWalkers(sim::RealTime now) {
  const sim::GameTime time = simulation_.now();
  const bool positions = positions_every_ && now >= positions_due_ && time != positions_at_;
  if (positions) {
    // From when they were due, so that the rate is kept although flushes come a little late.
    positions_due_ = std::max(positions_due_ + *positions_every_, now + *positions_every_ / 2);
    positions_at_ = time;
  } else if (!Bounds()) {
    return;
  }
  for (const sim::NpcIndex npc : walkers_) {
    const bool in_view = in_view_.contains(npc);
    if (in_view && positions) {
      Queue(npc).position = true;
    } else if (in_view != Belongs(npc, in_view)) {
      Queue(npc);
    }
  }
}

Watcher::Owed& Watcher::Queue(sim::NpcIndex npc) {
  const auto [owed, is_new] = owed_.try_emplace(npc);
  if (is_new) queue_.push_back(npc);
  return owed->second;
}

// Adds whatever the client needs to know of the NPC, and returns its size if that can be large.
size_t Watcher::Settle(sim::NpcIndex npc, Owed owed, v1::WatchResponse& message) {
  const auto seen = in_view_.find(npc);
  const bool is_gone = seen != in_view_.end() && seen->second.life != census_.editions[npc].life;
  const bool belongs = !is_gone && Belongs(npc, owed.held || seen != in_view_.end());

  const sim::Npc& record = simulation_.npc(npc);
  const std::optional<sim::Box> bounds = Bounds();
  if (record.moving() && (bounds ? Overlap(*bounds, Reach(record, simulation_.now())) : belongs)) {
    walkers_.insert(npc);
  } else {
    walkers_.erase(npc);
  }

  if (!belongs) {
    if (in_view_.erase(npc) > 0) message.add_left(npc);
    if (is_gone && simulation_.roster().Has(npc)) successors_.push_back(npc);
    return 0;
  }
  if (seen != in_view_.end()) return Update(npc, owed, seen->second, message);
  in_view_[npc] = census_.editions[npc];
  v1::WatchResponse::Entered& entered = *message.add_entered();
  entered.set_handle(npc);
  Describe(simulation_, npc, *entered.mutable_npc());
  return entered.ByteSizeLong();
}

// The same for one that stays in view.
size_t Watcher::Update(sim::NpcIndex npc, Owed owed, Edition& told, v1::WatchResponse& message) {
  const bool new_profile =
      std::exchange(told, census_.editions[npc]).profile != census_.editions[npc].profile;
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
    const sim::Point position = PositionAt(simulation_.npc(npc), simulation_.now());
    Describe(simulation_.world(), position, *moved.mutable_position());
  }
  return 0;
}

bool Watcher::AddClock(const News& news, sim::RealTime now, v1::WatchResponse& message) {
  if (clock_told_ && clock_told_->revision == news.revision && now < clock_told_->at + kHeartbeat &&
      message.moved().empty()) {
    return false;
  }
  *message.mutable_clock() = news.clock;

  clock_told_ = {news.revision, news.clock.generation(), now};
  return true;
}

}  // namespace belfry::watch
