#pragma once

#include <functional>
#include <string>
#include <utility>

#include "belfry/v1/admin_service.pb.h"
#include "engine/persistence/player_store.h"
#include "engine/scenes/relationship.h"
#include "llm/worker.h"

namespace belfry::engine {

// Asks the language model (LLM) for a demeanour after each turn, and saves the answer unless the
// relationship has changed meanwhile.
// Not thread-safe: the shard's loop owns it, and runs `on_saved`.
class DemeanourGenerator {
 public:
  DemeanourGenerator(const llm::Options& options, base::Loop& loop, PlayerStore& store,
                     std::function<void(const Record&)> on_saved)
      : loop_(loop), store_(store), on_saved_(std::move(on_saved)), worker_(options) {}

  void Request(const v1::Npc& npc, const v1::Feelings& before, const Record& after);
  void Forget(const std::string& player_id) { worker_.Forget(player_id); }
  void Stop() { worker_.Stop(); }

  v1::ModelStatus Encode() const;

 private:
  void Save(const Record& asked_about, const std::string& words);

  base::Loop& loop_;
  PlayerStore& store_;
  std::function<void(const Record&)> on_saved_;
  uint64_t saved_ = 0;  // Of the worker's answers.
  uint64_t unsaved_ = 0;
  llm::Worker worker_;
};

}  // namespace belfry::engine
