#include "engine/leases/control_leases.h"

#include <vector>

namespace belfry::engine {
namespace {

constexpr size_t kEndedLeasesRemembered = 10'000;

}  // namespace

std::pair<const Control*, bool> ControlLeases::Take(Control wanted, base::RealTime now) {
  wanted.npc_id = simulation_.roster().IdOf(wanted.npc);
  if (const Control* first = leases_.FindByRequest(wanted)) {
    return {Renew(first->token, {}, now), true};
  }
  if (const auto held = live_.find(wanted.npc_id); held != live_.end()) {
    if (const Control* other = FindAndExpire(held->second, now); !other->end) return {other, false};
  }

  wanted.expires = now + wanted.lease;
  live_[wanted.npc_id] = wanted.token;
  simulation_.TakeControl(wanted.npc, wanted.allow_talks);
  return {&leases_.Add(std::move(wanted)), true};
}

const Control* ControlLeases::Renew(const std::string& token, const Report& report,
                                    base::RealTime now) {
  Control* control = FindAndExpire(token, now);
  if (control == nullptr || control->end) return control;
  control->expires = now + control->lease;
  if (report.sequence > control->sequence) {
    control->sequence = report.sequence;
    const base::Point position = report.position.value_or(simulation_.PositionOf(control->npc));
    simulation_.MoveControlled(control->npc, position, report.facing);
  }
  return control;
}

const Control* ControlLeases::Release(const std::string& token,
                                      const std::optional<base::Point>& position,
                                      base::RealTime now) {
  Control* control = FindAndExpire(token, now);
  if (control == nullptr || control->end) return control;
  if (position) simulation_.MoveControlled(control->npc, *position, std::nullopt);
  Close(*control, ControlEnd::kReleased);
  return control;
}

void ControlLeases::Expire(base::RealTime now) {
  std::vector<std::string> expired;
  for (const auto& [npc_id, token] : live_) {
    if (now >= leases_.at(token).expires) expired.push_back(token);
  }
  for (const std::string& token : expired) Close(leases_.at(token), ControlEnd::kExpired);
  leases_.Trim(kEndedLeasesRemembered);
}

void ControlLeases::OnTransition(const sim::Transition& transition) {
  if (transition.cause != sim::Cause::kRemoved) return;
  const auto held = live_.find(simulation_.roster().IdOf(transition.npc));
  if (held != live_.end()) Close(leases_.at(held->second), ControlEnd::kRemoved);
}

// The lease with this token, ended first if it has expired.
Control* ControlLeases::FindAndExpire(const std::string& token, base::RealTime now) {
  Control* control = leases_.Find(token);
  if (control != nullptr && !control->end && now >= control->expires) {
    Close(*control, ControlEnd::kExpired);
  }
  return control;
}

void ControlLeases::Close(Control& control, ControlEnd why) {
  control.end = why;
  leases_.MarkEnded(control);
  live_.erase(control.npc_id);
  if (why != ControlEnd::kRemoved) simulation_.ReleaseControl(control.npc);
}

}  // namespace belfry::engine
