#include "cli/scenario/local_shard.h"

#include <cstdlib>
#include <system_error>
#include <utility>

#include "content/load.h"

namespace belfry::cli::scenario {

LocalShard::LocalShard(std::optional<content::GameTime> start) : start_(start) {
  std::string folder = std::filesystem::temp_directory_path() / "belfry-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder);
  }
  folder_ = folder;
}

LocalShard::~LocalShard() {
  server_.reset();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

absl::Status LocalShard::Boot(const std::shared_ptr<const content::World>& world) {
  if (server_ != nullptr) {
    if (absl::Status saved = server_->Stop(); !saved.ok()) return saved;
  }
  shard::Options options{.database = folder_ / "shard.db", .start_paused = true, .start = start_};
  // Real time stands still too, so that no talk ends because the machine is slow.
  options.clocks.monotonic = [] { return sim::RealTime(); };
  options.read_content = [this](const std::vector<std::string>& spaces) {
    const std::lock_guard lock(mutex_);
    return content::LoadWorld(world_folder_, spaces);
  };
  auto started = rpc::Server::Start(world, options, {.address = {"127.0.0.1", 0}});
  if (!started.ok()) return started.status();
  server_ = *std::move(started);
  return absl::OkStatus();
}

void LocalShard::ReadFrom(const std::filesystem::path& world_folder) {
  const std::lock_guard lock(mutex_);
  world_folder_ = world_folder;
}

}  // namespace belfry::cli::scenario
