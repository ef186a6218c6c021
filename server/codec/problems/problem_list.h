#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "belfry/v1/order.pb.h"

namespace belfry::codec {

// Groups NPCs by the problem that they have with an order or a raid. The result's size is bounded,
// however many NPCs and reasons there are.
class ProblemList {
 public:
  using Problems = google::protobuf::RepeatedPtrField<v1::DirectionProblem>;

  // When the order gets to drive the NPC, as things stand. kStranded is kAtStart for an NPC that
  // has no way home.
  enum class Turn { kAtStart, kStranded, kLater, kNever };

  // `task` is what they fail to do, such as "carry out the order".
  explicit ProblemList(std::string task) : task_(std::move(task)) {}

  void Add(v1::ProblemKind kind, const std::string& reason, const std::string& npc_id,
           Turn turn = Turn::kAtStart);

  // The problems, each with its message.
  Problems Finish() &&;

 private:
  v1::DirectionProblem& GroupFor(v1::ProblemKind kind, const std::string& reason, Turn turn);

  std::string task_;
  Problems problems_;
  std::vector<Turn> turns_;  // One for each problem.
  std::map<v1::ProblemKind, size_t> added_;
};

}  // namespace belfry::codec
