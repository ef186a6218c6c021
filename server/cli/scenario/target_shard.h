#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "belfry/client.h"
#include "cli/client/remote.h"
#include "cli/scenario/local_shard.h"
#include "content/model/diagnostic.h"

namespace belfry::cli::scenario {

// The shard that a scenario runs against, live or local, with checks that the ids in a step exist
// there. Its methods throw StepError.
class TargetShard {
 public:
  // The loader's errors and warnings are added to the two lists.
  TargetShard(std::optional<ConnectionFlags> server, std::vector<content::Diagnostic>& errors,
              std::vector<content::Diagnostic>& warnings)
      : server_(std::move(server)), errors_(errors), warnings_(warnings) {}

  bool is_live() const { return server_.has_value(); }

  // On first use, connects to the live shard or starts the local one, with the clock paused.
  Client& shard();
  Director& director() { return shard().director(); }
  Admin& admin();

  void UseWorld(const std::filesystem::path& folder);
  void Start(GameTime time);

  // A `folder` replaces the scenario's world, unless the shard refuses it.
  void Restart(const std::optional<std::filesystem::path>& folder);
  void Reload(const std::optional<std::filesystem::path>& folder);

  void RequireMarker(const std::string& id);
  void RequireSpace(const std::string& name);
  void RequireRoom(const std::string& id);

  // Unset if the NPC has been removed. Throws for an id that never existed. A live shard cannot
  // tell the two apart, so there `may_be_unknown` accepts any id.
  std::optional<NpcReport> FindNpc(const std::string& id, bool may_be_unknown = false);
  Npc GetNpc(const std::string& id);

  FlagStatus GetFlag(const std::string& name);

  // The public flags that a watch opened now is told are on.
  std::vector<std::string> WatchPublicFlags();

  // Records that an NPC has existed, even if no loaded content has it.
  void Remember(const std::string& npc) { known_npcs_.insert(npc); }

 private:
  void Read(const std::filesystem::path& folder);
  void NewShard(std::optional<GameTime> start);
  void Boot();
  ConnectionFlags connection() const {
    return server_ ? *server_ : ConnectionFlags{local_->address()};
  }
  void Reconnect();
  const Map& map();
  bool HasExisted(const std::string& npc) const;

  const std::optional<ConnectionFlags> server_;
  std::vector<content::Diagnostic>& errors_;
  std::vector<content::Diagnostic>& warnings_;

  std::filesystem::path folder_;
  std::vector<std::shared_ptr<const content::World>> worlds_;  // Each loaded, latest last.
  std::set<std::string> known_npcs_;

  std::unique_ptr<LocalShard> local_;
  std::unique_ptr<Client> client_;
  std::unique_ptr<Admin> admin_;
  std::optional<Map> map_;
};

}  // namespace belfry::cli::scenario
