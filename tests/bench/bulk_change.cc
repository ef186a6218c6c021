#include "bench/bulk_change.h"

#include <absl/strings/str_replace.h>

#include <fstream>
#include <future>
#include <stop_token>

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

// A walker may be out of earshot, or through a door, by the time that the request comes.
std::string BeginTalk(WorldStub& world) {
  v1::GetNpcRequest who;
  who.set_npc_id("bench:town0_1");
  v1::BeginTalkRequest begin;
  begin.set_npc_id(who.npc_id());
  begin.set_player_id("witness");
  v1::BeginTalkResponse response;
  const auto has_begun = [&] {
    *begin.mutable_player_position() =
        Ask(world, &WorldStub::GetNpc, who).npc().activity().position();
    grpc::ClientContext context;
    return world.BeginTalk(&context, begin, &response).ok();
  };
  Check(test::Eventually(has_begun), "the witness cannot begin a talk");
  return response.talk().token();
}

// Keeps up a talk until it is stopped, and returns the longest that a renewal took.
double KeepTalking(const std::stop_token& stop, WorldStub& world, const std::string& token) {
  v1::RenewTalkRequest renew;
  renew.set_token(token);
  const double longest = KeepAsking(stop, [&] {
    const v1::TalkEnd end = Ask(world, &WorldStub::RenewTalk, renew).talk().end();
    Check(end != v1::TALK_END_EXPIRED, "a lease was lost");
  });
  v1::EndTalkRequest end;
  end.set_token(token);
  Ask(world, &WorldStub::EndTalk, end);
  return longest;
}

struct Waits {
  double call = 0;
  double update = 0;  // From moving a watch until the stream has all of the new area.
};

// One more player, on a thread of its own so that the others' messages do not hold it up.
Waits KeepMoving(const std::stop_token& stop, Players& witness) {
  Waits waits;
  while (!stop.stop_requested()) {
    Tally tally = witness.Play(100ms, std::nullopt, 20ms);
    if (stop.stop_requested()) witness.Finish(tally);
    for (const double delay : tally.call_delays) waits.call = std::max(waits.call, delay);
    for (const double delay : tally.move_delays) waits.update = std::max(waits.update, delay);
  }
  return waits;
}

}  // namespace

void MeasureChange(Run& run, Server& server, Players& players, const PlayerProfile& mover,
                   const BulkChange& change) {
  const ClockReading clock = server.Resume();
  WorldStub world(server.channel());
  Players witness(server.endpoint(), {mover});
  players.Play(run.size().warm_up / 5, clock);
  const std::stop_source stop;
  auto renewals = std::async(std::launch::async, KeepTalking, stop.get_token(), std::ref(world),
                             BeginTalk(world));
  auto moves = std::async(std::launch::async, KeepMoving, stop.get_token(), std::ref(witness));

  players.Expect(change.shown_by);
  const RealTime began = Now();
  auto answered =
      std::async(std::launch::async, [&] { return change.make(), SecondsSince(began); });
  while (answered.wait_for(0s) != std::future_status::ready || !players.AllShownAt()) {
    Check(Now() < began + 5min, "the watchers have not been shown " + change.what);
    players.Play(50ms, std::nullopt);
  }
  Tally tally = players.Play(run.size().warm_up / 5, std::nullopt);
  stop.request_stop();
  players.Finish(tally);
  const Waits waits = moves.get();
  const double renewal = renewals.get();
  server.CheckViews(players);

  Table& table = run.table();
  table.Add({change.what + ": until it is answered", Unit::kSeconds, answered.get()});
  if (change.shown_by != 0) {
    const std::chrono::duration<double> shown = players.AllShownAt().value_or(began) - began;
    Row row{"there: until all watchers show it", Unit::kSeconds, shown.count()};
    if (change.most_times) {
      row.against = "the bare wheel, an event each";
      row.baseline = run.wheel_event() * static_cast<double>(run.size().country.npcs());
      row.most_times = change.most_times;
    }
    table.Add(row);
  }
  table.Add({"there: the longest wait of a call", Unit::kSeconds, std::max(waits.call, renewal),
             "the flush period", kFlushSeconds, 2});
  table.Add({"there: the longest wait of a moved watcher's update", Unit::kSeconds, waits.update,
             "the flush period", kFlushSeconds, 2});
}

void EditFile(const std::filesystem::path& file, const char* from, const char* to) {
  std::string text = test::ReadFile(file);
  Check(absl::StrReplaceAll({{from, to}}, &text) > 0, "there is nothing to edit");
  std::ofstream(file) << text;
}

}  // namespace belfry::bench
