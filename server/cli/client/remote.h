#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "belfry/client.h"
#include "belfry/v1/admin_service.pb.h"
#include "cli/commands/commands.h"
#include "cli/parse/directions.h"

// The clients and lookups that commands use on a running shard.
namespace belfry::cli {

std::unique_ptr<Client> Connect(const ConnectionFlags& connection);

// The same, but queries wait as long as changes do. For a command that asks something before its
// change: on a retry, the shard may still be busy with the first try.
std::unique_ptr<Client> ConnectWithLongTimeout(const ConnectionFlags& connection);

// A client of AdminService, which the SDK leaves out. Calls block, and lists fetch every page.
class Admin {
 public:
  explicit Admin(const ConnectionFlags& connection);
  ~Admin();

  Result<v1::GetStatusResponse> GetStatus();
  Result<v1::ListNpcsResponse> ListNpcs(const v1::ListNpcsRequest& request);
  Result<v1::ListTalksResponse> ListTalks(const v1::ListTalksRequest& request);
  Result<v1::ListWatchersResponse> ListWatchers(const v1::ListWatchersRequest& request);
  Result<v1::DropWatchersResponse> DropWatchers(const v1::DropWatchersRequest& request);

  Result<v1::ExplainNpcResponse> ExplainNpc(const std::string& npc_id);
  Result<Forecast> Preview(const ForecastRequest& forecast, const std::vector<Flag>& flags);

  Result<v1::ExportPlayerResponse> ExportPlayer(const std::string& player_id);

  Result<v1::ErasePlayerResponse> ErasePlayer(const std::string& player_id, bool purge);
  Result<v1::ReloadResponse> Reload(bool dry_run, const std::string& request_id = "");

  // Streams a backup, passing each chunk to `take` on another thread. Cancels if `take` returns
  // false. Returns the size in bytes.
  Result<uint64_t> Backup(const std::function<bool(const std::string&)>& take);

 private:
  std::unique_ptr<Connection> connection_;
};

// Removes NPCs. The result is when they come back, if they do.
Result<std::optional<GameTime>> RemoveNpcs(Director& director, const Removal& removal,
                                           const std::string& request_id = "");

// The marker, or an error that suggests the nearest name.
Result<Marker> FindMarker(const Map& map, const std::string& id);

// An error that suggests the nearest name, unless a marker or a room is in this space.
Result<Done> CheckSpace(Client& shard, const std::string& name);

// Where a player stands to talk to `npc`: a metre away, on the side of the origin, or at its own
// point if it would not be present from there.
Result<Point> Beside(Client& shard, const Npc& npc, const std::string& player);

}  // namespace belfry::cli
