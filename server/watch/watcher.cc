#include "watch/watcher.h"

#include <algorithm>
#include <utility>

#include "watch/describe.h"

namespace belfry::watch {
namespace {

constexpr std::chrono::seconds kHeartbeat{15};

int ItemsIn(const v1::WatchResponse& message) {
  return message.entered_size() + message.changed_size() + message.left_size() +
         message.moved_size();
}

}  // namespace

Watcher::Watcher(std::string id, const sim::Simulation& simulation, const sim::Grid& npcs,
                 WatchOptions options)
    : id_(std::move(id)),
      simulation_(simulation),
      npcs_(npcs),
      area_(std::move(options.area)),
      positions_every_(options.positions_every),
      positions_at_(simulation.now()) {
  for (const sim::NpcIndex npc : options.held) Queue(npc).held = true;
  QueueArea();
}

void Watcher::Move(uint64_t sequence, Area area) {
  if (sequence <= area_sequence_) return;
  area_sequence_ = sequence;
  area_ = std::move(area);
  // We will not hear what those outside the new area do, and another move may yet bring them back.
  for (const sim::NpcIndex npc : in_view_) {
    const sim::Point position = PositionAt(simulation_.npc(npc), simulation_.now());
    Queue(npc).change |= !Includes(area_, npc, position, true);
  }
  QueueArea();
}

void Watcher::NoteChange(sim::NpcIndex npc) {
  const auto* named = std::get_if<NamedNpcs>(&area_);
  if (named == nullptr || std::ranges::binary_search(named->sorted, npc)) Queue(npc).change = true;
}

bool Watcher::Compose(const ClockNews& news, sim::RealTime now, v1::WatchResponse& message) {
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
  overflowed_ = !queue_.empty();
  if (until_synced_ == 0) {
    until_synced_.reset();
    message.set_synced(true);
    message.set_area_sequence(area_sequence_);
  }
  if (!clock_told_) message.set_watch_id(id_);
  return AddClock(news, now, message) || message.synced() || ItemsIn(message) > 0;
}

void Watcher::QueueArea() {
  if (const std::optional<sim::Box> bounds = Bounds(area_)) {
    npcs_.ForEachOverlapping(*bounds, [&](sim::NpcIndex npc) { Queue(npc); });
  } else if (const auto* named = std::get_if<NamedNpcs>(&area_)) {
    for (const sim::NpcIndex npc : named->sorted) Queue(npc);
  } else {
    for (sim::NpcIndex npc = 0; npc < simulation_.npc_count(); ++npc) Queue(npc);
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
  } else if (!Bounds(area_)) {
    return;
  }
  for (const sim::NpcIndex npc : walkers_) {
    const bool in_view = in_view_.contains(npc);
    if (in_view && positions) {
      Queue(npc).position = true;
    } else if (in_view != Includes(area_, npc, PositionAt(simulation_.npc(npc), time), in_view)) {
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
  const sim::Npc& record = simulation_.npc(npc);
  const sim::Point position = PositionAt(record, simulation_.now());
  const bool belongs = Includes(area_, npc, position, owed.held || in_view_.contains(npc));

  const std::optional<sim::Box> bounds = Bounds(area_);
  if (record.moving() && (bounds ? Overlap(*bounds, Reach(record)) : belongs)) {
    walkers_.insert(npc);
  } else {
    walkers_.erase(npc);
  }

  if (!belongs) {
    if (in_view_.erase(npc) > 0) message.add_left(npc);
  } else if (in_view_.insert(npc).second) {
    v1::WatchResponse::Entered& entered = *message.add_entered();
    entered.set_handle(npc);
    Describe(simulation_, npc, *entered.mutable_npc());
    return entered.ByteSizeLong();
  } else if (owed.change) {
    v1::WatchResponse::Changed& changed = *message.add_changed();
    changed.set_handle(npc);
    Describe(simulation_, npc, *changed.mutable_activity());
    return changed.ByteSizeLong();
  } else if (owed.position) {
    v1::WatchResponse::Moved& moved = *message.add_moved();
    moved.set_handle(npc);
    Describe(simulation_.world(), position, *moved.mutable_position());
  }
  return 0;
}

bool Watcher::AddClock(const ClockNews& news, sim::RealTime now, v1::WatchResponse& message) {
  if (clock_told_ && clock_told_->revision == news.revision && now < clock_told_->at + kHeartbeat &&
      message.moved().empty()) {
    return false;
  }
  *message.mutable_clock() = news.clock;

  clock_told_ = {news.revision, news.clock.generation(), now};
  return true;
}

}  // namespace belfry::watch
