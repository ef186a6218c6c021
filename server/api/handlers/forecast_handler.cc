#include "api/handlers/forecast_handler.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "api/handlers/decode_flags.h"
#include "base/sorted_set.h"
#include "codec/page.h"
#include "insight/forecast/visitor_filter.h"

namespace belfry::api {
namespace {

using base::kDay;
using insight::KnownNpc;

constexpr base::GameDuration kMaxLookahead = 1000 * kDay;
constexpr base::GameDuration kLongestSpan = 366 * kDay;
constexpr int64_t kNpcDaysPerPage = 10'000;
constexpr size_t kMaxForecastJobs = 256;

}  // namespace

void ForecastHandler::Forecast(const v1::ForecastRequest& request, IsCancelled is_cancelled,
                               codec::Reply<v1::ForecastResponse> reply, int64_t most_work) {
  codec::RequestReader read(simulation_.world());
  read.Require(!request.npc_ids().empty() || !request.marker().empty(), "npc_ids",
               "is required, unless there is a marker");
  Begin(read, request, {}, {std::move(is_cancelled), std::move(reply), most_work});
}

void ForecastHandler::Preview(const v1::PreviewRequest& request, IsCancelled is_cancelled,
                              codec::Reply<v1::PreviewResponse> reply) {
  codec::RequestReader read(simulation_.world());
  insight::WhatIf what_if{.flags = ReadFlagChanges(read, request.flags()),
                          .timetable_only = request.timetable_only()};
  const auto wrap = [reply = std::move(reply)](absl::StatusOr<v1::ForecastResponse> forecast) {
    if (!forecast.ok()) return reply(forecast.status());
    v1::PreviewResponse response;
    *response.mutable_forecast() = *std::move(forecast);
    reply(std::move(response));
  };
  Begin(read, request.forecast(), std::move(what_if), {std::move(is_cancelled), wrap});
}

void ForecastHandler::RefuseWaiting(const absl::Status& why) {
  for (const auto& [work, job] : std::exchange(jobs_, {})) job.reply(why);
}

void ForecastHandler::Begin(codec::RequestReader& read, const v1::ForecastRequest& request,
                            insight::WhatIf what_if, Job job) {
  insight::ForecastQuery question = ReadQuestion(read, request);
  question.what_if = std::move(what_if);
  const std::vector<KnownNpc> named = ReadNpcs(read, request);
  codec::Page page(read, request);
  if (!read.ok()) return job.reply(read.status());

  const int64_t days =
      (question.until - (question.jump ? question.from : simulation_.now())) / kDay + 1;
  page.Limit(static_cast<int>(kNpcDaysPerPage / days));
  std::optional<insight::VisitorFilter> visitors;
  if (question.marker) visitors.emplace(simulation_, *question.marker);
  std::vector<KnownNpc> npcs;
  const auto add = [&](const KnownNpc& npc) -> std::optional<size_t> {
    if (visitors && !visitors->MayInclude(npc)) return std::nullopt;
    npcs.push_back(npc);
    return 0;
  };
  const std::ranges::subrange rest(std::ranges::lower_bound(named, page.start(), {}, &KnownNpc::id),
                                   named.end());

  *job.response.mutable_clock() = shard_clock_.Encode();
  job.response.set_next_page_token(
      named.empty()
          ? page.Fill(insight::KnownNpcsFrom(simulation_, page.start()), &KnownNpc::id, add)
          : page.Fill(rest, &KnownNpc::id, add));
  job.forecast =
      std::make_unique<insight::Forecast>(simulation_, scopes_, npcs, std::move(question));
  Enqueue(std::move(job));
}

insight::ForecastQuery ForecastHandler::ReadQuestion(codec::RequestReader& read,
                                                     const v1::ForecastRequest& request) const {
  const base::GameTime now = simulation_.now();
  insight::ForecastQuery question{.next_meeting = request.next_meeting(), .from = now};
  if (!request.marker().empty()) question.marker = read.Marker("marker", request.marker());
  read.Require(question.marker || !question.next_meeting, "marker", "is required for next_meeting");
  if (request.has_from_ms())
    question.from = base::FromMillis(read.Millis("from_ms", request.from_ms()));
  if (!read.ok()) return question;

  question.jump = request.jump() || question.from < now;
  read.Require(question.jump || question.from <= now + kMaxLookahead, "from_ms",
               "must be at most 1,000 days ahead, unless it is reached by a jump");
  question.until = request.has_until_ms()
                       ? base::FromMillis(read.Millis("until_ms", request.until_ms()))
                       : question.from + (question.next_meeting ? kLongestSpan : kDay);
  read.Require(question.until >= question.from && question.until <= question.from + kLongestSpan,
               "until_ms",
               "must be from the forecast's start, " + base::FormatTime(question.from) +
                   ", to 366 days after it");
  return question;
}

// In order of id.
std::vector<KnownNpc> ForecastHandler::ReadNpcs(codec::RequestReader& read,
                                                const v1::ForecastRequest& request) const {
  read.Count("npc_ids", request.npc_ids_size(), 0, codec::kMaxListed);
  std::vector<KnownNpc> npcs;
  for (int i = 0; read.ok() && i < request.npc_ids_size(); ++i) {
    if (const auto npc = insight::FindKnownNpc(simulation_, request.npc_ids(i))) {
      npcs.push_back(*npc);
    } else {
      read.Npc(codec::Item("npc_ids", i), request.npc_ids(i), simulation_);  // Says why not.
    }
  }
  if (!read.ok()) return {};
  return base::SortedSet(
      std::move(npcs), [](const KnownNpc& a, const KnownNpc& b) { return *a.person < *b.person; });
}

// Exactly one call of RunSlice is posted while there is any job.
void ForecastHandler::Enqueue(Job job) {
  if (jobs_.empty()) loop_.Post([this] { RunSlice(); });
  if (jobs_.size() == kMaxForecastJobs) {
    jobs_.extract(std::prev(jobs_.end()))
        .mapped()
        .reply(codec::Refusal(v1::ERROR_REASON_FORECAST_TOO_COSTLY,
                              "too many forecasts are under way, and this was the longest"));
  }
  const int64_t work = job.forecast->work();
  jobs_.emplace(work, std::move(job));
}

void ForecastHandler::RunSlice() {
  if (jobs_.empty()) return;  // The shard is stopping.
  Job job = std::move(jobs_.extract(jobs_.begin()).mapped());
  if (!jobs_.empty()) loop_.Post([this] { RunSlice(); });
  if (job.is_cancelled()) return job.reply(absl::CancelledError());
  insight::Forecast& forecast = *job.forecast;
  if (forecast.Advance()) {
    if (forecast.work() < job.most_work) return Enqueue(std::move(job));
    return job.reply(codec::Refusal(
        v1::ERROR_REASON_FORECAST_TOO_COSTLY,
        "this forecast takes too much work; ask for fewer NPCs or a nearer time, or jump there"));
  }
  forecast.Finish(job.response);
  if (!forecast.first_dropped().empty())
    job.response.set_next_page_token(codec::Page::TokenFor(forecast.first_dropped()));
  job.reply(std::move(job.response));
}

}  // namespace belfry::api
