#include "codec/problems/problem_list.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "codec/request_reader.h"

namespace belfry::codec {
namespace {

constexpr int kMostReasons = 16;
constexpr int kMostNamedInMessage = 3;
constexpr const char* kOtherReasons = "there are more reasons than can be listed";

// "a, b, c and 7 more".
std::string NpcsInWords(const v1::DirectionProblem& problem) {
  const int named = std::min(problem.npc_ids_size(), kMostNamedInMessage);
  const std::string ids =
      absl::StrJoin(problem.npc_ids().begin(), problem.npc_ids().begin() + named, ", ");
  const int64_t more = int64_t{problem.npc_count()} - named;
  return more > 0 ? absl::StrCat(ids, " and ", more, " more") : ids;
}

std::string MessageOf(const v1::DirectionProblem& problem, const std::string& task,
                      ProblemList::Turn turn) {
  using Turn = ProblemList::Turn;
  const std::string npcs = NpcsInWords(problem);
  const bool is_one = problem.npc_count() == 1;
  switch (problem.kind()) {
    case v1::PROBLEM_KIND_NO_PLAN:
      if (turn == Turn::kStranded)
        return absl::StrCat(npcs, " cannot ", task, " or go home until a way opens");
      if (turn != Turn::kAtStart)
        return absl::StrCat(npcs, " could not ", task, " even if it came first");
      return absl::StrCat(npcs, " cannot ", task, ", and ", is_one ? "goes" : "go", " home");
    case v1::PROBLEM_KIND_NO_NPC:
      if (turn == Turn::kAtStart)
        return absl::StrCat(npcs, " cannot ", task, " until spawned again");
      [[fallthrough]];
    case v1::PROBLEM_KIND_OUTRANKED:
      return absl::StrCat(npcs, " cannot ", task,
                          turn == Turn::kNever ? " before it expires" : " yet");
    default:
      return absl::StrCat("The order lies dormant for ", npcs, ", who ",
                          is_one ? "ignores" : "ignore", " it");
  }
}

}  // namespace

void ProblemList::Add(v1::ProblemKind kind, const std::string& reason, const std::string& npc_id,
                      Turn turn) {
  v1::DirectionProblem& problem = GroupFor(kind, reason, turn);
  if (++added_[kind] <= kMaxListed || problem.npc_ids().empty()) problem.add_npc_ids(npc_id);
  problem.set_npc_count(problem.npc_count() + 1);
}

ProblemList::Problems ProblemList::Finish() && {
  for (int i = 0; i < problems_.size(); ++i) {
    v1::DirectionProblem& problem = problems_[i];
    problem.set_message(absl::StrCat(MessageOf(problem, task_, turns_[i]), ": ", problem.reason()));
  }
  return std::move(problems_);
}

v1::DirectionProblem& ProblemList::GroupFor(v1::ProblemKind kind, const std::string& reason,
                                            Turn turn) {
  for (int i = 0; i < problems_.size(); ++i) {
    v1::DirectionProblem& problem = problems_[i];
    const bool fits = problem.reason() == reason || problem.reason() == kOtherReasons;
    if (problem.kind() == kind && turns_[i] == turn && fits) return problem;
  }
  turns_.push_back(turn);
  const auto same_kind = std::ranges::count(problems_, kind, &v1::DirectionProblem::kind);
  v1::DirectionProblem& problem = *problems_.Add();
  problem.set_kind(kind);
  problem.set_reason(same_kind < kMostReasons ? reason : kOtherReasons);
  return problem;
}

}  // namespace belfry::codec
