#include "engine/scenes/scene_builder.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "codec/encode.h"
#include "sim/lookahead.h"
#include "social/narration.h"

namespace belfry::engine {
namespace {

using Member = v1::Scene::Member;

constexpr size_t kMaxSceneBytes = size_t{2} * 1024 * 1024;

// A partner may be at the same marker, and yet behind a wall or out of earshot.
void DropAbsentPartners(v1::Scene& scene) {
  absl::flat_hash_set<std::string_view> ids;
  for (const Member& member : scene.members()) ids.insert(member.npc().id());
  for (Member& member : *scene.mutable_members()) {
    auto& partners = *member.mutable_npc()->mutable_activity()->mutable_partners();
    const auto is_absent = [&](const std::string& id) { return !ids.contains(id); };
    partners.erase(std::remove_if(partners.begin(), partners.end(), is_absent), partners.end());
  }
}

// An upper bound on a member's size, including its line of the text, which repeats some fields and
// takes six bytes for an escape.
size_t MaxBytesFor(const Member& member) {
  constexpr size_t kKeys = 200;
  const size_t quoted =
      member.npc().name().size() + member.relationship().last_turn().text().size();
  return 2 * member.ByteSizeLong() + 5 * quoted + kKeys;
}

// Adds them nearest first, and drops the members that exceed the size limit.
void AddRelationships(store::Players& players, SceneBuilder::Draft& draft) {
  const std::string& player = draft.viewpoint.player_id();
  v1::Scene& scene = draft.scene;
  int count = 0;
  for (size_t bytes = 0; count < scene.members_size() && bytes < kMaxSceneBytes; ++count) {
    const RelationshipContext& context = draft.contexts[count];
    Member& member = *scene.mutable_members(count);
    *member.mutable_relationship() = context.Encode(context.Toward(player, players));
    bytes += MaxBytesFor(member);
  }
  if (count == scene.members_size()) return;
  scene.mutable_members()->DeleteSubrange(count, scene.members_size() - count);
  scene.set_omitted_count(draft.present.size() - count);
  DropAbsentPartners(scene);
}

v1::Scene FinishScene(store::Players& players, SceneBuilder::Draft& draft) {
  AddRelationships(players, draft);
  v1::Scene& scene = draft.scene;
  std::sort(scene.mutable_members()->pointer_begin(), scene.mutable_members()->pointer_end(),
            [](const Member* a, const Member* b) { return a->npc().id() < b->npc().id(); });
  const std::string& name = draft.viewpoint.player_name();
  std::string text =
      social::NarrateHeader(scene, name.empty() ? draft.viewpoint.player_id() : name);
  for (const Member& member : scene.members()) text += social::Narrate(member, scene.time_ms());
  scene.set_text(std::move(text));
  return std::move(scene);
}

}  // namespace

void SceneBuilder::Get(const v1::GetSceneRequest& request,
                       codec::Reply<v1::GetSceneResponse> reply) {
  if (absl::Status valid = Check(request.viewpoint()); !valid.ok()) return reply(valid);
  const v1::Viewpoint& viewpoint = request.viewpoint();
  Complete(DraftAt(viewpoint, watchers_.Near(PresenceAt(viewpoint).Bounds())),
           [reply = std::move(reply)](absl::StatusOr<v1::Scene> scene) {
             if (!scene.ok()) return reply(scene.status());
             v1::GetSceneResponse response;
             *response.mutable_scene() = *std::move(scene);
             reply(std::move(response));
           });
}

absl::Status SceneBuilder::Check(const v1::Viewpoint& viewpoint) const {
  codec::RequestReader read(simulation_.world());
  read.Text("viewpoint.player_id", viewpoint.player_id());
  read.Require(viewpoint.has_position(), "viewpoint.position", "is required");
  read.PointInAnySpace("viewpoint.position", viewpoint.position());
  read.OptionalText("viewpoint.position.space", viewpoint.position().space());
  read.OptionalText("viewpoint.player_name", viewpoint.player_name());
  read.Require(viewpoint.max_npcs() >= 0, "viewpoint.max_npcs", "must not be negative");
  return read.status();
}

social::Presence SceneBuilder::PresenceAt(const v1::Viewpoint& viewpoint) const {
  const sim::World& world = simulation_.world();
  return {world, codec::RequestReader(world).PointInAnySpace("position", viewpoint.position())};
}

SceneBuilder::Draft SceneBuilder::DraftAt(const v1::Viewpoint& viewpoint,
                                          std::span<const sim::NpcIndex> candidates) const {
  const social::Presence presence = PresenceAt(viewpoint);
  Draft draft{viewpoint};
  for (const sim::NpcIndex npc : candidates) {
    if (presence.Includes(simulation_.PositionOf(npc))) draft.present.push_back(npc);
  }
  draft.scene.set_time_ms(base::ToMillis(simulation_.now()));
  codec::Encode(simulation_.world().calendar, simulation_.now(), *draft.scene.mutable_date());
  if (const content::Room* room = presence.room()) {
    draft.scene.set_room_id(room->id);
    draft.scene.set_room_name(room->name);
  }
  AddMembers(presence, draft);
  DropAbsentPartners(draft.scene);
  return draft;
}

void SceneBuilder::Complete(Draft draft, codec::Reply<v1::Scene> reply) {
  store_.Read([draft = std::make_shared<Draft>(std::move(draft))](
                  store::Players& players) { return FinishScene(players, *draft); },
              std::move(reply));
}

void SceneBuilder::AddMembers(const social::Presence& presence, Draft& draft) const {
  std::vector<std::pair<int64_t, sim::NpcIndex>> nearest;
  nearest.reserve(draft.present.size());
  for (const sim::NpcIndex npc : draft.present) {
    nearest.emplace_back(presence.SquareOfDistanceTo(simulation_.PositionOf(npc)), npc);
  }
  const sim::Roster& roster = simulation_.roster();
  const int32_t wanted = draft.viewpoint.max_npcs();
  const int most =
      wanted > 0 ? std::min(wanted, codec::kMaxItemsPerMessage) : codec::kMaxItemsPerMessage;
  const auto end = nearest.begin() + std::min<ptrdiff_t>(most, std::ssize(nearest));
  std::ranges::partial_sort(nearest, end, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : roster[a.second] < roster[b.second];
  });
  size_t bytes = 0;
  for (const auto& [distance, npc] : std::ranges::subrange(nearest.begin(), end)) {
    Member& member = *draft.scene.add_members();
    codec::Encode(simulation_, npc, *member.mutable_npc());
    if (const std::optional<base::GameTime> set_off = sim::SetOffTime(simulation_, npc)) {
      member.set_set_off_ms(base::ToMillis(*set_off));
    }
    draft.contexts.emplace_back(simulation_, npc);
    bytes += member.ByteSizeLong();
    if (bytes >= kMaxSceneBytes / 2) break;
  }
  draft.scene.set_omitted_count(draft.present.size() - draft.contexts.size());
}

}  // namespace belfry::engine
