#include "faults/watchers.h"

#include <map>
#include <utility>

namespace belfry::faults {
namespace {

using test::Text;

constexpr char kViewpoint[] = "viewpoint { player_id: 'ann' position { x_mm: 0 y_mm: 0 } }";

// Between two messages, a walker's position and facing follow from its walk.
std::string ComparableText(v1::Npc npc) {
  if (npc.activity().has_walk()) {
    npc.mutable_activity()->clear_position();
    npc.mutable_activity()->clear_facing_deg();
  }
  return npc.ShortDebugString();
}

std::string ComparableText(const v1::Scene& scene) {
  std::string told;
  for (const v1::Scene::Member& member : scene.members())
    absl::StrAppend(&told, " ", member.npc().id(), ":", member.relationship().turn_count());
  return told;
}

}  // namespace

void BackupClient::Write(const v1::BackupResponse& message, bool /*has_more*/) {
  bytes += message.piece();
  write_in_flight = true;
}

void BackupClient::TakePiece(api::Shard& shard) {
  if (!end && std::exchange(write_in_flight, false)) shard.OnWritten(*this);
}

void Watchers::Connect() {
  v1::WatchEventsRequest resumed;
  if (cursor_) *resumed.mutable_after() = *cursor_;
  reader_ = &rig_.Read(resumed);
  viewer_ = &rig_.Watch(Text{"area { everything {} }"});
  scene_client_ = &rig_.Follow(Text{kViewpoint});
}

void Watchers::Disconnect() {
  CheckEvents();
  reader_ = nullptr;
}

void Watchers::StallSome() {
  for (bool* reading : {&viewer_->reading, &scene_client_->reading, &reader_->reading})
    *reading = rng_.OneIn(2);
}

void Watchers::CheckEvents() {
  if (reader_ == nullptr) return;
  for (const v1::WatchEventsResponse& message : std::exchange(reader_->messages, {})) {
    const bool is_new_epoch = cursor_ && cursor_->epoch() != message.cursor().epoch();
    Require(!is_new_epoch || message.gap() == v1::GAP_RESTARTED, "a restart is not announced");
    if (message.gap() != v1::GAP_UNSPECIFIED) {
      ++gaps_;
      cursor_.reset();
    }
    for (const v1::Event& event : message.events()) {
      Require(!cursor_ || event.cursor().revision() == cursor_->revision() + 1,
              "events are missing before ", event.cursor().revision());
      cursor_ = event.cursor();
    }
    Require(!cursor_ || message.cursor().revision() == cursor_->revision(),
            "a bookmark passes over events");
    cursor_ = message.cursor();
  }
}

void Watchers::CheckViews() {
  viewer_->reading = scene_client_->reading = reader_->reading = true;
  rig_.Pass(std::chrono::seconds(1));
  rig_.shard().Tick();  // A staged step ends after the flush of its own tick.
  rig_.Settle();
  CheckEvents();
  Require(cursor_ && cursor_->revision() == rig_.shard().GetStatus().event_count(),
          "the reader of events does not catch up");

  std::map<std::string, std::string> seen;
  for (const auto& [handle, npc] : viewer_->npcs) seen[npc.id()] = ComparableText(npc);
  const std::vector<v1::Npc> everyone = rig_.Everyone();
  Require(seen.size() == everyone.size(), "a view has ", seen.size(), " NPCs of ", everyone.size());
  for (const v1::Npc& npc : everyone)
    Require(seen[npc.id()] == ComparableText(npc), "a view has ", seen[npc.id()], " for ",
            ComparableText(npc));

  CheckScene();
}

// A scene may be a quarter of a second behind, so while NPCs come and go it agrees only at times.
void Watchers::CheckScene() {
  if (codec::ReasonOf(scene_client_->end) == "NOT_READ")
    scene_client_ = &rig_.Follow(Text{kViewpoint});
  for (int ticks = 0;; ++ticks) {
    const std::string scene = ComparableText(
        rig_.Await(rig_.shard().scenes(), &engine::SceneBuilder::Get, kViewpoint).value().scene());
    if (ComparableText(scene_client_->scene) == scene) return;
    Require(ticks < 40, "a scene has", ComparableText(scene_client_->scene), " for", scene);
    rig_.Pass(engine::kFlushPeriod);
  }
}

}  // namespace belfry::faults
