#include "bench/run.h"
#include "bench/server.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr double kFastestRate = 86'400;

// The times of calls made one after another, and the game time that passed during them.
std::pair<std::vector<double>, GameDuration> TimeCalls(Run& run, Server& server, double rate) {
  v1::SetClockRequest start;
  start.set_paused(false);
  start.set_rate(rate);
  DirectorStub director(server.channel());
  const GameTime from =
      TimeFromWire(Ask(director, &DirectorStub::SetClock, start).clock().time_ms());
  WorldStub world(server.channel());
  v1::GetNpcRequest request;
  request.set_npc_id("bench:town0_1");
  std::vector<double> delays;
  for (const RealTime end = Now() + run.size().load_time / 3; Now() < end;) {
    const RealTime asked = Now();
    Ask(world, &WorldStub::GetNpc, request);
    delays.push_back(SecondsSince(asked));
  }
  return {delays, server.Pause() - from};
}

}  // namespace

void MeasureLag(Run& run) {
  Server server(run.world());
  server.LeadUpTo(FindStretch(run.day(), 1).start);
  const auto [usual, usual_time] = TimeCalls(run, server, kRate);
  const auto [lagging, lagging_time] = TimeCalls(run, server, kFastestRate);
  Check(lagging_time > usual_time, "the world has stood still");
  const double share =
      std::chrono::duration<double>(lagging_time) / (run.size().load_time / 3 * kFastestRate);
  run.table().Add({"a call while the world lags behind its rate, median", Unit::kSeconds,
                   Percentile(lagging, 0.5), "while it keeps up", Percentile(usual, 0.5)});
  run.table().Add({"there: the longest wait", Unit::kSeconds, Percentile(lagging, 1),
                   "the flush period", kFlushSeconds, 2});
  run.table().Note("At the fastest rate the world made " + Format(share, Unit::kShare) +
                   " of its clock's speed.");
}

}  // namespace belfry::bench
