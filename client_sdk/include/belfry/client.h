#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "belfry/director.h"
#include "belfry/directory.h"
#include "belfry/forecast.h"
#include "belfry/level.h"
#include "belfry/map.h"
#include "belfry/relationship.h"
#include "belfry/result.h"
#include "belfry/scene.h"
#include "belfry/talk.h"
#include "belfry/types.h"
#include "belfry/view.h"

namespace belfry {

struct TlsOptions {
  // The certificates to trust, as PEM text. If it is empty, they are the system's.
  std::string trusted_pem;

  // The name that the shard's certificate must have, if not the host in its address.
  std::string server_name;
};

struct ClientOptions {
  std::string address = "127.0.0.1:7420";

  // How long a call keeps trying while the shard is out of reach. Streams try for ever.
  std::chrono::milliseconds retry_for = std::chrono::seconds(5);

  // How long each try waits for an answer.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);

  // Without this, all is sent in the clear, the access token too.
  std::optional<TlsOptions> tls;

  // The access token to begin with, for a shard that has keys.
  std::string token;

  // Gets a fresh access token, as from the game's login service, or nothing if it cannot now. It is
  // called at the start if `token` is empty, when three quarters of a token's life are over, and
  // when the shard refuses one. It has a thread of its own and may block, but the client's end
  // waits for it. If it outlasts `timeout`, it is called again on another thread.
  std::function<std::optional<std::string>()> fetch_token;

  // The `timeout` of the director's changes, if it differs. A jump in a large world can take long.
  std::optional<std::chrono::milliseconds> change_timeout;

  // Views then take far fewer bytes, for a little more of the shard's CPU and memory. A walk has
  // only the legs that are near the area, and `last_position` is where the first of those begins.
  bool compact_views = false;
};

// One NPC at one moment.
struct NpcReport {
  Npc npc;
  Clock clock;
  std::optional<GameTime> set_off;  // When it should next be on its way. Unset if it never is.
  std::string routine_id;           // Of the entry that it last set off for or took up.
};

// A connection to one shard, with a thread of its own that never calls the game's code. No method
// blocks, and all are thread-safe. What it makes may outlive it; whichever of them is destroyed
// last waits up to a second for calls under way, so that leases are ended and not left to expire.
class BELFRY_API Client {
 public:
  // Connects in the background, and again whenever the connection is lost.
  static std::unique_ptr<Client> Connect(ClientOptions options = {});

  // Views, event streams, talks and control all go on under the new one.
  void SetToken(const std::string& token);

  [[nodiscard]] std::unique_ptr<View> Watch(const Area& area);
  [[nodiscard]] std::unique_ptr<SceneView> WatchScene(const Viewpoint& viewpoint);
  [[nodiscard]] std::unique_ptr<Talk> BeginTalk(const TalkRequest& request);

  Pending<Map> GetMap();
  Pending<Calendar> GetCalendar();         // The map's, without the rest of it.
  Pending<std::vector<Room>> ListRooms();  // In order of id.
  Pending<Clock> GetClock();
  Pending<NpcReport> GetNpc(const std::string& id);

  Pending<LevelList> ListLevels();
  Pending<Ground> GetGround(const std::string& space = "");  // Of the space's level.
  Pending<std::vector<Way>> ListWays();                      // Those that can close.

  Pending<Forecast> GetForecast(const ForecastRequest& request);
  // The NPC's next stay at the marker in which it is awake and talks, if one is within 366 days.
  // GetForecast also says whether a seat that was taken as free may hide a sooner one.
  Pending<std::optional<Stretch>> NextMeeting(const std::string& npc_id, const std::string& marker);

  Pending<Scene> GetScene(const Viewpoint& viewpoint);
  Pending<Relationship> GetRelationship(const std::string& npc_id, const std::string& player_id);
  // Those that have had a turn, in order of NPC id.
  Pending<std::vector<Relationship>> ListRelationships(const std::string& player_id);

  // For a world that is split into zones. In any other, each of these gives this shard.
  Pending<ShardList> ListShards();
  Pending<ShardInfo> FindShardOfZone(const std::string& zone);
  // For a spawned NPC it may have to ask every live shard, with this client's token and TLS.
  Pending<ShardInfo> FindShardOfNpc(const std::string& npc_id);

  Director& director() { return director_; }

 private:
  explicit Client(const std::shared_ptr<Connection>& connection)
      : connection_(connection), director_(connection) {}

  std::shared_ptr<Connection> connection_;
  Director director_;
};

}  // namespace belfry
