#include "engine/operations/observers.h"

#include <spdlog/spdlog.h>

#include <string>

#include "engine/leases/encode_leases.h"

namespace belfry::engine {

sim::Listeners Observers::ListenersOf(const sim::Simulation& live) const {
  sim::Listeners listeners =
      RareListenersOf(live, events, [](const auto& reaction) { reaction(); });
  listeners.transition = [this](const sim::Transition& transition) {
    LogEndedTalks(transition, events);
    events.Add(transition);
    TellLeasesAndSaver(transition);
    watchers.changes().Note(transition);
  };
  listeners.notice = [this](sim::NpcIndex npc, sim::Notice notice) {
    watchers.changes().Note(npc, notice);
    saver.OnNotice(npc, notice);
  };
  return listeners;
}

sim::Listeners Observers::RareListenersOf(const sim::Simulation& simulation, watch::EventLog& log,
                                          const Scheduler& schedule) const {
  sim::Listeners listeners;
  listeners.jump = [=, this, &log](base::GameTime to) {
    log.AddJump(to);
    schedule([this] {
      watchers.OnJump();
      scene_watchers.OnBulkChange();
    });
  };
  listeners.expiry = [=, this, &simulation, &log](sim::Serial serial) {
    const std::string& id = simulation.drivers().IdOf(serial);
    const bool is_order = simulation.drivers().orders().contains(serial);
    log.Add(is_order ? v1::EVENT_KIND_ORDER_EXPIRED : v1::EVENT_KIND_RAID_EXPIRED, id);
    schedule([=, this] { saver.OnExpired(directions.TakeExpired(id, serial)); });
  };
  // The clock's changes need no write: recovery replays them.
  listeners.flag = [=, this, &simulation, &log](sim::FlagIndex flag) {
    const bool on = simulation.context().IsOn(flag);
    const std::string& name = simulation.world().flags[flag];
    log.Add(on ? v1::EVENT_KIND_FLAG_ON : v1::EVENT_KIND_FLAG_OFF, name);
    schedule([=, this] {
      spdlog::info("flag {} {}", name, on ? "on" : "off");
      public_flags.Invalidate();
      scene_watchers.OnBulkChange();
    });
  };
  listeners.returned = [=, this](const std::string& npc_id) {
    schedule([=, this] {
      saver.OnExpired(directions.TakeRemoval(npc_id));
      scene_watchers.OnBulkChange();
    });
  };
  listeners.renumbering = [=, this, &log] {
    log.ResolveNames();
    schedule([this] { events.ResolveNames(); });
  };
  return listeners;
}

void Observers::LogEndedTalks(const sim::Transition& transition, watch::EventLog& log) const {
  if (transition.from != sim::State::kTalking) return;
  for (const Talk* talk : talk_locks.EndedBy(transition)) {
    log.AddTalk(talk->npc, talk->player, Encode(EndOfTalks(transition)));
  }
}

void Observers::TellLeasesAndSaver(const sim::Transition& transition) const {
  talk_locks.OnTransition(transition);
  control_leases.OnTransition(transition);
  saver.OnTransition(transition);
}

}  // namespace belfry::engine
