#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "base/loop.h"
#include "belfry/v1/forecast.pb.h"
#include "codec/errors.h"
#include "codec/request_reader.h"
#include "engine/clock/shard_clock.h"
#include "insight/forecast/forecast.h"

namespace belfry::api {

// Handles forecast requests. Each starts from the world as it is at the request, and is computed in
// time slices between the loop's other work. Scheduling is by least attained service: the job that
// has done least work runs next, and a full queue evicts the one that has done most, so long
// forecasts never starve short ones.
// Not thread-safe: the shard's loop owns it.
class ForecastHandler {
 public:
  ForecastHandler(const sim::Simulation& simulation, const engine::ShardClock& shard_clock,
                  base::Loop& loop)
      : simulation_(simulation), shard_clock_(shard_clock), loop_(loop), scopes_(simulation) {}

  // Whether the caller has cancelled or disconnected. Polled before each slice.
  using IsCancelled = std::function<bool()>;

  // Beyond this much work, as insight::Forecast counts it, a forecast is refused.
  static constexpr int64_t kMostWork = 10'000'000;

  void Forecast(const v1::ForecastRequest& request, IsCancelled is_cancelled,
                codec::Reply<v1::ForecastResponse> reply, int64_t most_work = kMostWork);
  void Preview(const v1::PreviewRequest& request, IsCancelled is_cancelled,
               codec::Reply<v1::PreviewResponse> reply);

  void RefuseWaiting(const absl::Status& why);

 private:
  struct Job {
    IsCancelled is_cancelled;
    codec::Reply<v1::ForecastResponse> reply;
    int64_t most_work = kMostWork;
    std::unique_ptr<insight::Forecast> forecast;
    v1::ForecastResponse response;
  };

  void Begin(codec::RequestReader& read, const v1::ForecastRequest& request,
             insight::WhatIf what_if, Job job);
  insight::ForecastQuery ReadQuestion(codec::RequestReader& read,
                                      const v1::ForecastRequest& request) const;
  std::vector<insight::KnownNpc> ReadNpcs(codec::RequestReader& read,
                                          const v1::ForecastRequest& request) const;
  void Enqueue(Job job);
  void RunSlice();

  const sim::Simulation& simulation_;
  const engine::ShardClock& shard_clock_;
  base::Loop& loop_;
  insight::ScopeFinder scopes_;
  std::multimap<int64_t, Job> jobs_;  // By work done so far.
};

}  // namespace belfry::api
