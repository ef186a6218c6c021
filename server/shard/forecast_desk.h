#pragma once

#include <functional>
#include <map>
#include <memory>

#include "belfry/v1/forecast.pb.h"
#include "insight/forecast.h"
#include "shard/arguments.h"
#include "shard/errors.h"
#include "shard/loop.h"
#include "shard/timekeeper.h"

namespace belfry::shard {

// The calls for forecasts. Each starts from the world as it is when it is asked for, and is then
// worked out in slices between the rest of the loop's work. The one that has had least goes first,
// and the one that has had most gives way to a newcomer, so long ones never keep out short ones.
// Not thread-safe: the shard's loop owns it.
class ForecastDesk {
 public:
  ForecastDesk(const sim::Simulation& simulation, const Timekeeper& timekeeper, Loop& loop)
      : simulation_(simulation), timekeeper_(timekeeper), loop_(loop), rivals_(simulation) {}

  // Whether the caller has gone. It is asked before each slice of work.
  using Abandoned = std::function<bool()>;

  // Beyond this much work, as insight::Forecast counts it, a forecast is refused.
  static constexpr int64_t kMostWork = 10'000'000;

  void Forecast(const v1::ForecastRequest& request, Abandoned abandoned,
                Reply<v1::ForecastResponse> reply, int64_t most_work = kMostWork);
  void Preview(const v1::PreviewRequest& request, Abandoned abandoned,
               Reply<v1::PreviewResponse> reply);

  void RefuseWaiting(const absl::Status& why);

 private:
  struct Job {
    Abandoned abandoned;
    Reply<v1::ForecastResponse> reply;
    int64_t most_work = kMostWork;
    std::unique_ptr<insight::Forecast> forecast;
    v1::ForecastResponse response;
  };

  void Begin(Arguments& read, const v1::ForecastRequest& request, insight::WhatIf what_if, Job job);
  insight::Question ReadQuestion(Arguments& read, const v1::ForecastRequest& request) const;
  std::vector<sim::NpcIndex> ReadNpcs(Arguments& read, const v1::ForecastRequest& request) const;
  void Enqueue(Job job);
  void Work();

  const sim::Simulation& simulation_;
  const Timekeeper& timekeeper_;
  Loop& loop_;
  insight::Rivals rivals_;
  std::multimap<int64_t, Job> jobs_;  // By the work that each has had.
};

}  // namespace belfry::shard
