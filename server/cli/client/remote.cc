#include "cli/client/remote.h"

#include <algorithm>
#include <concepts>
#include <future>
#include <set>
#include <variant>

#include "base/spelling.h"
#include "belfry/v1/admin_service.grpc.pb.h"
#include "cli/client/connect.h"
#include "connection/stream_call.h"

namespace belfry::cli {
namespace {

using AdminStub = v1::AdminService::Stub;

constexpr Connection::RetryPolicy kLongCall{.retry_for = {}, .timeout = kLongTimeout};
constexpr auto kIdentity = [](const auto& response) { return response; };

template <typename Request, typename Response>
Result<Response> AllPages(Connection& connection, Method<AdminStub, Request, Response> method,
                          const Request& request) {
  const auto add = [](const Response& page, Response& all) { all.MergeFrom(page); };
  return connection.AskPages<Response>(method, request, add).Wait();
}

}  // namespace

std::unique_ptr<Client> Connect(const ConnectionFlags& connection) {
  return Client::Connect(OptionsFor(connection));
}

std::unique_ptr<Client> ConnectWithLongTimeout(const ConnectionFlags& connection) {
  ClientOptions options = OptionsFor(connection);
  options.timeout = kLongTimeout;
  return Client::Connect(options);
}

Admin::Admin(const ConnectionFlags& connection)
    : connection_(std::make_unique<Connection>(OptionsFor(connection))) {}

Admin::~Admin() = default;

Result<v1::GetStatusResponse> Admin::GetStatus() {
  return connection_->Ask(&AdminStub::AsyncGetStatus, {}, connection_->patience(), kIdentity)
      .Wait();
}

Result<v1::ListNpcsResponse> Admin::ListNpcs(const v1::ListNpcsRequest& request) {
  return AllPages(*connection_, &AdminStub::AsyncListNpcs, request);
}

Result<v1::ListTalksResponse> Admin::ListTalks(const v1::ListTalksRequest& request) {
  return AllPages(*connection_, &AdminStub::AsyncListTalks, request);
}

Result<v1::ListWatchersResponse> Admin::ListWatchers(const v1::ListWatchersRequest& request) {
  return AllPages(*connection_, &AdminStub::AsyncListWatchers, request);
}

Result<v1::DropWatchersResponse> Admin::DropWatchers(const v1::DropWatchersRequest& request) {
  return connection_
      ->Ask(&AdminStub::AsyncDropWatchers, request, connection_->patience_for_change(), kIdentity)
      .Wait();
}

Result<v1::ExplainNpcResponse> Admin::ExplainNpc(const std::string& npc_id) {
  v1::ExplainNpcRequest request;
  request.set_npc_id(npc_id);
  return connection_->Ask(&AdminStub::AsyncExplainNpc, request, connection_->patience(), kIdentity)
      .Wait();
}

Result<Forecast> Admin::Preview(const ForecastRequest& forecast, const std::vector<Flag>& flags) {
  v1::PreviewRequest request;
  *request.mutable_forecast() = ToWire(forecast);
  ListToWire(flags, request.mutable_flags());
  Forecast all;
  do {
    const Result<v1::PreviewResponse> page =
        connection_->Ask(&AdminStub::AsyncPreview, request, kLongCall, kIdentity).Wait();
    if (!page.ok()) return page.error();
    AddToForecast(page->forecast(), all);
    request.mutable_forecast()->set_page_token(page->forecast().next_page_token());
  } while (!request.forecast().page_token().empty());
  return all;
}

Result<v1::ExportPlayerResponse> Admin::ExportPlayer(const std::string& player_id) {
  v1::ExportPlayerRequest request;
  request.set_player_id(player_id);
  return AllPages(*connection_, &AdminStub::AsyncExportPlayer, request);
}

Result<v1::ErasePlayerResponse> Admin::ErasePlayer(const std::string& player_id, bool purge) {
  v1::ErasePlayerRequest request;
  request.set_player_id(player_id);
  request.set_purge(purge);
  return connection_
      ->Ask(&AdminStub::AsyncErasePlayer, request, connection_->patience_for_change(), kIdentity)
      .Wait();
}

Result<v1::ReloadResponse> Admin::Reload(bool dry_run, const std::string& request_id) {
  v1::ReloadRequest request;
  request.set_request_id(request_id.empty() ? NewId() : request_id);
  request.set_dry_run(dry_run);
  const Connection::RetryPolicy policy = dry_run ? kLongCall : connection_->patience_for_change();
  return connection_->Ask(&AdminStub::AsyncReload, request, policy, kIdentity).Wait();
}

Result<uint64_t> Admin::Backup(const std::function<bool(const std::string&)>& take) {
  using Call = StreamCall<v1::BackupResponse>;
  uint64_t taken = 0;
  uint64_t size = 0;
  std::shared_ptr<Call> call;
  const auto on_piece = [&](const v1::BackupResponse& message) {
    size = message.size_bytes();
    if (!take(message.piece())) return call->Cancel();
    taken += message.piece().size();
  };
  const auto ended = std::make_shared<std::promise<Error>>();
  const auto on_end = [ended](const Error& error) { ended->set_value(error); };
  const auto on_new_token = [on_end] {
    on_end({.message = "the access token was renewed before the backup was whole"});
  };
  std::future<Error> end = ended->get_future();
  call = std::make_shared<Call>(*connection_, Call::Listener{on_piece, on_end, on_new_token});
  connection_->Post([call] { call->Start(&AdminStub::AsyncBackup, v1::BackupRequest()); });
  const Error error = end.get();
  if (size == 0 || taken != size) return error;
  return size;
}

Result<std::optional<GameTime>> RemoveNpcs(Director& director, const Removal& removal,
                                           const std::string& request_id) {
  const auto remove_until = [&](const auto& end) -> Result<std::optional<GameTime>> {
    const Result<GameTime> back =
        director.RemoveNpcsTemporarily(removal.npc_ids, end, request_id).Wait();
    if (!back.ok()) return back.error();
    return std::optional(*back);
  };
  if (const auto* time = std::get_if<GameTime>(&removal.expiry)) return remove_until(*time);
  if (const auto* span = std::get_if<GameDuration>(&removal.expiry)) return remove_until(*span);
  Pending<Done> pending = director.RemoveNpcs(removal.npc_ids, request_id);
  const Result<Done>& done = pending.Wait();
  if (!done.ok()) return done.error();
  return std::optional<GameTime>();
}

Result<Marker> FindMarker(const Map& map, const std::string& id) {
  const auto found = std::ranges::lower_bound(map.markers, id, {}, &Marker::id);
  if (found != map.markers.end() && found->id == id) return *found;
  base::NearestName nearest(id);
  for (const Marker& marker : map.markers) nearest.Consider(marker.id);
  return Error{ErrorCode::kInvalid, "INVALID_FIELD",
               "no marker " + base::Quoted(id) + nearest.Hint()};
}

Result<Done> CheckSpace(Client& shard, const std::string& name) {
  if (name.empty()) return Done();
  const Pending<Map> asked_map = shard.GetMap();
  const Pending<std::vector<Room>> asked_rooms = shard.ListRooms();
  const Result<Map>& map = asked_map.Wait();
  if (!map.ok()) return map.error();
  const Result<std::vector<Room>>& rooms = asked_rooms.Wait();
  if (!rooms.ok()) return rooms.error();
  std::set<std::string> spaces;
  for (const Marker& marker : map->markers) spaces.insert(marker.position.space);
  for (const Room& room : *rooms) spaces.insert(room.space);
  if (spaces.contains(name)) return Done();
  base::NearestName nearest(name);
  for (const std::string& space : spaces) nearest.Consider(space);
  return Error{ErrorCode::kInvalid, "INVALID_FIELD",
               "no space " + base::Quoted(name) + nearest.Hint()};
}

Result<Point> Beside(Client& shard, const Npc& npc, const std::string& player) {
  Point point = npc.last_position;
  point.x += point.x > 0 ? -1_m : 1_m;
  const Result<Scene> scene = shard.GetScene({player, point}).Wait();
  if (!scene.ok()) return scene.error();
  return scene->Find(npc.id) != nullptr ? point : npc.last_position;
}

}  // namespace belfry::cli
