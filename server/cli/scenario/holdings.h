#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "belfry/client.h"
#include "cli/scenario/stage.h"

namespace belfry::cli::scenario {

// The talks and the control that a scenario has taken. Its methods throw Halt.
class Holdings {
 public:
  explicit Holdings(Stage& stage) : stage_(stage) {}

  void BeginTalk(const TalkRequest& request);
  void EndTalk(const std::string& npc, const std::string& player);

  void TakeControl(const ControlRequest& request);
  void Move(const std::string& npc, const Point& position, std::optional<int32_t> facing_deg);
  void Release(const std::string& npc);

  // kGoingOn, or why the last one ended.
  std::string FateOfTalk(const std::string& npc, const std::string& player);
  std::string FateOfControl(const std::string& npc);

  // Ends them all, and waits until the shard knows.
  void EndAll();

  // For those that have ended with their shard.
  void Forget();

 private:
  template <typename Lease>
  struct Held {
    std::unique_ptr<Lease> lease;
    bool let_go = false;
  };

  Held<Talk>& TalkOf(const std::string& npc, const std::string& player, bool even_let_go);
  Held<Control>& ControlOf(const std::string& npc, bool even_let_go);

  Stage& stage_;
  std::map<std::pair<std::string, std::string>, Held<Talk>> talks_;  // By NPC and player.
  std::map<std::string, Held<Control>> controls_;
};

}  // namespace belfry::cli::scenario
