#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "cli/remote.h"
#include "cli/signals.h"
#include "cli/words.h"

namespace belfry::cli {
namespace {

void TellOfStart(const ClientFlags& client, const TalkFlags& flags, const Npc& npc,
                 const TalkStart& start, GameTime now) {
  Tell(client,
       Object({{"event", "started"},
               {"npc_id", npc.id},
               {"position", ToJson(start.npc_position)},
               {"set_off_ms", ToJson(start.set_off)},
               {"limit_ms", start.limit ? start.limit->count() : Json::Value()}}),
       npc.name + " stops at " + InWords(start.npc_position) + ", and sets off " +
           SetOffInWords(start.set_off, now) + "." +
           (flags.seconds ? "" : " Ctrl-C ends the talk."));
}

}  // namespace

Exit HoldTalk(const ClientFlags& client, const TalkFlags& flags) {
  StopRequest stop;
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<NpcReport> report = stop.Await(shard->GetNpc(flags.npc));
  if (!report.ok()) return Fail(client, report.error());

  const Result<Point> at =
      flags.at.empty() ? Beside(*shard, report->npc, flags.player) : ReadPoint(flags.at);
  if (!at.ok()) return Fail(client, at.error());

  const std::unique_ptr<Talk> talk = shard->BeginTalk({flags.npc, flags.player, *at});
  const Result<TalkStart> start = stop.Await(talk->started());
  if (!start.ok()) return Fail(client, start.error());
  const Result<Clock> clock = stop.Await(shard->GetClock());
  TellOfStart(client, flags, report->npc, *start, (clock.ok() ? *clock : report->clock).time);

  stop.ComeAfter(flags.seconds);
  while (talk->active() && !stop.WaitFor(kFrame)) continue;
  talk->End();
  const Result<TalkEnd> end = stop.Await(talk->ended());
  if (!end.ok()) return Fail(client, end.error());
  const std::string reason(NameOf(*end));
  return Tell(client, Object({{"event", "ended"}, {"reason", reason}}),
              "The talk has ended: " + reason + ".");
}

}  // namespace belfry::cli
