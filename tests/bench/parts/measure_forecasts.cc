#include <absl/strings/str_cat.h>

#include <future>

#include "bench/run.h"
#include "bench/server.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr int kSamples = 500;

std::string SomeNpc(const Country& country, int sample) {
  return absl::StrCat("bench:town", sample % country.towns, "_",
                      sample * 7 % country.npcs_per_town + 1);
}

double P99Of(const std::function<void(int sample)>& call) {
  std::vector<double> delays;
  for (int sample = 0; sample < kSamples; ++sample) {
    const RealTime asked = Now();
    call(sample);
    delays.push_back(SecondsSince(asked));
  }
  return Percentile(delays, 0.99);
}

// Adds rows for how long `work` takes, and for the longest that other calls wait meanwhile.
void MeasureBeside(Run& run, WorldStub& world, const std::string& what,
                   const std::function<void()>& work) {
  const RealTime began = Now();
  std::future<void> working = std::async(std::launch::async, work);
  double longest = 0;
  do {
    const RealTime asked = Now();
    Ask(world, &WorldStub::GetClock, v1::GetClockRequest());
    longest = std::max(longest, SecondsSince(asked));
  } while (working.wait_for(1ms) != std::future_status::ready);
  working.get();
  run.table().Add({what, Unit::kSeconds, SecondsSince(began)});
  run.table().Add({"the longest GetClock meanwhile", Unit::kSeconds, longest});
}

// Runs the shard to `time`, where each NPC must be as it was forecast, unless a seat was assumed.
void CheckForecasts(Server& server, const std::vector<v1::Itinerary>& foretold, GameTime time) {
  server.Step(time, v1::STEP_RUN);
  WorldStub world(server.channel());
  size_t compared = 0;
  for (const v1::Itinerary& itinerary : foretold) {
    const v1::Stretch& last = *itinerary.stretches().rbegin();
    if (last.certainty() == v1::CERTAINTY_SEAT_ASSUMED) continue;
    v1::GetNpcRequest request;
    request.set_npc_id(itinerary.npc_id());
    Npc npc;
    Update(npc, last.activity());
    Check(npc.PositionAt(time) ==
              FromWire(Ask(world, &WorldStub::GetNpc, request).npc()).last_position,
          itinerary.npc_id() + " is not where it was foretold to be");
    ++compared;
  }
  Check(compared > foretold.size() / 2, "too few forecasts were sure");
}

}  // namespace

void MeasureForecasts(Run& run) {
  const Country& country = run.size().country;
  const GameTime start(24h + 15h);
  Server server(run.world());
  server.LeadUpTo(start);
  WorldStub world(server.channel());
  AdminStub admin(server.channel());
  const auto forecast_of = [&](int sample, GameTime from, GameTime until) {
    v1::ForecastRequest request;
    request.add_npc_ids(SomeNpc(country, sample));
    request.set_from_ms(ToWire(from));
    request.set_until_ms(ToWire(until));
    return Ask(world, &WorldStub::Forecast, request).itineraries(0);
  };

  MeasureBeside(run, world, "the first forecast, at " + Short(country.npcs()),
                [&] { forecast_of(0, start, start); });
  std::vector<v1::Itinerary> foretold;
  run.table().Add({"a forecast of one NPC's day, p99", Unit::kSeconds, P99Of([&](int sample) {
                     foretold.push_back(forecast_of(sample, start, start + 24h));
                   })});
  run.table().Add({"an explanation, p99", Unit::kSeconds, P99Of([&](int sample) {
                     v1::ExplainNpcRequest request;
                     request.set_npc_id(SomeNpc(country, sample));
                     Check(!Ask(admin, &AdminStub::ExplainNpc, request).plans().empty(),
                           "no plan won");
                   })});
  const GameTime far = start + std::chrono::days(999);
  MeasureBeside(run, world, "one NPC 999 days ahead", [&] { forecast_of(1, far, far); });
  MeasureBeside(run, world, "a page of everyone's day", [&] {
    Check(Ask(admin, &AdminStub::Preview, v1::PreviewRequest()).forecast().itineraries_size() > 100,
          "the page is short");
  });
  MeasureBeside(run, world, "checking the content",
                [&] { Ask(admin, &AdminStub::ListWarnings, v1::ListWarningsRequest()); });
  CheckForecasts(server, foretold, start + 24h);
}

}  // namespace belfry::bench
