#pragma once

#include <functional>
#include <optional>
#include <string>

#include "belfry/v1/relationship.pb.h"
#include "codec/errors.h"
#include "engine/options.h"
#include "engine/persistence/player_store.h"
#include "engine/scenes/demeanour_generator.h"
#include "watch/event_log.h"

namespace belfry::api {

// Handles the requests about relationships. There is no cache: each goes to the database.
// Not thread-safe: the shard's loop owns it.
class RelationshipHandler {
 public:
  struct Parts {
    const sim::Simulation& simulation;
    engine::PlayerStore& store;
    watch::EventLog& events;
    const engine::Options& options;
    base::Loop& loop;
    std::function<void(const std::string& player_id)> on_change;  // Once it is saved.
  };

  explicit RelationshipHandler(Parts parts);

  void Get(const v1::GetRelationshipRequest& request,
           codec::Reply<v1::GetRelationshipResponse> reply);
  void List(const v1::ListRelationshipsRequest& request,
            codec::Reply<v1::ListRelationshipsResponse> reply);
  void Report(const v1::ReportInteractionRequest& request,
              codec::Reply<v1::ReportInteractionResponse> reply);

  // Null without a model.
  engine::DemeanourGenerator* generator() { return generator_ ? &*generator_ : nullptr; }
  const engine::DemeanourGenerator* generator() const {
    return generator_ ? &*generator_ : nullptr;
  }

 private:
  v1::Relationship Encode(const engine::Record& record) const;
  void OnTurn(const v1::Feelings& before, const engine::Record& after);
  void Publish(v1::EventKind kind, const engine::Record& record) const;

  Parts parts_;
  std::optional<engine::DemeanourGenerator> generator_;
};

}  // namespace belfry::api
