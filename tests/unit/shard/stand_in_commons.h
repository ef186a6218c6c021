#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "shard/commons.h"

namespace belfry::test {

// What etcd does for a world's shards, in memory and at once, so that a test can turn their clocks.
// tests/cluster/ has the real thing.
class StandInCommons {
 public:
  class Line : public shard::Commons {
   public:
    explicit Line(StandInCommons& hub) : hub_(hub) {}

    absl::StatusOr<News> Join(Applicant applicant, std::function<void(News)> listener) override {
      listener_ = std::move(listener);
      if (!reach_.ok()) return News{reach_, applicant.offer};
      if (hub_.state_.revision == 0) hub_.Commit({applicant.offer.clock, applicant.offer.flags});
      return News{.state = hub_.state_};
    }

    void Propose(Proposal proposal, std::function<void(absl::StatusOr<Verdict>)> done) override {
      const Verdict verdict = hub_.Commit(proposal);
      for (const auto& line : hub_.lines_) line->Tell();
      done(verdict);
    }

    void Leave() override { listener_ = nullptr; }

    void Cut() { listener_({reach_ = absl::UnavailableError("etcd is away")}); }
    void Mend() {
      reach_ = absl::OkStatus();
      Tell();
    }

   private:
    void Tell() const {
      if (listener_ && reach_.ok()) listener_({.state = hub_.state_});
    }

    StandInCommons& hub_;
    std::function<void(News)> listener_;
    absl::Status reach_;
  };

  std::shared_ptr<Line> NewLine() { return lines_.emplace_back(std::make_shared<Line>(*this)); }

  void LoseData() { state_ = {}; }

  int64_t writes = 0;

 private:
  shard::Commons::Verdict Commit(const shard::Commons::Proposal& proposal) {
    if (const auto first = requests_.find(proposal.request_id); first != requests_.end())
      return {.earlier = first->second};
    if (!proposal.clock) return {.accepted = true};
    if (state_.revision != proposal.revision) return {};
    state_ = {*proposal.clock, proposal.flags.value_or(state_.flags), ++writes};
    if (!proposal.request_id.empty()) requests_[proposal.request_id] = proposal.request;
    return {.accepted = true};
  }

  shard::Commons::State state_;
  std::map<std::string, stored::v1::Request> requests_;
  std::vector<std::shared_ptr<Line>> lines_;
};

}  // namespace belfry::test
