#include "watch/watcher.h"

#include <algorithm>
#include <span>
#include <utility>

#include "codec/encode.h"
#include "watch/clip_walk.h"

namespace belfry::watch {
namespace {

// Hysteresis: an NPC in view leaves only this far beyond the edge, so that a player's small moves
// do not make it flicker.
constexpr int32_t kMarginMm = 2000;

// A compact stream has a walk at least this far beyond the edge, so that the NPC walks on until the
// client hears that it has left.
constexpr int32_t kWalkMarginMm = 8000;

// Visits NPCs with a software prefetch, since their records are scattered in memory.
void ForEachPrefetched(const sim::Simulation& simulation, std::span<const sim::NpcIndex> npcs,
                       absl::FunctionRef<void(sim::NpcIndex)> visit) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < npcs.size() + kAhead; ++i) {
    if (i < npcs.size()) {
      Prefetch(simulation.npc(npcs[i]));
      simulation.state().overrides.Prefetch(npcs[i]);
    }
    if (i >= kAhead) visit(npcs[i - kAhead]);
  }
}

int ItemsIn(const v1::WatchResponse& message) {
  return message.entered_size() + message.changed_size() + message.left_size() +
         message.moved_size();
}

bool HasContent(const v1::WatchResponse& message) {
  return message.synced() || message.map_changed() || message.ways_changed() ||
         message.has_public_flags() || ItemsIn(message) > 0;
}

}  // namespace

Watcher::Watcher(std::string id, const sim::Simulation& simulation, const NpcRegistry& registry,
                 WatchOptions options)
    : id_(std::move(id)),
      simulation_(simulation),
      registry_(registry),
      compactor_(options.compact ? std::make_unique<Compactor>() : nullptr),
      positions_every_(options.positions_every),
      positions_at_(simulation.now()) {
  SetInterest(std::move(options.interest));
  for (const sim::NpcIndex npc : options.held) Queue(npc).held = true;
}

void Watcher::Move(uint64_t sequence, nav::Interest interest) {
  if (sequence <= area_sequence_) return;
  area_sequence_ = sequence;
  SetInterest(std::move(interest));
  // Changes outside the new area will not be reported, so mark those NPCs dirty in case another
  // move brings them back.
  ForEachPrefetched(simulation_, InView(), [&](sim::NpcIndex npc) {
    if (!CheckInterest(npc, true) || NeedsMoreOfWalk(npc)) Queue(npc).change = true;
  });
  must_scan_ = true;
}

void Watcher::NoteReload() {
  if (!bounds_ || bounds_->space != nav::kNowhere) return;
  const base::SpaceIndex space =
      simulation_.world().FindSpace(interest_.space).value_or(nav::kNowhere);
  if (auto* circle = std::get_if<nav::Circle>(&interest_.area)) circle->center.space = space;
  if (auto* box = std::get_if<nav::Box>(&interest_.area)) box->space = space;
  bounds_->space = space;
}

bool Watcher::NoteChange(sim::NpcIndex npc) {
  if (NoteChangeIfInView(npc)) return true;
  if (std::holds_alternative<nav::NamedNpcs>(interest_.area) && !named_.contains(npc)) return false;
  QueueCrossings();  // Or they would pile up while the client does not read.
  const size_t awaited = crossings_.size();
  if (!CheckInterest(npc, false)) return crossings_.size() > awaited;
  Queue(npc);
  return true;
}

bool Watcher::NoteChangeIfInView(sim::NpcIndex npc) {
  if (!in_view_.contains(npc)) return false;
  Queue(npc).change = true;
  return true;
}

void Watcher::NoteChanges(const sim::NpcSet& changed) {
  for (const auto& [npc, version] : in_view_) {
    if (changed.contains(npc)) Queue(npc).change = true;
  }
  if (must_scan_) return;
  std::vector<sim::NpcIndex> npcs = Candidates();
  std::erase_if(npcs, [&](sim::NpcIndex npc) { return !changed.contains(npc); });
  ForEachPrefetched(simulation_, npcs, [&](sim::NpcIndex npc) { NoteChange(npc); });
}

void Watcher::NoteSpawn(sim::NpcIndex npc) {
  if (std::holds_alternative<nav::NamedNpcs>(interest_.area) &&
      Includes(interest_.area, simulation_.roster()[npc], base::Point())) {
    named_.insert(npc);
  }
}

Watcher::Due Watcher::NextDue() const {
  if (!queue_.empty() || until_synced_ || must_scan_ || !sent_clock_) return {};
  Due due{crossings_.empty() ? base::kNever : crossings_.begin()->first,
          sent_clock_->at + codec::kHeartbeat};
  if (positions_every_) due.real = std::min(due.real, positions_due_);
  return due;
}

bool Watcher::Compose(const WorldUpdate& update, base::RealTime now, v1::WatchResponse& message) {
  if (std::exchange(must_scan_, false)) ScanArea();
  const bool jumped = sent_clock_ && sent_clock_->generation != update.clock.generation();
  if (!overflowed_ || jumped) {
    QueueCrossings();
    QueuePositions(now);
  }
  if (jumped) until_synced_ = queue_.size();
  message.set_jumped(jumped);
  size_t bytes = 0;
  while (!queue_.empty() && ItemsIn(message) < codec::kMaxItemsPerMessage &&
         bytes < codec::kMaxBytesPerMessage) {
    const sim::NpcIndex npc = queue_.front();
    queue_.pop_front();
    bytes += AppendDelta(npc, pending_.extract(npc).mapped(), message);
    if (until_synced_ && *until_synced_ > 0) --*until_synced_;
  }
  // A handle is in at most one list of a message.
  for (const sim::NpcIndex npc : std::exchange(reused_handles_, {})) {
    Queue(npc);
    if (until_synced_) until_synced_ = queue_.size();
  }
  overflowed_ = !queue_.empty();
  if (until_synced_ == 0) {
    until_synced_.reset();
    message.set_synced(true);
    message.set_area_sequence(area_sequence_);
  }
  if (!sent_clock_) message.set_watch_id(id_);
  AddVersions(update, message);
  AddPublicFlags(update.public_flags, message);
  if (!AddClock(update, now, message) && !HasContent(message)) return false;
  if (compactor_ != nullptr) compactor_->Compact(message);
  return true;
}

void Watcher::AddVersions(const WorldUpdate& update, v1::WatchResponse& message) {
  message.set_map_changed(sent_map_revision_.value_or(update.map_revision) != update.map_revision);
  if (sent_map_revision_ != update.map_revision) message.set_map_version(update.map_version);
  sent_map_revision_ = update.map_revision;

  if (sent_ways_version_ == update.ways_version) return;
  message.set_ways_changed(sent_ways_version_.has_value());
  message.set_ways_version(update.ways_version);
  sent_ways_version_ = update.ways_version;
}

void Watcher::AddPublicFlags(const PublicFlags::Version& flags, v1::WatchResponse& message) {
  const std::optional<uint64_t> sent = std::exchange(sent_flags_revision_, flags.revision);
  if (flags.revision == sent.value_or(0)) return;
  if (sent || !flags.list->on().empty()) *message.mutable_public_flags() = *flags.list;
}

void Watcher::SetInterest(nav::Interest interest) {
  interest_ = std::move(interest);
  bounds_ = nav::Bounds(interest_.area, kMarginMm);
  crossings_.clear();
  named_.clear();
  const auto* named = std::get_if<nav::NamedNpcs>(&interest_.area);
  if (named == nullptr) return;
  for (const std::string& id : named->sorted_ids) {
    if (const std::optional<sim::NpcIndex> npc = simulation_.roster().Find(id)) named_.insert(*npc);
  }
}

std::vector<sim::NpcIndex> Watcher::InView() const {
  std::vector<sim::NpcIndex> npcs;
  npcs.reserve(in_view_.size());
  for (const auto& [npc, version] : in_view_) npcs.push_back(npc);
  return npcs;
}

// Those that may be in the area, now or before their next transition.
std::vector<sim::NpcIndex> Watcher::Candidates() const {
  if (std::holds_alternative<nav::Everything>(interest_.area)) return simulation_.roster().by_id();
  std::vector<sim::NpcIndex> npcs(named_.begin(), named_.end());
  std::ranges::sort(npcs);
  if (bounds_)
    registry_.bounds.ForEachOverlapping(*bounds_, [&](sim::NpcIndex npc) { npcs.push_back(npc); });
  return npcs;
}

void Watcher::ScanArea() {
  ForEachPrefetched(simulation_, Candidates(), [&](sim::NpcIndex npc) {
    if (!in_view_.contains(npc) && CheckInterest(npc, false)) Queue(npc);
  });
  until_synced_ = queue_.size();
}

// Returns whether the NPC belongs in view, and schedules a check for when it may cross the edge.
bool Watcher::CheckInterest(sim::NpcIndex npc, bool in_view) {
  const sim::NpcView view = simulation_.ViewOf(npc);
  if (!IsInWorld(view.npc)) return false;
  const nav::Area& area = interest_.area;
  const int32_t margin = in_view ? kMarginMm : 0;
  if (!view.npc.moving() || !bounds_) {
    return Includes(area, view.person(), view.origin().point, margin);
  }
  const sim::Walk walk = view.walk();
  const bool belongs = Includes(area, view.person(), walk.PositionAt(view.now), margin);
  const base::GameTime crossing =
      belongs ? walk.FirstTimeOut(area, view.now, kMarginMm - nav::kRoundingMm)
              : walk.FirstTimeIn(area, view.now, nav::kRoundingMm);
  if (crossing != base::kNever) {
    crossings_.emplace(std::max(crossing, view.now + base::GameDuration(1)), npc);
  }
  return belongs;
}

// Queues the walkers that may have crossed the edge.
void Watcher::QueueCrossings() {
  const base::GameTime time = simulation_.now();
  for (; !crossings_.empty() && crossings_.begin()->first <= time;
       crossings_.erase(crossings_.begin())) {
    Prefetch(simulation_.npc(crossings_.begin()->second));
    Queue(crossings_.begin()->second);
  }
}

void Watcher::QueuePositions(base::RealTime now) {
  const base::GameTime time = simulation_.now();
  if (!positions_every_ || now < positions_due_ || time == positions_at_) return;
  // From when they were due, so that the rate is kept although flushes come a little late.
  positions_due_ = std::max(positions_due_ + *positions_every_, now + *positions_every_ / 2);
  positions_at_ = time;
  ForEachPrefetched(simulation_, InView(), [&](sim::NpcIndex npc) {
    if (simulation_.npc(npc).moving()) Queue(npc).position = true;
  });
}

Watcher::Pending& Watcher::Queue(sim::NpcIndex npc) {
  const auto [pending, is_new] = pending_.try_emplace(npc);
  if (is_new) queue_.push_back(npc);
  return pending->second;
}

// Adds the NPC's delta (entered, left, changed or moved), and returns its size if that can be
// large.
size_t Watcher::AppendDelta(sim::NpcIndex npc, Pending pending, v1::WatchResponse& message) {
  const auto seen = in_view_.find(npc);
  const bool is_gone =
      seen != in_view_.end() && seen->second.generation != registry_.VersionOf(npc).generation;
  const bool belongs = !is_gone && CheckInterest(npc, pending.held || seen != in_view_.end());

  if (!belongs) {
    if (in_view_.erase(npc) > 0) message.add_left(npc);
    walks_cut_at_.erase(npc);
    if (is_gone && simulation_.roster().Has(npc)) reused_handles_.push_back(npc);
    return 0;
  }
  if (seen != in_view_.end()) return AppendChange(npc, pending, seen->second, message);
  in_view_[npc] = registry_.VersionOf(npc);
  v1::WatchResponse::Entered& entered = *message.add_entered();
  entered.set_handle(npc);
  codec::Encode(simulation_, npc, *entered.mutable_npc());
  ClipForCompactStream(npc, *entered.mutable_npc()->mutable_activity());
  return entered.ByteSizeLong();
}

// The same for one that stays in view.
size_t Watcher::AppendChange(sim::NpcIndex npc, Pending pending, NpcVersion& sent_version,
                             v1::WatchResponse& message) {
  const bool new_profile = std::exchange(sent_version, registry_.VersionOf(npc)).profile !=
                           registry_.VersionOf(npc).profile;
  if (new_profile || pending.change || NeedsMoreOfWalk(npc)) {
    v1::WatchResponse::Changed& changed = *message.add_changed();
    changed.set_handle(npc);
    if (new_profile) {
      codec::Encode(simulation_, npc, *changed.mutable_npc());
    } else {
      codec::Encode(simulation_, npc, *changed.mutable_activity());
    }
    ClipForCompactStream(npc, new_profile ? *changed.mutable_npc()->mutable_activity()
                                          : *changed.mutable_activity());
    return changed.ByteSizeLong();
  }
  if (pending.position) {
    v1::WatchResponse::Moved& moved = *message.add_moved();
    moved.set_handle(npc);
    codec::Encode(simulation_.world(), simulation_.PositionOf(npc), *moved.mutable_position());
  }
  return 0;
}

void Watcher::ClipForCompactStream(sim::NpcIndex npc, v1::Activity& activity) {
  if (compactor_ == nullptr) return;
  walks_cut_at_.erase(npc);
  if (!activity.has_walk()) return;
  const sim::NpcView view = simulation_.ViewOf(npc);
  const base::GameTime until =
      bounds_ ? view.walk().FirstTimeOut(interest_.area, view.now, kWalkMarginMm) : base::kNever;
  if (const auto end = ClipWalk(*activity.mutable_walk(), view.now, until))
    walks_cut_at_[npc] = *end;
}

// Whether the NPC will still be in view where the client's copy of its walk ends.
bool Watcher::NeedsMoreOfWalk(sim::NpcIndex npc) const {
  if (walks_cut_at_.empty()) return false;
  const auto cut = walks_cut_at_.find(npc);
  const sim::NpcView view = simulation_.ViewOf(npc);
  if (cut == walks_cut_at_.end() || !view.npc.moving()) return false;
  return !bounds_ || view.walk().FirstTimeOut(interest_.area, view.now, kMarginMm) >= cut->second;
}

// A heartbeat that is due soon is piggybacked on other content, which saves a message. It also
// spreads out heartbeats, which after a clock change would all fall due in one flush.
bool Watcher::AddClock(const WorldUpdate& update, base::RealTime now, v1::WatchResponse& message) {
  const base::RealDuration interval =
      HasContent(message) ? codec::kHeartbeat / 2 : codec::kHeartbeat;
  if (sent_clock_ && sent_clock_->revision == update.revision && now < sent_clock_->at + interval &&
      message.moved().empty()) {
    return false;
  }
  *message.mutable_clock() = update.clock;
  sent_clock_ = {update.revision, update.clock.generation(), now};
  return true;
}

}  // namespace belfry::watch
