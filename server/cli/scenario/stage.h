#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "belfry/client.h"
#include "cli/remote.h"
#include "cli/scenario/local_shard.h"
#include "content/diagnostic.h"

namespace belfry::cli::scenario {

// The shard on which a scenario is played, live or its own, and the names that it has. Its methods
// throw Halt.
class Stage {
 public:
  // Faults in the content are added to `errors`.
  Stage(std::optional<Reach> server, std::vector<content::Diagnostic>& errors)
      : server_(std::move(server)), errors_(errors) {}

  bool is_live() const { return server_.has_value(); }

  // Ready for use, with its clock paused.
  Client& shard();
  Director& director() { return shard().director(); }
  Admin& admin();

  void UseWorld(const std::filesystem::path& folder);
  void Start(GameTime time);

  // With a folder, that is the world from now on, unless it is refused.
  void Restart(const std::optional<std::filesystem::path>& folder);
  void Reload(const std::optional<std::filesystem::path>& folder);

  void RequireMarker(const std::string& id);
  void RequireSpace(const std::string& name);
  void RequireRoom(const std::string& id);

  // Unset if the NPC is away. One that has never been there is a mistake, but a live shard cannot
  // say who has, so there `may_be_unknown` lets any name pass.
  std::optional<NpcReport> FindNpc(const std::string& id, bool may_be_unknown = false);
  Npc GetNpc(const std::string& id);

  // Notes an NPC that has been there, whatever the content says.
  void Remember(const std::string& npc) { met_.insert(npc); }

 private:
  void Read(const std::filesystem::path& folder);
  void NewShard(std::optional<GameTime> start);
  void Boot();
  Reach reach() const { return server_ ? *server_ : Reach{local_->address()}; }
  void Reconnect();
  const Map& map();
  bool HasBeenThere(const std::string& npc) const;

  const std::optional<Reach> server_;
  std::vector<content::Diagnostic>& errors_;

  std::filesystem::path folder_;
  std::vector<std::shared_ptr<const content::World>> worlds_;  // All so far; the last is folder_'s.
  std::set<std::string> met_;

  std::unique_ptr<LocalShard> local_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<Admin> admin_;
  std::optional<Map> map_;
};

}  // namespace belfry::cli::scenario
