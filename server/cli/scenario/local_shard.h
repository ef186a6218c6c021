#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/server.h"
#include "base/temporary_folder.h"

namespace belfry::cli::scenario {

// A real shard in this process, on a free loopback port, with a paused clock and a database that
// lasts as long as this object.
class LocalShard {
 public:
  explicit LocalShard(std::optional<base::GameTime> start) : start_(start) {}

  // Stops it cleanly if it is running, and starts it from its database. The address changes.
  absl::Status Boot(const std::shared_ptr<const content::World>& world);

  // Where a reload finds the content.
  void ReadFrom(const std::filesystem::path& world_folder);

  std::string address() const { return server_->address().ToString(); }

 private:
  std::optional<base::GameTime> start_;
  base::TemporaryFolder folder_;
  std::mutex mutex_;  // Guards the one below, which the shard reads on a thread of its own.
  std::filesystem::path world_folder_;
  std::unique_ptr<app::Server> server_;
};

}  // namespace belfry::cli::scenario
