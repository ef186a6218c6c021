#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <iostream>
#include <memory>

#include "api/handlers/levels/route_handler.h"
#include "base/spelling.h"
#include "cli/client/remote.h"
#include "cli/commands/design/design_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/values.h"
#include "cli/parse/what_if.h"
#include "codec/errors.h"
#include "content/load.h"
#include "wire.h"

namespace belfry::cli {
namespace {

// No marker's id has a comma.
RouteEnd ReadRouteEnd(const std::string& word, const std::optional<std::string>& own_space,
                      const std::string& common_space) {
  if (word.find(',') == std::string::npos) {
    if (!own_space) return word;
    throw UsageError(base::Quoted(word) + " is a marker, and only a point is given a space");
  }
  Point point = ReadPoint(Words(&word, 1));
  point.space = own_space.value_or(common_space);
  return point;
}

// All but its time, which depends on the clock.
RouteRequest ReadRouteRequest(const RouteFlags& flags) {
  const Words ends = Words(flags.words).last(2);
  return {.from = ReadRouteEnd(ends[0], flags.from_space, flags.space),
          .to = ReadRouteEnd(ends[1], flags.to_space, flags.space),
          .npc_id = flags.npc,
          .flags = ReadFlags(flags.flags)};
}

// As a new shard would answer.
Result<Route> RouteInWorld(const std::shared_ptr<const content::World>& world, RouteRequest request,
                           const RouteFlags& flags) {
  request.time = ReadUpcoming(flags.at, world->start);
  sim::ScheduleContext context(world);
  context.SetClock(world->start);
  const auto response = api::RouteHandler(context).Find(ToWire(request), world->start);
  if (response.ok()) return FromWire(*response);
  return Error{ErrorCode::kInvalid, codec::ReasonOf(response.status()),
               std::string(response.status().message())};
}

Result<Route> RouteOnShard(const ConnectionFlags& server, RouteRequest request,
                           const RouteFlags& flags) {
  const std::unique_ptr<Client> shard = Connect(server);
  const Result<Clock> clock = shard->GetClock().Wait();
  if (!clock.ok()) {
    Error error = clock.error();
    if (error.code == ErrorCode::kUnavailable)
      error.message += "; to use a folder instead, write belfry route WORLD FROM TO";
    return error;
  }
  request.time = ReadUpcoming(flags.at, clock->time);
  return shard->director().FindRoute(request).Wait();
}

std::string RouteEndToText(const RouteEnd& end) {
  const auto* point = std::get_if<Point>(&end);
  return point != nullptr ? ToText(*point) : std::get<std::string>(end);
}

// Such as "closed on the usual route: the gate north, the door from hall to cellar".
std::string ClosedToText(const Route& route) {
  std::vector<std::string> names;
  for (const Way& way : route.closed) {
    const Road* road = way.road();
    if (way.gate() != nullptr) names.push_back("the gate " + way.gate()->id);
    if (road != nullptr) {
      names.push_back(absl::StrCat(road->door ? "the door from " : "the road from ", road->from,
                                   " to ", road->to));
    }
  }
  names.erase(std::unique(names.begin(), names.end()), names.end());  // A gate may be in pieces.
  return "closed on the usual route: " + ToText(names);
}

Json::Value WayToJson(const Way& way) {
  if (const Road* road = way.road())
    return Object({{"kind", road->door ? "door" : "road"}, {"from", road->from}, {"to", road->to}});
  return Object({{"kind", "gate"}, {"id", way.gate() != nullptr ? way.gate()->id : ""}});
}

Json::Value RouteToJson(const Route& route) {
  Json::Value waypoints(Json::arrayValue);
  for (const auto& [position, door, marker] : route.waypoints) {
    waypoints.append(
        Object({{"position", ToJson(position)}, {"door", door}, {"marker", OrNull(marker)}}));
  }
  Json::Value closed(Json::arrayValue);
  for (const Way& way : route.closed) closed.append(WayToJson(way));
  return Object({{"found", route.found()},
                 {"time_ms", ToJson(route.time)},
                 {"length_mm", route.found() ? route.length_mm : Json::Value()},
                 {"duration_ms", route.duration ? route.duration->count() : Json::Value()},
                 {"waypoints", waypoints},
                 {"closed", closed}});
}

void PrintRoute(const Route& route, const std::string& npc_id) {
  Table table = {{"POSITION (mm)", "MARKER"}};
  for (const auto& [position, door, marker] : route.waypoints) {
    table.push_back({ToText(position), marker, door ? "through a door" : ""});
  }
  PrintTable(table);
  std::cout << absl::StrFormat("%.1f m", static_cast<double>(route.length_mm) / 1000);
  if (route.duration) {
    const int64_t seconds = std::chrono::round<std::chrono::seconds>(*route.duration).count();
    std::cout << ", which takes " << npc_id << " " << seconds / 60 << " min " << seconds % 60
              << " s";
  }
  std::cout << "\n";
  if (!route.closed.empty()) std::cout << "a detour; " << ClosedToText(route) << "\n";
}

Exit ReportRoute(const ClientFlags& client, const RouteRequest& request,
                 const Result<Route>& route) {
  if (!route.ok()) return Fail(client, route.error());
  if (client.json) {
    PrintJson(RouteToJson(*route));
    return route->found() ? Exit::kOk : Exit::kFailed;
  }
  if (route->found()) {
    PrintRoute(*route, request.npc_id);
    return Exit::kOk;
  }
  const std::string ends =
      "way from " + RouteEndToText(request.from) + " to " + RouteEndToText(request.to);
  if (route->closed.empty())
    return Fail(Exit::kFailed, "no " + ends + ", even with every way open");
  return Fail(Exit::kFailed, absl::StrCat("no open ", ends, " at ", FormatWithSeconds(route->time),
                                          "; ", ClosedToText(*route)));
}

}  // namespace

Exit ShowRoute(const ClientFlags& client, const RouteFlags& flags) {
  if (flags.words.size() < 2 || flags.words.size() > 3) {
    throw UsageError(
        "write belfry route [WORLD] FROM TO, where each end is a marker or a point X,Y[,Z] with "
        "no blanks; --space gives the points' space");
  }
  const RouteRequest request = ReadRouteRequest(flags);
  if (flags.words.size() == 2)
    return ReportRoute(client, request, RouteOnShard(client.server, request, flags));

  const content::LoadResult content = content::LoadWorld(flags.words[0]);
  if (content.world != nullptr)
    return ReportRoute(client, request, RouteInWorld(content.world, request, flags));
  if (!client.json) return Fail(content.errors);
  return Fail(client, {ErrorCode::kInvalid, "BAD_CONTENT", content.errors.front().ToString()});
}

}  // namespace belfry::cli
