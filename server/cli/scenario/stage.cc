#include "cli/scenario/stage.h"

#include <algorithm>

#include "cli/scenario/halt.h"
#include "content/load.h"
#include "content/person.h"
#include "content/spelling.h"

namespace belfry::cli::scenario {

namespace fs = std::filesystem;

Client& Stage::shard() {
  if (client_ != nullptr) return *client_;
  if (server_) {
    Reconnect();
    Must(client_->director().SetClock({.paused = true}));
  } else {
    NewShard(std::nullopt);
  }
  return *client_;
}

Admin& Stage::admin() {
  shard();
  if (admin_ == nullptr) admin_ = std::make_unique<Admin>(reach());
  return *admin_;
}

void Stage::UseWorld(const fs::path& folder) {
  if (is_live()) return;
  if (!worlds_.empty()) throw Halt(Exit::kBadInput, "the world is named twice");
  Read(folder);
}

void Stage::Start(GameTime time) {
  if (!is_live()) return NewShard(time);
  Must(director().SetClock({.time = time, .step = belfry::Step::kJump}));
}

void Stage::Restart(const std::optional<fs::path>& folder) {
  shard();
  if (folder) Read(*folder);
  Boot();
}

void Stage::Reload(const std::optional<fs::path>& folder) {
  Admin& caller = admin();
  if (!is_live()) local_->ReadFrom(folder.value_or(folder_));
  const v1::ReloadResponse report = Must(caller.Reload(/*dry_run=*/false));
  met_.insert(report.removed().begin(), report.removed().end());
  if (folder) Read(*folder);
  map_.reset();
}

void Stage::RequireMarker(const std::string& id) { Must(FindMarker(map(), id)); }

void Stage::RequireSpace(const std::string& name) { Must(CheckSpace(shard(), name)); }

void Stage::RequireRoom(const std::string& id) {
  content::NearestName nearest(id);
  for (const Room& room : Must(shard().ListRooms())) {
    if (room.id == id) return;
    nearest.Consider(room.id);
  }
  throw Halt(Exit::kBadInput, "no room " + content::Quoted(id) + nearest.Hint());
}

std::optional<NpcReport> Stage::FindNpc(const std::string& id, bool may_be_unknown) {
  const Result<NpcReport> report = shard().GetNpc(id).Wait();
  const bool is_away = !report.ok() && report.error().code == ErrorCode::kNotFound &&
                       (HasBeenThere(id) || (may_be_unknown && is_live()));
  if (is_away) return std::nullopt;
  return Must(report);
}

Npc Stage::GetNpc(const std::string& id) {
  if (const std::optional<NpcReport> report = FindNpc(id)) return report->npc;
  throw Halt(Exit::kFailed, id + " has been removed", "UNKNOWN_NPC");
}

void Stage::Read(const fs::path& folder) {
  const content::LoadResult loaded = content::LoadWorld(folder);
  errors_.insert(errors_.end(), loaded.errors.begin(), loaded.errors.end());
  if (loaded.world == nullptr) throw Halt(Exit::kBadInput, "the world does not load");
  folder_ = folder;
  worlds_.push_back(loaded.world);
}

void Stage::NewShard(std::optional<GameTime> start) {
  if (worlds_.empty()) throw Halt(Exit::kBadInput, "name the world first: world DIR");
  client_.reset();
  local_ = std::make_unique<LocalShard>(start);
  Boot();
}

void Stage::Boot() {
  const absl::Status booted = local_->Boot(worlds_.back());
  if (!booted.ok()) throw Halt(Exit::kFailed, std::string(booted.message()));
  Reconnect();
}

void Stage::Reconnect() {
  client_ = Connect(reach());
  admin_.reset();
  map_.reset();
}

const Map& Stage::map() { return map_ ? *map_ : map_.emplace(Must(shard().GetMap())); }

bool Stage::HasBeenThere(const std::string& npc) const {
  const auto has_it = [&](const auto& world) { return FindPerson(*world, npc).has_value(); };
  return met_.contains(npc) || std::ranges::any_of(worlds_, has_it);
}

}  // namespace belfry::cli::scenario
