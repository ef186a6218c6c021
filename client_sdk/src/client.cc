#include "belfry/client.h"

#include <utility>

#include "belfry/v1/world_service.grpc.pb.h"
#include "connection.h"

namespace belfry {
namespace {

using World = v1::WorldService::Stub;

struct MapDownload {
  Map map;
  std::promise<Result<Map>> promise;
};

void GetMapPage(Connection& connection, const std::string& token,
                const std::shared_ptr<MapDownload>& download) {
  v1::GetMapRequest request;
  request.set_page_token(token);
  const auto on_page = [&connection, download](const Result<v1::GetMapResponse>& page) {
    if (!page.ok()) return download->promise.set_value(page.error());
    Map& map = download->map;
    map.world_id = page->world_id();
    map.data_json = page->data_json();
    for (const v1::Marker& marker : page->markers()) {
      map.markers.push_back(
          {marker.id(), FromWire(marker.position()), marker.facing_deg(), marker.data_json()});
    }
    if (page->next_page_token().empty()) return download->promise.set_value(std::move(map));
    GetMapPage(connection, page->next_page_token(), download);
  };
  connection.Call(&World::AsyncGetMap, request, connection.patience(), on_page);
}

NpcReport ToReport(const v1::GetNpcResponse& response) {
  NpcReport report{FromWire(response.npc()), FromWire(response.clock())};
  if (response.has_set_off_ms()) report.set_off = TimeFromWire(response.set_off_ms());
  return report;
}

}  // namespace

std::unique_ptr<Client> Client::Connect(ClientOptions options) {
  return std::unique_ptr<Client>(new Client(std::make_shared<Connection>(std::move(options))));
}

std::unique_ptr<View> Client::Watch(const Area& area) {
  return std::unique_ptr<View>(new View(connection_, area));
}

std::unique_ptr<Talk> Client::BeginTalk(const TalkRequest& request) {
  return std::unique_ptr<Talk>(new Talk(connection_, request));
}

Pending<Map> Client::GetMap() {
  const auto download = std::make_shared<MapDownload>();
  Pending<Map> pending(download->promise.get_future());
  GetMapPage(*connection_, "", download);
  return pending;
}

Pending<Clock> Client::GetClock() {
  return connection_->Ask(&World::AsyncGetClock, v1::GetClockRequest(), connection_->patience(),
                          [](const auto& response) { return FromWire(response.clock()); });
}

Pending<NpcReport> Client::GetNpc(const std::string& id) {
  v1::GetNpcRequest request;
  request.set_npc_id(id);
  return connection_->Ask(&World::AsyncGetNpc, request, connection_->patience(), ToReport);
}

}  // namespace belfry
