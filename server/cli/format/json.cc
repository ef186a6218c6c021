#include "cli/format/json.h"

#include <json/reader.h>
#include <json/writer.h>

#include <iostream>
#include <sstream>

#include "base/time.h"
#include "cli/format/text.h"

namespace belfry::cli {
namespace {

Json::Value ParseData(const std::string& json) {
  Json::Value data;
  if (!json.empty()) std::istringstream(json) >> data;
  return data;
}

template <typename Number>
Json::Value NumberOrNull(std::optional<Number> number) {
  return number ? *number : Json::Value();
}

Json::Value MillisOrNull(std::optional<GameDuration> duration) {
  return duration ? duration->count() : Json::Value();
}

Json::Value OffsetToJson(const Offset& offset) {
  return ToJson(std::vector{offset.x, offset.y, offset.z});
}

Json::Value ExpiryToJson(const Expiry& expiry) {
  const auto* time = std::get_if<GameTime>(&expiry);
  return time != nullptr ? ToJson(*time) : Json::Value();
}

Json::Value AreaToJson(const Area& area) {
  if (const auto* circle = std::get_if<Circle>(&area)) {
    return Object({{"circle", Object({{"center", ToJson(circle->center)},
                                      {"radius_mm", circle->radius_mm}})}});
  }
  if (const auto* box = std::get_if<Box>(&area)) {
    return Object({{"box", Object({{"min", ToJson(box->min)}, {"max", ToJson(box->max)}})}});
  }
  if (const auto* named = std::get_if<NamedNpcs>(&area))
    return Object({{"npcs", ToJson(named->ids)}});
  return Object({{"everything", true}});
}

// The members that an NPC and the NPC of an event share.
template <typename AnyNpc>
Json::Value CommonNpcFields(const AnyNpc& npc, const Point& position) {
  return Object({
      {"id", npc.id},
      {"state", ToJson(NameOf(npc.state))},
      {"driver", ToJson(NameOf(npc.driver))},
      {"driver_id", OrNull(npc.driver_id)},
      {"mode", ToJson(NameOf(npc.mode))},
      {"place", npc.place},
      {"to", OrNull(npc.to)},
      {"position", ToJson(position)},
  });
}

}  // namespace

Json::Value Object(std::initializer_list<std::pair<const char*, Json::Value>> members) {
  Json::Value object(Json::objectValue);
  for (const auto& [name, value] : members) object[name] = value;
  return object;
}

Json::Value OrNull(const std::string& text) { return text.empty() ? Json::Value() : text; }

Json::Value ToJson(int32_t number) { return number; }

Json::Value ToJson(std::string_view text) { return std::string(text); }

Json::Value ToJson(std::optional<GameTime> time) {
  return time ? base::ToMillis(*time) : Json::Value();
}

Json::Value ToJson(const Point& point) {
  return Object({{"x_mm", point.x}, {"y_mm", point.y}, {"z_mm", point.z}, {"space", point.space}});
}

Json::Value ToJson(const Clock& clock) {
  return Object({
      {"time", base::FormatTime(clock.time)},
      {"time_ms", ToJson(clock.time)},
      {"rate", clock.rate},
      {"paused", clock.paused},
      {"following", clock.following},
      {"generation", clock.generation},
  });
}

Json::Value ToJson(const Date& date) {
  return Object({{"season", date.season}, {"day", date.day}, {"weekday", date.weekday}});
}

Json::Value ToJson(const Npc& npc) {
  Json::Value walk(Json::arrayValue);
  for (const Waypoint& waypoint : npc.walk) {
    walk.append(
        Object({{"position", ToJson(waypoint.position)}, {"time_ms", ToJson(waypoint.time)}}));
  }
  Json::Value json = CommonNpcFields(npc, npc.last_position);
  json["name"] = npc.name;
  json["data"] = ParseData(npc.data_json);
  json["habits"] = Object({{"idle", ToJson(npc.habits.idle)},
                           {"topics", ToJson(npc.habits.topics)},
                           {"defends", npc.habits.defends},
                           {"data", ParseData(npc.habits.data_json)}});
  json["cut_off_from"] = OrNull(npc.cut_off_from);
  json["talk"] = ToJson(NameOf(npc.talk));
  json["animations"] = ToJson(npc.animations);
  json["topics"] = ToJson(npc.topics);
  json["animals"] = ToJson(npc.animals);
  json["plan_data"] = ParseData(npc.plan_data_json);
  json["partners"] = ToJson(npc.partners);
  json["seat"] = NumberOrNull(npc.seat);
  json["facing_deg"] = npc.facing_deg;
  json["walk"] = walk;
  json["room"] = OrNull(npc.last_room);
  json["demeanour"] = npc.demeanour;
  json["until_ms"] = ToJson(npc.until);
  json["leader_id"] = OrNull(npc.leader_id);
  json["away"] = npc.away;
  return json;
}

Json::Value ToJson(const Room& room) {
  Json::Value outline(Json::arrayValue);
  for (const auto [x, y] : room.outline) outline.append(ToJson(std::vector{x, y}));
  return Object({
      {"id", room.id},
      {"name", OrNull(room.name)},
      {"space", room.space},
      {"outline_mm", outline},
      {"height_mm",
       room.height ? ToJson(std::vector{room.height->low, room.height->high}) : Json::Value()},
      {"data", ParseData(room.data_json)},
  });
}

Json::Value ToJson(const Feelings& feelings) {
  return Object(
      {{"trust", feelings.trust}, {"fear", feelings.fear}, {"intimacy", feelings.intimacy}});
}

Json::Value ToJson(const Relationship& relationship) {
  Json::Value json = ToJson(relationship.feelings);
  json["npc_id"] = relationship.npc_id;
  json["player_id"] = relationship.player_id;
  json["demeanour"] = relationship.demeanour;
  json["from_model"] = relationship.from_model;
  json["turns"] = relationship.turn_count;
  const std::optional<Relationship::Turn>& turn = relationship.last_turn;
  json["last_turn"] = turn ? Object({{"time_ms", ToJson(turn->time)},
                                     {"interaction_id", OrNull(turn->interaction_id)},
                                     {"text", OrNull(turn->text)}})
                           : Json::Value();
  return json;
}

Json::Value ToJson(const Reaction& reaction) {
  return Object({{"relationship", ToJson(reaction.relationship)},
                 {"before", ToJson(reaction.before)},
                 {"interaction_data", ParseData(reaction.interaction_data_json)}});
}

Json::Value ToJson(const Scene::Member& member) {
  return Object({{"npc", ToJson(member.npc)},
                 {"relationship", ToJson(member.relationship)},
                 {"set_off_ms", ToJson(member.set_off)}});
}

Json::Value ToJson(const Scene& scene) {
  return Object({
      {"time_ms", ToJson(scene.time)},
      {"date", ToJson(scene.date)},
      {"room_id", OrNull(scene.room_id)},
      {"room_name", OrNull(scene.room_name)},
      {"members", ToJson(scene.members)},
      {"omitted", scene.omitted_count},
      {"text", scene.text},
  });
}

Json::Value ToJson(const Place& place) {
  return Object({
      {"marker", place.marker},
      {"offset_mm", OffsetToJson(place.offset)},
      {"radius_mm", place.radius_mm},
      {"facing_deg", NumberOrNull(place.facing_deg)},
      {"wait_ms", MillisOrNull(place.wait)},
  });
}

Json::Value ToJson(const Plan& plan) {
  const Condition& when = plan.when;
  return Object({
      {"mode", ToJson(NameOf(plan.mode))},
      {"places", ToJson(plan.places)},
      {"any_of", ToJson(plan.any_of)},
      {"room", OrNull(plan.room)},
      {"leader_id", OrNull(plan.leader_id)},
      {"offset_mm", plan.offset ? OffsetToJson(*plan.offset) : Json::Value()},
      {"radius_mm", plan.radius_mm},
      {"wait_ms", plan.wait.count()},
      {"longest_wait_ms", MillisOrNull(plan.longest_wait)},
      {"talk", ToJson(NameOf(plan.talk))},
      {"animations", ToJson(plan.animations)},
      {"topics", ToJson(plan.topics)},
      {"animals", ToJson(plan.animals)},
      {"with", ToJson(plan.with)},
      {"when", Object({{"seasons", ToJson(when.seasons)},
                       {"weekdays", ToJson(when.weekdays)},
                       {"days", ToJson(when.days)},
                       {"flags", ToJson(when.flags)},
                       {"not_flags", ToJson(when.not_flags)},
                       {"chance", NumberOrNull(when.chance)}})},
      {"data", ParseData(plan.data_json)},
  });
}

Json::Value ToJson(const DirectionProblem& problem) {
  return Object({
      {"kind", ToJson(NameOf(problem.kind))},
      {"npc_ids", ToJson(problem.npc_ids)},
      {"npc_count", problem.npc_count},
      {"reason", problem.reason},
      {"message", problem.message},
  });
}

Json::Value ToJson(const Order& order) {
  return Object({
      {"id", order.id},
      {"npc_ids", ToJson(order.npc_ids)},
      {"plans", ToJson(order.plans)},
      {"start_ms", ToJson(order.start)},
      {"until_ms", ExpiryToJson(order.expiry)},
      {"priority", order.priority},
      {"hurry", order.hurry},
      {"problems", ToJson(order.problems)},
  });
}

Json::Value ToJson(const Raid& raid) {
  return Object({
      {"id", raid.id},
      {"area", AreaToJson(raid.area)},
      {"rally", raid.rally ? ToJson(*raid.rally) : Json::Value()},
      {"until_ms", ExpiryToJson(raid.expiry)},
      {"problems", ToJson(raid.problems)},
  });
}

Json::Value ToJson(const ControlLease& lease) {
  return Object({
      {"token", lease.token},
      {"npc_id", lease.npc_id},
      {"position", ToJson(lease.position)},
      {"lease_left_ms", lease.lease_left.count()},
      {"allow_talks", lease.allow_talks},
  });
}

Json::Value ToJson(const Event& event) {
  Json::Value json = Object({{"event", ToJson(NameOf(event.kind))},
                             {"cursor", ToText(event.cursor)},
                             {"time_ms", ToJson(event.time)}});
  if (!event.npc.id.empty()) {
    json["npc"] = CommonNpcFields(event.npc, event.npc.position);
    json["npc"]["previous_state"] = ToJson(NameOf(event.npc.previous_state));
  }
  if (!event.player_id.empty()) json["player_id"] = event.player_id;
  if (event.kind == EventKind::kTalkEnded) json["reason"] = ToJson(NameOf(event.talk_end));
  if (event.relationship) json["relationship"] = ToJson(*event.relationship);
  if (event.hop) json["hop"] = true;
  if (!event.subject.empty()) json["subject"] = event.subject;
  return json;
}

Json::Value ToJson(const Error& error) {
  Json::Value json = Object({{"reason", OrNull(error.reason)}, {"message", error.message}});
  if (error.retry_after) json["retry_after_ms"] = error.retry_after->count();
  if (error.retry_at) json["retry_at_ms"] = ToJson(error.retry_at);
  return json;
}

Json::Value ToJson(const content::Diagnostic& diagnostic) {
  return Object({{"code", OrNull(diagnostic.code)},
                 {"file", diagnostic.file},
                 {"line", diagnostic.line},
                 {"column", diagnostic.column},
                 {"message", diagnostic.message}});
}

void PrintJson(const Json::Value& value) {
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "";
  writer["precision"] = 15;
  std::cout << Json::writeString(writer, value) << "\n" << std::flush;
}

}  // namespace belfry::cli
