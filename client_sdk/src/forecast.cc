#include "belfry/forecast.h"

#include <algorithm>
#include <utility>

#include "wire.h"

namespace belfry {
namespace {

Itinerary ToItinerary(const v1::Itinerary& message) {
  Itinerary itinerary{.npc_id = message.npc_id(), .held = message.held()};
  for (const v1::Stretch& each : message.stretches()) {
    Stretch stretch{.start = TimeFromWire(each.start_ms()),
                    .end = TimeFromWire(each.end_ms()),
                    .npc = {.id = message.npc_id(), .name = message.name()},
                    .certainty = Known<Certainty>(each.certainty()),
                    .seat_marker = each.seat_marker()};
    Update(stretch.npc, each.activity());
    itinerary.stretches.push_back(std::move(stretch));
  }
  return itinerary;
}

}  // namespace

const Stretch* Itinerary::At(GameTime time) const {
  const auto after = std::ranges::upper_bound(stretches, time, {}, &Stretch::start);
  if (after == stretches.begin() || time > std::prev(after)->end) return nullptr;
  return &*std::prev(after);
}

v1::ForecastRequest ToWire(const ForecastRequest& request) {
  v1::ForecastRequest out;
  ListToWire(request.npc_ids, out.mutable_npc_ids());
  out.set_marker(request.marker);
  out.set_next_meeting(request.next_meeting);
  if (request.from) out.set_from_ms(ToWire(*request.from));
  if (request.until) out.set_until_ms(ToWire(*request.until));
  out.set_jump(request.jump);
  return out;
}

void AddToForecast(const v1::ForecastResponse& page, Forecast& forecast) {
  forecast.from = std::max(forecast.from, TimeFromWire(page.from_ms()));
  forecast.until = std::min(forecast.until, TimeFromWire(page.until_ms()));
  forecast.assumed_seats.insert(page.assumed_seats().begin(), page.assumed_seats().end());
  for (const v1::Itinerary& each : page.itineraries()) {
    forecast.itineraries.push_back(ToItinerary(each));
  }
}

}  // namespace belfry
