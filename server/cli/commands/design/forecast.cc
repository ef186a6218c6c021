#include <algorithm>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <memory>

#include "cli/client/connect.h"
#include "cli/client/remote.h"
#include "cli/commands/design/design_commands.h"
#include "cli/commands/play/bearer.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/values.h"
#include "cli/parse/what_if.h"

namespace belfry::cli {
namespace {

ForecastRequest ReadForecastRequest(const ForecastFlags& flags, GameTime now) {
  ForecastRequest request{.npc_ids = flags.npcs,
                          .marker = flags.marker,
                          .next_meeting = flags.next,
                          .jump = flags.jump};
  request.from = ReadUpcoming(flags.at ? flags.at : flags.from, now);
  request.until = flags.at
                      ? request.from
                      : ReadUpcoming(flags.until, request.from.value_or(now) + GameDuration(1));
  request.jump = request.jump || request.from.value_or(now) < now;
  return request;
}

using Forecaster = std::function<Result<Forecast>(const ForecastRequest&)>;

// An admin gets AdminService.Preview, and any other role WorldService.Forecast, which does less.
Forecaster ForecasterFor(const ConnectionFlags& server, const ForecastFlags& flags) {
  const std::vector<Flag> what_if = ReadFlags(flags.flags);
  const std::optional<access::Claims> bearer = BearerOf(server);
  if (!bearer || bearer->role == access::Role::kAdmin) {
    return [admin = std::make_shared<Admin>(server), what_if](const ForecastRequest& request) {
      return admin->Preview(request, what_if);
    };
  }
  if (!what_if.empty()) throw UsageError("--flag needs an admin's token");
  if (flags.npcs.empty() && flags.marker.empty()) {
    throw UsageError("name some NPCs or a --marker: a forecast of everyone needs an admin's token");
  }
  ClientOptions options = OptionsFor(server);
  options.retry_for = std::chrono::minutes(1);  // After a long forecast, a player has to wait.
  return [shard = std::shared_ptr<Client>(Client::Connect(options))](
             const ForecastRequest& request) { return shard->GetForecast(request).Wait(); };
}

// It wanders, or follows one who may, without leaving its place.
bool MovesAboutItsPlace(const Npc& npc) {
  const bool may_hop = npc.mode == Mode::kWander || npc.mode == Mode::kFollow;
  return may_hop && (npc.to.empty() || npc.to == npc.place);
}

std::string ForecastActivityToText(const Npc& npc) {
  const std::string mode(NameOf(npc.mode));
  const std::string stay = (npc.away ? "gone from " : "at ") + npc.place;
  const std::string where = npc.walk.empty() || MovesAboutItsPlace(npc)
                                ? stay
                                : std::string(NameOf(npc.state)) + " to " + npc.to;
  const std::string driver =
      npc.driver_id.empty() ? "" : ", by " + DriverToText(npc.driver, npc.driver_id);
  return where + " (" + mode + LeaderAndUntilToText(npc) + driver + ")";
}

std::string UncertaintyNote(const Stretch& stretch) {
  if (stretch.certainty == Certainty::kSure) return "";
  return stretch.certainty == Certainty::kSeatAssumed
             ? "unsure: takes a seat at " + stretch.seat_marker + " as free"
             : "unsure: others want the seats at " + stretch.seat_marker;
}

std::vector<std::string> AssumedSeatsOf(const Forecast& forecast) {
  return {forecast.assumed_seats.begin(), forecast.assumed_seats.end()};
}

std::string SpanOf(const Forecast& forecast) {
  if (forecast.from == forecast.until) return "at " + FormatWithSeconds(forecast.from);
  return "from " + FormatWithSeconds(forecast.from) + " until " + FormatWithSeconds(forecast.until);
}

// By NPC id, who else is at the marker when its next meeting begins.
using OthersByNpc = std::map<std::string, std::vector<std::string>>;

// A request for everyone at the marker at `time`. It jumps or runs the clock as `meeting` did,
// whose forecast started at `began`.
ForecastRequest RequestForEveryoneAt(GameTime time, const ForecastRequest& meeting,
                                     GameTime began) {
  if (meeting.jump) return {.marker = meeting.marker, .from = began, .until = time, .jump = true};
  if (!meeting.from && time == began) return {.marker = meeting.marker};  // `time` is now past.
  return {.marker = meeting.marker, .from = time, .until = time};
}

std::vector<std::string> OthersAt(GameTime time, const std::string& npc_id, const Forecast& all) {
  std::vector<std::string> ids;
  for (const Itinerary& other : all.itineraries) {
    const Stretch* stay = other.At(time);
    if (other.npc_id != npc_id && stay != nullptr && (stay->end > time || time == all.until))
      ids.push_back(other.npc_id);
  }
  return ids;
}

Json::Value ForecastToJson(const Forecast& forecast, const OthersByNpc& others_by_npc) {
  Json::Value itineraries(Json::arrayValue);
  for (const Itinerary& itinerary : forecast.itineraries) {
    Json::Value stretches(Json::arrayValue);
    for (const Stretch& stretch : itinerary.stretches) {
      stretches.append(Object({{"start_ms", ToJson(stretch.start)},
                               {"end_ms", ToJson(stretch.end)},
                               {"npc", ToJson(stretch.npc)},
                               {"certainty", ToJson(NameOf(stretch.certainty))},
                               {"seat_marker", OrNull(stretch.seat_marker)}}));
    }
    Json::Value& json = itineraries.append(
        Object({{"npc_id", itinerary.npc_id}, {"held", itinerary.held}, {"stretches", stretches}}));
    if (others_by_npc.contains(itinerary.npc_id))
      json["company"] = ToJson(others_by_npc.at(itinerary.npc_id));
  }
  return Object({{"from_ms", ToJson(forecast.from)},
                 {"until_ms", ToJson(forecast.until)},
                 {"itineraries", itineraries},
                 {"assumed_seats", ToJson(AssumedSeatsOf(forecast))}});
}

bool ContinuesWandering(const Stretch& before, const Stretch& next) {
  return MovesAboutItsPlace(before.npc) && MovesAboutItsPlace(next.npc) &&
         before.end == next.start &&
         ForecastActivityToText(before.npc) == ForecastActivityToText(next.npc);
}

// One row for each stretch, but one for all of a wanderer's hops and waits at a place, with the
// position of the last.
void AddStretchRows(const std::string& id, const std::vector<Stretch>& stretches, Table& table) {
  for (auto first = stretches.begin(); first != stretches.end();) {
    auto last = std::adjacent_find(first, stretches.end(), std::not_fn(ContinuesWandering));
    if (last == stretches.end()) --last;
    table.push_back({id, FormatWithSeconds(first->start), FormatWithSeconds(last->end),
                     ForecastActivityToText(first->npc), ToText(last->npc.last_position),
                     UncertaintyNote(*first)});
    first = std::next(last);
  }
}

void PrintForecast(const Forecast& forecast, const OthersByNpc& others_by_npc) {
  Table table = {{"NPC", "FROM", "UNTIL", "DOING", "POSITION (mm)"}};
  std::string notes;
  for (const auto& [id, stretches, held] : forecast.itineraries) {
    AddStretchRows(id, stretches, table);
    if (held) notes += id + " is held by a talk or the game, and is taken as let go now\n";
    if (const auto others = others_by_npc.find(id); others != others_by_npc.end()) {
      notes += "there with " + id +
               " then: " + (others->second.empty() ? "nobody" : ToShortText(others->second)) + "\n";
    }
  }
  if (!forecast.assumed_seats.empty()) {
    notes += "unsure: seats are taken as free at " + ToShortText(AssumedSeatsOf(forecast)) +
             "; whoever finds none goes to a fallback instead\n";
  }
  if (!forecast.itineraries.empty()) PrintTable(table);
  std::cout << notes << (forecast.itineraries.empty() ? "nobody, " : "") << SpanOf(forecast)
            << "\n";
}

}  // namespace

Exit ShowForecast(const ClientFlags& client, const ForecastFlags& flags) {
  const Forecaster ask = ForecasterFor(client.server, flags);
  const Result<Clock> clock = Connect(client.server)->GetClock().Wait();
  if (!clock.ok()) return Fail(client, clock.error());
  const ForecastRequest request = ReadForecastRequest(flags, clock->time);
  const Result<Forecast> forecast = ask(request);
  if (!forecast.ok()) return Fail(client, forecast.error());

  OthersByNpc others_by_npc;
  if (flags.next && !flags.npcs.empty()) {
    for (const auto& [id, stretches, held] : forecast->itineraries) {
      const GameTime start = stretches.front().start;
      const Result<Forecast> all = ask(RequestForEveryoneAt(start, request, forecast->from));
      if (!all.ok()) return Fail(client, all.error());
      others_by_npc[id] = OthersAt(std::max(start, all->from), id, *all);
    }
  }
  if (client.json) {
    PrintJson(ForecastToJson(*forecast, others_by_npc));
  } else {
    PrintForecast(*forecast, others_by_npc);
  }
  return Exit::kOk;
}

}  // namespace belfry::cli
