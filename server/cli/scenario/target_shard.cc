#include "cli/scenario/target_shard.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/spelling.h"
#include "cli/scenario/step_error.h"
#include "content/load.h"
#include "content/model/person.h"

namespace belfry::cli::scenario {

namespace fs = std::filesystem;

Client& TargetShard::shard() {
  if (client_ != nullptr) return *client_;
  if (server_) {
    Reconnect();
    ValueOrThrow(client_->director().SetClock({.paused = true}));
  } else {
    NewShard(std::nullopt);
  }
  return *client_;
}

Admin& TargetShard::admin() {
  shard();
  if (admin_ == nullptr) admin_ = std::make_unique<Admin>(connection());
  return *admin_;
}

void TargetShard::UseWorld(const fs::path& folder) {
  if (is_live()) return;
  if (!worlds_.empty()) throw StepError(Exit::kBadInput, "the world is named twice");
  Read(folder);
}

void TargetShard::Start(GameTime time) {
  if (!is_live()) return NewShard(time);
  ValueOrThrow(director().SetClock({.time = time, .step = belfry::Step::kJump}));
}

void TargetShard::Restart(const std::optional<fs::path>& folder) {
  shard();
  if (folder) Read(*folder);
  Boot();
}

void TargetShard::Reload(const std::optional<fs::path>& folder) {
  Admin& caller = admin();
  if (!is_live()) local_->ReadFrom(folder.value_or(folder_));
  const v1::ReloadResponse report = ValueOrThrow(caller.Reload(/*dry_run=*/false));
  known_npcs_.insert(report.removed().begin(), report.removed().end());
  if (folder) Read(*folder);
  map_.reset();
}

void TargetShard::RequireMarker(const std::string& id) { ValueOrThrow(FindMarker(map(), id)); }

void TargetShard::RequireSpace(const std::string& name) { ValueOrThrow(CheckSpace(shard(), name)); }

void TargetShard::RequireRoom(const std::string& id) {
  base::NearestName nearest(id);
  for (const Room& room : ValueOrThrow(shard().ListRooms())) {
    if (room.id == id) return;
    nearest.Consider(room.id);
  }
  throw StepError(Exit::kBadInput, "no room " + base::Quoted(id) + nearest.Hint());
}

std::optional<NpcReport> TargetShard::FindNpc(const std::string& id, bool may_be_unknown) {
  const Result<NpcReport> report = shard().GetNpc(id).Wait();
  const bool is_removed = !report.ok() && report.error().code == ErrorCode::kNotFound &&
                          (HasExisted(id) || (may_be_unknown && is_live()));
  if (is_removed) return std::nullopt;
  return ValueOrThrow(report);
}

Npc TargetShard::GetNpc(const std::string& id) {
  if (const std::optional<NpcReport> report = FindNpc(id)) return report->npc;
  throw StepError(Exit::kFailed, id + " has been removed", "UNKNOWN_NPC");
}

FlagStatus TargetShard::GetFlag(const std::string& name) {
  base::NearestName nearest(name);
  for (const FlagStatus& flag : ValueOrThrow(director().DescribeFlags())) {
    if (flag.name == name) return flag;
    nearest.Consider(flag.name);
  }
  throw StepError(Exit::kBadInput, "no flag " + base::Quoted(name) + nearest.Hint());
}

std::vector<std::string> TargetShard::WatchPublicFlags() {
  const std::unique_ptr<View> view = shard().Watch(Circle{.radius_mm = 1});
  for (view->Poll(); !view->live(); view->Poll()) {
    if (const std::optional<Error>& error = view->error()) ValueOrThrow(Result<Done>(*error));
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return {view->public_flags().begin(), view->public_flags().end()};
}

void TargetShard::Read(const fs::path& folder) {
  const content::LoadResult loaded = content::LoadWorld(folder);
  errors_.insert(errors_.end(), loaded.errors.begin(), loaded.errors.end());
  warnings_.insert(warnings_.end(), loaded.warnings.begin(), loaded.warnings.end());
  if (loaded.world == nullptr) throw StepError(Exit::kBadInput, "the world does not load");
  folder_ = folder;
  worlds_.push_back(loaded.world);
}

void TargetShard::NewShard(std::optional<GameTime> start) {
  if (worlds_.empty()) throw StepError(Exit::kBadInput, "name the world first: world DIR");
  client_.reset();
  local_ = std::make_unique<LocalShard>(start);
  Boot();
}

void TargetShard::Boot() {
  const absl::Status booted = local_->Boot(worlds_.back());
  if (!booted.ok()) throw StepError(Exit::kFailed, std::string(booted.message()));
  Reconnect();
}

void TargetShard::Reconnect() {
  client_ = Connect(connection());
  admin_.reset();
  map_.reset();
}

const Map& TargetShard::map() {
  return map_ ? *map_ : map_.emplace(ValueOrThrow(shard().GetMap()));
}

bool TargetShard::HasExisted(const std::string& npc) const {
  const auto has_it = [&](const auto& world) { return FindPerson(*world, npc).has_value(); };
  return known_npcs_.contains(npc) || std::ranges::any_of(worlds_, has_it);
}

}  // namespace belfry::cli::scenario
