#pragma once

#include <optional>
#include <string>
#include <variant>

#include "engine/leases/talk_locks.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {

// The baker's town with its talk locks. Real time passes only in Wait, and game time does not.
class TalkingTown : public Town {
 public:
  static constexpr std::chrono::seconds kLease{10};

  explicit TalkingTown(std::string_view start, const Bakery& bakery = {}) : Town(start, bakery) {
    listeners.transition = [this](const Transition& transition) { locks.OnTransition(transition); };
  }

  // Returns the token of the talk, and throws if it is refused.
  std::string Begin(const std::string& player, const std::string& request_id = "", Point at = {}) {
    return std::get<const engine::Talk*>(Ask(player, request_id, at))->token;
  }

  // Throws if the talk is granted.
  engine::TalkRefusal Refused(const std::string& player) {
    return std::get<engine::TalkRefusal>(Ask(player));
  }

  void Release(const std::string& token) { locks.End(token, engine::TalkEnd::kReleased, real_now); }

  // Renews the talk, which is how its holder learns whether it has ended, and why.
  std::optional<engine::TalkEnd> Renew(const std::string& token) {
    return locks.Renew(token, real_now)->end;
  }

  void Wait(base::RealDuration time) { locks.Expire(real_now += time); }

  // Waits while every talk is renewed each second.
  void Chat(std::chrono::seconds time) {
    for (auto left = time.count(); left > 0; --left) {
      for (const engine::Talk* talk : locks.Live()) Renew(talk->token);
      Wait(std::chrono::seconds(1));
    }
  }

  base::RealTime real_now{std::chrono::hours(1)};
  engine::TalkLocks locks{simulation(), kLease};

 private:
  std::variant<const engine::Talk*, engine::TalkRefusal> Ask(const std::string& player,
                                                             const std::string& request_id = "",
                                                             Point at = {}) {
    return locks.Begin({"token" + std::to_string(++requests_), request_id, player, kBaker, at},
                       real_now);
  }

  int requests_ = 0;
};

}  // namespace belfry::sim
