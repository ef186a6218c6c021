#include "engine/scenes/scene_watchers.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/random_id.h"
#include "codec/encode.h"

namespace belfry::engine {
namespace {

// The budget of one FlushSome, counted in NPCs drafted: a millisecond or two.
constexpr size_t kMaxWorkPerFlush = 256;

constexpr std::chrono::milliseconds kRebuildThrottle{250};

// It ignores the position and the facing, and leaves the member as it was.
size_t FingerprintOf(v1::Scene::Member& member, int64_t now_ms, std::string& buffer) {
  v1::Activity& activity = *member.mutable_npc()->mutable_activity();
  v1::Point* position = activity.release_position();
  const int32_t facing = activity.facing_deg();
  activity.clear_facing_deg();
  member.npc().SerializeToString(&buffer);
  activity.set_facing_deg(facing);
  activity.set_allocated_position(position);
  const int64_t set_off = member.set_off_ms() > now_ms ? member.set_off_ms() : INT64_MIN;
  return absl::HashOf(buffer, member.has_set_off_ms(), member.has_set_off_ms() ? set_off : 0);
}

// A hash of a draft, for change detection. It ignores the time and the order of members.
size_t FingerprintOf(v1::Scene& scene) {
  size_t fingerprint = absl::HashOf(scene.room_id(), scene.room_name(), scene.omitted_count(),
                                    scene.date().SerializeAsString());
  std::string buffer;
  for (v1::Scene::Member& member : *scene.mutable_members()) {
    fingerprint += FingerprintOf(member, scene.time_ms(), buffer);
  }
  return fingerprint;
}

// The same for what the disk has added.
size_t FingerprintOfRelationships(const v1::Scene& scene) {
  size_t fingerprint = 0;
  std::string buffer;
  for (const v1::Scene::Member& member : scene.members()) {
    member.relationship().SerializeToString(&buffer);
    fingerprint += absl::HashOf(buffer);
  }
  return fingerprint;
}

// When time alone next changes the scene: at midnight, when a turn fades, or when an NPC that is
// talking should have left.
base::GameTime NextChangeIn(const v1::Scene& scene, const sim::World& world) {
  const base::GameTime now = base::FromMillis(scene.time_ms());
  base::GameTime next = floor<std::chrono::days>(now) + base::kDay;
  const auto consider = [&](base::GameTime time) {
    if (time > now) next = std::min(next, time);
  };
  for (const v1::Scene::Member& member : scene.members()) {
    if (member.has_set_off_ms()) consider(base::FromMillis(member.set_off_ms()));
    if (!member.relationship().has_last_turn()) continue;
    const base::GameTime turn = base::FromMillis(member.relationship().last_turn().time_ms());
    consider(turn - world.tuning.mood);
    consider(turn + world.tuning.mood + base::GameDuration(1));
  }
  return next;
}

}  // namespace

SceneWatchers::SceneWatchers(const sim::Simulation& simulation, watch::Watchers& watchers,
                             SceneBuilder& builder, const RealClocks& clocks)
    : simulation_(simulation), watchers_(watchers), builder_(builder), clocks_(clocks) {
  watchers.set_change_listener({std::bind_front(&SceneWatchers::OnChange, this),
                                std::bind_front(&SceneWatchers::OnBulkChange, this)});
}

absl::Status SceneWatchers::Add(const v1::WatchSceneRequest& request, SceneStream& stream) {
  if (absl::Status valid = builder_.Check(request.viewpoint()); !valid.ok()) return valid;
  if (free_slots_.empty()) {
    free_slots_.push_back(slots_.size());
    slots_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[slot] = std::make_shared<Subscription>(
      Subscription{stream, base::NewRandomId(), request.viewpoint(), NearbyNpcs(simulation_)});
  slot_of_stream_[&stream] = slot;
  slot_of_id_[slots_[slot]->id] = slot;
  slots_of_player_[request.viewpoint().player_id()].push_back(slot);
  return absl::OkStatus();
}

absl::StatusOr<v1::MoveSceneWatchResponse> SceneWatchers::Move(
    const v1::MoveSceneWatchRequest& request) {
  codec::RequestReader read(simulation_.world());
  const std::string id = read.Text("watch_id", request.watch_id());
  read.Require(request.sequence() > 0, "sequence", "must be at least 1");
  read.Require(request.has_position(), "position", "is required");
  read.PointInAnySpace("position", request.position());
  read.OptionalText("position.space", request.position().space());
  if (!read.ok()) return read.status();
  const auto found = slot_of_id_.find(id);
  if (found == slot_of_id_.end()) {
    return codec::Refusal(v1::ERROR_REASON_UNKNOWN_WATCH,
                          "no running scene watch has this watch_id");
  }
  if (Subscription& subscription = *slots_[found->second];
      request.sequence() > subscription.sequence) {
    subscription.sequence = request.sequence();
    *subscription.viewpoint.mutable_position() = request.position();
  }
  return v1::MoveSceneWatchResponse();
}

void SceneWatchers::OnWritten(const SceneStream& stream) {
  const auto found = slot_of_stream_.find(&stream);
  if (found != slot_of_stream_.end()) slots_[found->second]->busy = false;
}

void SceneWatchers::Remove(const SceneStream& stream) {
  const auto found = slot_of_stream_.extract(&stream);
  if (found.empty()) return;
  const Slot slot = found.mapped();
  const std::shared_ptr<Subscription> subscription = std::exchange(slots_[slot], nullptr);
  const auto of_player = slots_of_player_.find(subscription->viewpoint.player_id());
  std::erase(of_player->second, slot);
  if (of_player->second.empty()) slots_of_player_.erase(of_player);
  slot_of_id_.erase(subscription->id);
  bounds_.Remove(slot);
  free_slots_.push_back(slot);
}

void SceneWatchers::CloseAll(const absl::Status& status) {
  for (const std::shared_ptr<Subscription>& subscription : std::vector(slots_)) {
    if (subscription == nullptr) continue;
    Remove(subscription->stream);
    subscription->stream.Close(status);
  }
}

void SceneWatchers::OnRelationships(const std::string& player_id) {
  const auto found = slots_of_player_.find(player_id);
  if (found == slots_of_player_.end()) return;
  for (const Slot slot : found->second) slots_[slot]->draft_hash.reset();
}

bool SceneWatchers::FlushSome() {
  watchers_.DistributeChanges();
  if (std::exchange(all_outdated_, false)) {
    for (const auto& [stream, slot] : slot_of_stream_) slots_[slot]->draft_hash.reset();
  }
  for (size_t work = 0; left_in_round_ > 0 && work < kMaxWorkPerFlush; --left_in_round_) {
    if (next_in_round_ == slots_.size()) next_in_round_ = 0;
    const Slot slot = next_in_round_++;
    if (slots_[slot] == nullptr || slots_[slot]->busy || !NeedsRebuild(*slots_[slot])) continue;
    Rebuild(slot);
    work += 4 + slots_[slot]->present.size();
  }
  return left_in_round_ > 0;
}

void SceneWatchers::OnChange(sim::NpcIndex npc, const nav::Box& box) {
  if (bounds_.empty()) return;
  const sim::NpcView view = simulation_.ViewOf(npc);
  bounds_.ForEachOverlapping(box, [&](Slot slot) {
    Subscription& subscription = *slots_[slot];
    subscription.stale |= subscription.present.contains(npc);
    subscription.nearby.Update(npc);
    if (subscription.stale || !view.npc.exists() || view.npc.moving()) return;
    subscription.stale = builder_.PresenceAt(subscription.viewpoint).Includes(view.position());
  });
}

bool SceneWatchers::NeedsRebuild(Subscription& subscription) const {
  const base::GameTime now = simulation_.now();
  if (now >= subscription.changes_at || clocks_.monotonic() >= subscription.heartbeat_due) {
    subscription.draft_hash.reset();
  }
  if (!subscription.draft_hash || subscription.sequence != subscription.sent_sequence) return true;
  if (clocks_.monotonic() < subscription.throttled_until) return false;
  if (subscription.stale) return true;
  const std::vector<sim::NpcIndex> walkers = subscription.nearby.Walkers();
  if (walkers.empty()) return false;
  const social::Presence presence = builder_.PresenceAt(subscription.viewpoint);
  return std::ranges::any_of(walkers, [&](sim::NpcIndex npc) {
    return presence.Includes(simulation_.PositionOf(npc)) != subscription.present.contains(npc);
  });
}

void SceneWatchers::Rebuild(Slot slot) {
  Subscription& subscription = *slots_[slot];
  if (!subscription.draft_hash || subscription.sequence != subscription.sent_sequence) {
    const nav::Box bounds = builder_.PresenceAt(subscription.viewpoint).Bounds();
    subscription.nearby.Reset(bounds, watchers_.Near(bounds));
    bounds_.Put(slot, bounds);
  }
  SceneBuilder::Draft draft =
      builder_.DraftAt(subscription.viewpoint, subscription.nearby.Everyone());
  subscription.present = {draft.present.begin(), draft.present.end()};
  subscription.stale = false;
  subscription.throttled_until = clocks_.monotonic() + kRebuildThrottle;
  const size_t fingerprint = FingerprintOf(draft.scene);
  if (std::exchange(subscription.draft_hash, fingerprint) == fingerprint)
    return SendIfNeeded(subscription, subscription.sequence, {});

  subscription.busy = true;
  builder_.Complete(std::move(draft),
                    [this, weak = std::weak_ptr(slots_[slot]), fingerprint,
                     sequence = subscription.sequence](absl::StatusOr<v1::Scene> scene) {
                      if (const auto waiting = weak.lock())
                        OnScene(*waiting, sequence, fingerprint, std::move(scene));
                    });
}

void SceneWatchers::OnScene(Subscription& subscription, uint64_t sequence, size_t draft_hash,
                            absl::StatusOr<v1::Scene> scene) {
  if (!scene.ok()) {
    Remove(subscription.stream);
    return subscription.stream.Close(scene.status());
  }
  subscription.busy = false;
  subscription.changes_at = NextChangeIn(*scene, simulation_.world());
  const size_t hash = draft_hash + FingerprintOfRelationships(*scene);
  if (subscription.sent_hash == hash) return SendIfNeeded(subscription, sequence, {});
  subscription.sent_hash = hash;
  SendIfNeeded(subscription, sequence, *std::move(scene));
}

// Sends a message if there is a new scene or sequence, or a heartbeat is due.
void SceneWatchers::SendIfNeeded(Subscription& subscription, uint64_t sequence,
                                 std::optional<v1::Scene> scene) {
  v1::WatchSceneResponse message;
  if (!std::exchange(subscription.has_sent_id, true)) message.set_watch_id(subscription.id);
  if (scene) *message.mutable_scene() = *std::move(scene);
  const base::RealTime now = clocks_.monotonic();
  if (!message.has_scene() && sequence == subscription.sent_sequence &&
      now < subscription.heartbeat_due)
    return;
  message.set_sequence(sequence);
  subscription.sent_sequence = sequence;
  subscription.heartbeat_due = now + codec::kHeartbeat;
  subscription.busy = true;
  subscription.stream.Write(message, /*has_more=*/false);
}

}  // namespace belfry::engine
