#include "belfry/client.h"

#include <utility>

#include "connection/connection.h"
#include "connection/stubs.h"

namespace belfry {
namespace {

void AddPage(const v1::GetMapResponse& page, Map& map) {
  map.world_id = page.world_id();
  map.data_json = page.data_json();
  map.earshot_mm = page.earshot_mm();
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

std::optional<Stretch> ToMeeting(const v1::ForecastResponse& response) {
  Forecast forecast;
  AddToForecast(response, forecast);
  if (forecast.itineraries.empty() || forecast.itineraries[0].stretches.empty())
    return std::nullopt;
  return forecast.itineraries[0].stretches[0];
}

}  // namespace

std::unique_ptr<Client> Client::Connect(ClientOptions options) {
  return std::unique_ptr<Client>(new Client(std::make_shared<Connection>(std::move(options))));
}

void Client::SetToken(const std::string& token) { connection_->token().Set(token); }

std::unique_ptr<View> Client::Watch(const Area& area) {
  return std::unique_ptr<View>(new View(connection_, area));
}

std::unique_ptr<SceneView> Client::WatchScene(const Viewpoint& viewpoint) {
  return std::unique_ptr<SceneView>(new SceneView(connection_, viewpoint));
}

std::unique_ptr<Talk> Client::BeginTalk(const TalkRequest& request) {
  return std::unique_ptr<Talk>(new Talk(connection_, request));
}

Pending<Map> Client::GetMap() {
  return connection_->AskPages<Map>(&WorldStub::AsyncGetMap, v1::GetMapRequest(), AddPage);
}

Pending<Calendar> Client::GetCalendar() {
  v1::GetMapRequest request;
  request.set_page_size(1);
  return connection_->Ask(&WorldStub::AsyncGetMap, request, connection_->patience(),
                          [](const auto& response) { return FromWire(response.calendar()); });
}

Pending<std::vector<Room>> Client::ListRooms() {
  return connection_->AskPages<std::vector<Room>>(
      &WorldStub::AsyncListRooms, v1::ListRoomsRequest(),
      [](const auto& page, auto& rooms) { AppendFromWire(page.rooms(), rooms); });
}

Pending<Clock> Client::GetClock() {
  return connection_->Ask(&WorldStub::AsyncGetClock, v1::GetClockRequest(), connection_->patience(),
                          [](const auto& response) { return FromWire(response.clock()); });
}

Pending<NpcReport> Client::GetNpc(const std::string& id) {
  v1::GetNpcRequest request;
  request.set_npc_id(id);
  return connection_->Ask(&WorldStub::AsyncGetNpc, request, connection_->patience(), ToReport);
}

Pending<LevelList> Client::ListLevels() {
  const auto add = [](const v1::ListLevelsResponse& page, LevelList& list) {
    AppendFromWire(page.levels(), list.levels);
    list.version = page.version();
  };
  return connection_->AskPages<LevelList>(&WorldStub::AsyncListLevels, v1::ListLevelsRequest(),
                                          add);
}

Pending<Ground> Client::GetGround(const std::string& space) {
  v1::GetGroundRequest request;
  request.set_space(space);
  return connection_->AskPages<Ground>(&WorldStub::AsyncGetGround, request, AddToGround);
}

Pending<std::vector<Way>> Client::ListWays() {
  return connection_->AskPages<std::vector<Way>>(
      &WorldStub::AsyncListWays, v1::ListWaysRequest(),
      [](const auto& page, auto& ways) { AppendFromWire(page.ways(), ways); });
}

Pending<Forecast> Client::GetForecast(const ForecastRequest& request) {
  return connection_->AskPages<Forecast>(&WorldStub::AsyncForecast, ToWire(request), AddToForecast);
}

Pending<std::optional<Stretch>> Client::NextMeeting(const std::string& npc_id,
                                                    const std::string& marker) {
  const ForecastRequest request{.npc_ids = {npc_id}, .marker = marker, .next_meeting = true};
  return connection_->Ask(&WorldStub::AsyncForecast, ToWire(request), connection_->patience(),
                          ToMeeting);
}

Pending<Scene> Client::GetScene(const Viewpoint& viewpoint) {
  v1::GetSceneRequest request;
  *request.mutable_viewpoint() = ToWire(viewpoint);
  return connection_->Ask(&WorldStub::AsyncGetScene, request, connection_->patience(),
                          [](const auto& response) { return FromWire(response.scene()); });
}

Pending<Relationship> Client::GetRelationship(const std::string& npc_id,
                                              const std::string& player_id) {
  v1::GetRelationshipRequest request;
  request.set_npc_id(npc_id);
  request.set_player_id(player_id);
  return connection_->Ask(&WorldStub::AsyncGetRelationship, request, connection_->patience(),
                          [](const auto& response) { return FromWire(response.relationship()); });
}

Pending<std::vector<Relationship>> Client::ListRelationships(const std::string& player_id) {
  v1::ListRelationshipsRequest request;
  request.set_player_id(player_id);
  return connection_->AskPages<std::vector<Relationship>>(
      &WorldStub::AsyncListRelationships, request,
      [](const auto& page, auto& all) { AppendFromWire(page.relationships(), all); });
}

}  // namespace belfry
