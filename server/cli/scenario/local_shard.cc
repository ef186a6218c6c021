#include "cli/scenario/local_shard.h"

#include <utility>

#include "content/load.h"

namespace belfry::cli::scenario {

absl::Status LocalShard::Boot(const std::shared_ptr<const content::World>& world) {
  if (server_ != nullptr) {
    if (absl::Status saved = server_->Stop(); !saved.ok()) return saved;
  }
  engine::Options options{
      .database = folder_.path() / "shard.db", .start_paused = true, .start = start_};
  // Real time stands still too, so that no talk ends because the machine is slow.
  options.clocks.monotonic = [] { return base::RealTime(); };
  options.read_content = [this](const content::World* previous) {
    const std::lock_guard lock(mutex_);
    return content::LoadWorld(world_folder_, previous);
  };
  auto started = app::Server::Start(world, options, {.address = {"127.0.0.1", 0}});
  if (!started.ok()) return started.status();
  server_ = *std::move(started);
  return absl::OkStatus();
}

void LocalShard::ReadFrom(const std::filesystem::path& world_folder) {
  const std::lock_guard lock(mutex_);
  world_folder_ = world_folder;
}

}  // namespace belfry::cli::scenario
