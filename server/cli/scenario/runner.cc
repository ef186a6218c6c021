#include "cli/scenario/runner.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cli/format/text.h"
#include "cli/scenario/held_leases.h"
#include "cli/scenario/step_error.h"
#include "cli/scenario/target_shard.h"
#include "wire.h"

namespace belfry::cli::scenario {
namespace {

using base::FormatTime;

// Why a step cannot run against a live shard, or null if it can.
const char* WhyNotLive(const Action& action) {
  if (std::holds_alternative<Restart>(action)) return "a live shard cannot be restarted";
  const auto* reload = std::get_if<Reload>(&action);
  return reload != nullptr && reload->folder ? "a live shard keeps to its own folder" : nullptr;
}

// Runs the steps of one script, and collects its outcome.
class Runner {
 public:
  Runner(const Script& script, std::optional<ConnectionFlags> server)
      : script_(script), target_(std::move(server), outcome_.errors, outcome_.warnings) {}

  Outcome Run() && {
    outcome_.warnings = script_.warnings;
    try {
      if (target_.is_live()) RequireLiveSteps();
      for (const scenario::Step& step : script_.steps) {
        line_ = step.line;
        step.refusal.empty() ? RunAction(step.action) : ExpectRefusal(step);
      }
    } catch (const StepError& error) {
      Report(error.status, error.what());
    }
    leases_.EndAll();
    return std::move(outcome_);
  }

 private:
  // Called before any step runs, so that a live shard is not left half-way through a scenario.
  void RequireLiveSteps() {
    for (const scenario::Step& step : script_.steps) {
      line_ = step.line;
      if (const char* why = WhyNotLive(step.action)) {
        throw StepError(Exit::kBadInput, std::string(why) + "; run this without --server");
      }
    }
  }

  void RunAction(const Action& action) {
    std::visit([this](const auto& step) { Do(step); }, action);
  }

  void ExpectRefusal(const scenario::Step& step) {
    ++outcome_.expectations;
    try {
      RunAction(step.action);
      Mismatch("the refusal", step.refusal, "");
    } catch (const StepError& error) {
      if (error.reason == step.refusal) return;
      if (error.reason.empty() || error.status == Exit::kBadInput) throw;
      Mismatch("the refusal", step.refusal, error.reason + " (" + error.what() + ")");
    }
  }

  void Do(const UseWorld& step) { target_.UseWorld(step.folder); }

  void Do(const Start& step) {
    leases_.EndAll();
    target_.Start(step.time.On(GameTime()));
  }

  // The leases are dropped only afterwards, so that the shard stops while they are active.
  void Do(const Restart& step) {
    target_.Restart(step.folder);
    leases_.Forget();
  }

  void Do(const Reload& step) { target_.Reload(step.folder); }

  void Do(const RunTo& step) {
    GameTime now = Now();
    const GameTime until = step.time.On(now);
    if (until < now) {
      throw StepError(Exit::kBadInput, "cannot run back from " + FormatTime(now) + " to " +
                                           FormatTime(until) + "; name the day, or use set");
    }
    while (now < until) {
      now = std::min(until, now + base::kDay);
      ValueOrThrow(director().SetClock({.time = now, .step = belfry::Step::kRun}));
    }
  }

  void Do(const SetTime& step) { ValueOrThrow(director().SetClock({.time = step.time.On(Now())})); }
  void Do(const SetHour& step) { ValueOrThrow(director().SetClock({.time = Hour{step.hour}})); }

  void Do(const PlacePlayer& step) { players_[step.player] = step.position; }

  void Do(const BeginTalk& step) {
    const Npc npc = target_.GetNpc(step.npc);
    const auto placed = players_.find(step.player);
    leases_.BeginTalk({step.npc, step.player,
                       placed != players_.end()
                           ? placed->second
                           : ValueOrThrow(Beside(target_.shard(), npc, step.player))});
  }

  void Do(const EndTalk& step) { leases_.EndTalk(step.npc, step.player); }

  void Do(const FlagChange& step) { ValueOrThrow(director().ChangeFlags(step.set, step.reset)); }
  void Do(const SetAnimals& step) {
    ValueOrThrow(director().SetAnimals(step.marker, step.animals));
  }
  void Do(const ResetAnimals& step) { ValueOrThrow(director().ResetAnimals(step.marker)); }

  void Do(const GiveOrder& step) {
    const Order order = step.order(Now());
    for (const std::string& npc : order.npc_ids) target_.GetNpc(npc);
    last_order_ = ValueOrThrow(director().GiveOrder(order)).id;
  }

  void Do(const CancelOrder& step) {
    ValueOrThrow(director().CancelOrder(NamedOrLast("order", step.id, last_order_)));
  }

  void Do(const StartRaid& step) {
    const Raid raid = step.raid(Now());
    if (const auto* named = std::get_if<NamedNpcs>(&raid.area)) {
      for (const std::string& npc : named->ids) target_.FindNpc(npc);
    }
    last_raid_ = ValueOrThrow(director().StartRaid(raid)).id;
  }

  void Do(const EndRaid& step) {
    ValueOrThrow(director().EndRaid(NamedOrLast("raid", step.id, last_raid_)));
  }

  void Do(const ControlRequest& request) { leases_.TakeControl(request); }

  void Do(const Move& step) { leases_.Move(step.npc, step.to.position, step.to.facing_deg); }

  void Do(const Release& step) { leases_.Release(step.npc); }

  void Do(const Newcomer& npc) {
    ValueOrThrow(director().SpawnNpcs({npc}));
    target_.Remember(npc.id);
  }

  void Do(const Remove& step) {
    const Removal removal = step.removal(Now());
    const Result<std::optional<GameTime>> removed = RemoveNpcs(director(), removal);
    for (const std::string& npc : removal.npc_ids) {
      if (removed.ok()) {
        target_.Remember(npc);
      } else if (removed.error().code == ErrorCode::kNotFound) {
        target_.GetNpc(npc);  // It tells one that was removed from a misspelt one.
      }
    }
    ValueOrThrow(removed);
  }

  void Do(const Interaction& interaction) {
    target_.GetNpc(interaction.npc_id);
    ValueOrThrow(director().ReportInteraction(interaction));
  }

  void Do(const Expect& step) {
    for (const Fact& fact : step.facts) RequireNames(fact);
    const std::optional<NpcReport> report = target_.FindNpc(step.npc);
    ++outcome_.expectations;
    if (!report) return Mismatch(step.npc, "present", "absent");
    for (const Fact& fact : step.facts) {
      if (fact.HoldsOf(*report)) continue;
      Mismatch(step.npc + " " + fact.key->name, fact.value, fact.key->find(*report));
    }
  }

  void Do(const ExpectAbsent& step) {
    const bool present = target_.FindNpc(step.npc, /*may_be_unknown=*/true).has_value();
    Compare(step.npc, "absent", present ? "present" : "absent");
  }

  void Do(const ExpectTalk& step) {
    Compare("the talk of " + step.player + " with " + step.npc, step.status,
            leases_.TalkStatus(step.npc, step.player));
  }

  void Do(const ExpectControl& step) {
    Compare("the control of " + step.npc, step.status, leases_.ControlStatus(step.npc));
  }

  void Do(const ExpectScene& step) {
    const auto placed = players_.find(step.player);
    if (placed == players_.end()) {
      throw StepError(Exit::kBadInput, "say where that player stands first: player " + step.player +
                                           " X,Y[,Z] [SPACE]");
    }
    target_.RequireSpace(placed->second.space);
    for (const std::string& npc : step.npcs) target_.FindNpc(npc);
    const Scene scene = ValueOrThrow(target_.shard().GetScene({step.player, placed->second}));
    std::vector<std::string> found;
    found.reserve(scene.members.size());
    for (const Scene::Member& member : scene.members) found.push_back(member.npc.id);
    if (scene.omitted_count > 0) found.push_back(std::to_string(scene.omitted_count) + " more");
    const std::set<std::string> wanted(step.npcs.begin(), step.npcs.end());
    Compare("the scene of " + step.player, absl::StrJoin(wanted, ", "), ToText(found));
  }

  void Do(const ExpectRelationship& step) {
    target_.GetNpc(step.npc);
    const Relationship relationship =
        ValueOrThrow(target_.shard().GetRelationship(step.npc, step.player));
    ++outcome_.expectations;
    for (const auto& [key, wanted] : step.facts) {
      const std::string found = key->find(relationship);
      if (found != wanted)
        Mismatch(step.npc + " " + key->name + " toward " + step.player, wanted, found);
    }
  }

  void Do(const ExpectFlag& step) {
    const FlagStatus flag = target_.GetFlag(step.flag.name);
    Compare("the flag " + flag.name, OnOrOff(step.flag.on), OnOrOff(flag.on));
    for (const auto& [key, wanted] : step.facts) {
      const std::string found = key->find(flag);
      if (found != wanted) Mismatch("the flag " + flag.name + " " + key->name, wanted, found);
    }
  }

  void Do(const ExpectPublicFlags& step) {
    for (const std::string& name : step.on) target_.GetFlag(name);
    const std::set<std::string> wanted(step.on.begin(), step.on.end());
    Compare("the public flags", absl::StrJoin(wanted, ", "), ToText(target_.WatchPublicFlags()));
  }

  void Do(const ExpectTime& step) {
    const GameTime now = Now();
    Compare("the time", FormatTime(step.time.On(now)), FormatTime(now));
  }

  void Do(const Look& step) {
    const std::string time = FormatTime(Now());
    const auto look = [&](const Npc& npc) {
      outcome_.looks.push_back(time + "  " + npc.id + " is " + ToText(npc) + ", at " +
                               ToText(npc.last_position));
    };
    if (!step.npc.empty()) return look(target_.GetNpc(step.npc));
    const v1::ListNpcsResponse everyone = ValueOrThrow(target_.admin().ListNpcs({}));
    for (const v1::Npc& npc : everyone.npcs()) look(FromWire(npc));
  }

  Director& director() { return target_.director(); }
  GameTime Now() { return ValueOrThrow(target_.shard().GetClock()).time; }

  static std::string NamedOrLast(const std::string& what, const std::string& id,
                                 const std::string& last) {
    if (id.empty() && last.empty()) throw StepError(Exit::kBadInput, "there has been no " + what);
    return id.empty() ? last : id;
  }

  void RequireNames(const Fact& fact) {
    if (fact.value.empty()) return;
    if (fact.key->names == Fact::Names::kMarker) target_.RequireMarker(fact.value);
    if (fact.key->names == Fact::Names::kSpace) target_.RequireSpace(fact.value);
    if (fact.key->names == Fact::Names::kRoom) target_.RequireRoom(fact.value);
    if (fact.key->names == Fact::Names::kNpcs) {
      for (const std::string& npc : ReadList(fact.value)) target_.FindNpc(npc);
    }
  }

  void Compare(const std::string& what, const std::string& wanted, const std::string& found) {
    ++outcome_.expectations;
    if (wanted != found) Mismatch(what, wanted, found);
  }

  void Mismatch(const std::string& what, const std::string& wanted, const std::string& found) {
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    Report(Exit::kFailed, "at " + FormatTime(Now()) + ", " + what + ": expected " + shown(wanted) +
                              ", found " + shown(found));
  }

  void Report(Exit status, const std::string& message) {
    outcome_.status = std::max(outcome_.status, status);
    outcome_.errors.push_back({script_.file, line_, 0, message});
  }

  const Script& script_;
  Outcome outcome_;
  int line_ = 0;

  TargetShard target_;
  HeldLeases leases_{target_};
  std::map<std::string, Point> players_;
  std::string last_order_;
  std::string last_raid_;
};

}  // namespace

Outcome Run(const Script& script, const std::optional<ConnectionFlags>& server) {
  if (!script.errors.empty()) return {.status = Exit::kBadInput, .errors = script.errors};
  return Runner(script, server).Run();
}

}  // namespace belfry::cli::scenario
