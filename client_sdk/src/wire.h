#pragma once

#include <grpcpp/support/status.h>

#include <string>
#include <variant>
#include <vector>

#include "belfry/client.h"
#include "belfry/v1/director_service.pb.h"
#include "belfry/v1/forecast.pb.h"
#include "belfry/v1/level.pb.h"
#include "belfry/v1/map.pb.h"
#include "belfry/v1/scene.pb.h"
#include "belfry/v1/watch.pb.h"

// Conversion between the API's messages and the SDK's types.
namespace belfry {

inline GameTime TimeFromWire(int64_t ms) { return GameTime(GameDuration(ms)); }
inline int64_t ToWire(GameTime time) { return time.time_since_epoch().count(); }

// Converts an API enum value, or gives kUnknown for one that is newer than the SDK. The two are
// numbered alike, which a test checks.
template <typename Enum>
Enum Known(int number) {
  const auto value = static_cast<Enum>(number);
  return NameOf(value) == NameOf(Enum::kUnknown) ? Enum::kUnknown : value;
}

// The clock, the map, NPCs and errors, in wire.cc.

Point FromWire(const v1::Point& point);
Area FromWire(const v1::Area& area);
Clock FromWire(const v1::Clock& clock);
Date FromWire(const v1::Date& date);
Calendar FromWire(const v1::Calendar& calendar);
Seat FromWire(const v1::Seat& seat);
Marker FromWire(const v1::Marker& marker);
Road FromWire(const v1::Road& road);
std::vector<Waypoint> FromWire(const v1::Walk& walk);
Npc FromWire(const v1::Npc& npc);
Error FromWire(const grpc::Status& status, const std::string& address);

// Overwrites the fields of `npc` that an Activity carries.
void Update(Npc& npc, const v1::Activity& activity);

v1::Point ToWire(const Point& point);
v1::Area ToWire(const Area& area);

// Forecasts, in forecast.cc.

v1::ForecastRequest ToWire(const ForecastRequest& request);
void AddToForecast(const v1::ForecastResponse& page, Forecast& forecast);

// Rooms, levels and routes, in level_wire.cc.

Room FromWire(const v1::Room& room);
Level FromWire(const v1::Level& level);
Way FromWire(const v1::Way& way);
Route FromWire(const v1::FindRouteResponse& response);
void AddToGround(const v1::GetGroundResponse& page, Ground& ground);

v1::FindRouteRequest ToWire(const RouteRequest& request);

// Scenes and relationships, in scene_wire.cc.

Feelings FromWire(const v1::Feelings& feelings);
Relationship FromWire(const v1::Relationship& relationship);
Reaction FromWire(const v1::ReportInteractionResponse& response);
Scene::Member FromWire(const v1::Scene::Member& member);
Scene FromWire(const v1::Scene& scene);

v1::Feelings ToWire(const Feelings& feelings);
v1::Viewpoint ToWire(const Viewpoint& viewpoint);

// The director's requests and events, in director_wire.cc.

Flag FromWire(const v1::Flag& flag);
Condition FromWire(const v1::Condition& when);
Offset FromWire(const v1::Offset& offset);
Place FromWire(const v1::Place& place);
Plan FromWire(const v1::Plan& plan);
DirectionProblem FromWire(const v1::DirectionProblem& problem);
Order FromWire(const v1::Order& order);
Raid FromWire(const v1::Raid& raid);
ControlLease FromWire(const v1::Control& control);
Cursor FromWire(const v1::Cursor& cursor);
Event FromWire(const v1::Event& event);

v1::Flag ToWire(const Flag& flag);
v1::Condition ToWire(const Condition& when);
v1::Offset ToWire(const Offset& offset);
v1::Place ToWire(const Place& place);
v1::Plan ToWire(const Plan& plan);
v1::Order ToWire(const Order& order);
v1::Raid ToWire(const Raid& raid);
v1::Newcomer ToWire(const Newcomer& npc);
v1::Cursor ToWire(const Cursor& cursor);
v1::EventFilter ToWire(const EventFilter& filter);

// Sets `until_ms` or `duration_ms` from a variant that may hold a time or a duration.
template <typename End, typename Message>
void SetExpiry(const End& end, Message& message) {
  if (const auto* time = std::get_if<GameTime>(&end)) message.set_until_ms(ToWire(*time));
  if (const auto* span = std::get_if<GameDuration>(&end)) message.set_duration_ms(span->count());
}

// Lists, of messages or of plain values.

template <typename Item, typename Field>
void AppendFromWire(const Field& field, std::vector<Item>& items) {
  for (const auto& message : field) items.push_back(FromWire(message));
}

template <typename Field>
auto ListFromWire(const Field& field) {
  using Item = Field::value_type;
  if constexpr (std::derived_from<Item, google::protobuf::Message>) {
    std::vector<decltype(FromWire(Item()))> items;
    AppendFromWire(field, items);
    return items;
  } else {
    return std::vector<Item>(field.begin(), field.end());
  }
}

template <typename Item, typename Field>
void ListToWire(const std::vector<Item>& items, Field* field) {
  if constexpr (std::same_as<Item, typename Field::value_type>) {
    field->Assign(items.begin(), items.end());
  } else {
    for (const Item& item : items) *field->Add() = ToWire(item);
  }
}

}  // namespace belfry
