#include "belfry/client.h"

#include <utility>

#include "belfry/v1/world_service.grpc.pb.h"
#include "connection.h"

namespace belfry {
namespace {

using World = v1::WorldService::Stub;

void AddPage(const v1::GetMapResponse& page, Map& map) {
  map.world_id = page.world_id();
  map.data_json = page.data_json();
  map.calendar = FromWire(page.calendar());
  AppendFromWire(page.markers(), map.markers);
  AppendFromWire(page.roads(), map.roads);
}

NpcReport ToReport(const v1::GetNpcResponse& response) {
  NpcReport report{FromWire(response.npc()), FromWire(response.clock())};
  if (response.has_set_off_ms()) report.set_off = TimeFromWire(response.set_off_ms());
  report.routine_id = response.routine_id();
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
  return connection_->AskPages<Map>(&World::AsyncGetMap, v1::GetMapRequest(), AddPage);
}

Pending<Calendar> Client::GetCalendar() {
  v1::GetMapRequest request;
  request.set_page_size(1);
  return connection_->Ask(&World::AsyncGetMap, request, connection_->patience(),
                          [](const auto& response) { return FromWire(response.calendar()); });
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
