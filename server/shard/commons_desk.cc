#include "shard/commons_desk.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>

#include <set>
#include <utility>

#include "shard/arguments.h"
#include "shard/secret.h"

namespace belfry::shard {
namespace {

// A pause or a lower rate begins at the game time that is this far ahead, in real time, so that no
// shard has passed that when it hears of it.
constexpr std::chrono::milliseconds kSlowingLead{100};

// In real time: how far a game's own cycle may stray from the record before that is written anew,
// and how soon it may be written again.
constexpr std::chrono::milliseconds kFollowedDrift{250};
constexpr std::chrono::milliseconds kFollowPause{250};

absl::Status NotTaken(const absl::Status& cause) {
  return Refusal(v1::ERROR_REASON_ETCD_UNAVAILABLE,
                 absl::StrCat("the clock and the flags cannot be changed now: ", cause.message()));
}

absl::Status NotConfirmed(const absl::Status& cause) {
  return Refusal(v1::ERROR_REASON_ETCD_UNAVAILABLE,
                 absl::StrCat("the change may or may not have been made: ", cause.message()));
}

std::set<std::string> NamesIn(const stored::v1::Flags& flags) {
  return {flags.on().begin(), flags.on().end()};
}

}  // namespace

absl::Status CommonsDesk::Join(const v1::ShardInfo& self) {
  state_.clock = parts_.timekeeper.Offer();
  for (const Ledger::Record& flag : parts_.ledger.From(Ledger::Kind::kFlag, ""))
    state_.flags.add_on(flag.key.id);
  parts_.directory.set_self(self);
  const bool has_joined_before = parts_.timekeeper.has_shared();
  const absl::StatusOr<Commons::News> first =
      parts_.commons.Join({parts_.simulation.world().id, self, state_, has_joined_before},
                          [this](const Commons::News& news) {
                            parts_.loop.Post([this, news] {
                              if (closed_.ok()) parts_.timekeeper.CatchUp();
                              OnNews(news);
                            });
                          });
  if (!first.ok()) return first.status();
  if (!has_joined_before) state_ = first->state.value_or(state_);
  OnNews(*first);
  return absl::OkStatus();
}

template <typename Request, typename Response>
void CommonsDesk::Make(const Request& request, Reply<Response> reply) {
  Job job{.request_id = request.request_id(), .request = AsRemembered(request)};
  job.draft = [this, request] { return Draft(request); };
  job.reply = TakingBytes(std::move(reply));
  Enqueue(std::move(job));
}

void CommonsDesk::SetClock(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply) {
  Make(request, std::move(reply));
}

void CommonsDesk::SetFlags(const v1::SetFlagsRequest& request, Reply<v1::SetFlagsResponse> reply) {
  Make(request, std::move(reply));
}

absl::StatusOr<v1::FollowClockResponse> CommonsDesk::Follow(const v1::FollowClockRequest& request) {
  const WallTime now = parts_.clocks.wall();
  const absl::StatusOr<ClockReport> report =
      ReadReport(request, parts_.simulation.world(), ReadingAt(state_.clock, now).time, follower_);
  if (!report.ok()) return report.status();
  if (absl::Status available = Availability(); !available.ok()) return available;

  v1::FollowClockResponse response;
  *response.mutable_clock() = parts_.timekeeper.Describe();
  response.set_stale(follower_.IsStale(request.source(), request.sequence()) ||
                     !TakeReport({*report, now}));
  return response;
}

void CommonsDesk::Tick() {
  if (const std::optional<Report> report = put_off_; report && Availability().ok())
    TakeReport(*report);
}

v1::EtcdStatus CommonsDesk::Describe() const {
  v1::EtcdStatus status;
  status.set_error(std::string(reach_.message()));
  status.set_drift_ms(parts_.timekeeper.Drift().count());
  return status;
}

void CommonsDesk::Close(const absl::Status& why) {
  closed_ = why;
  BeginNext();
}

bool CommonsDesk::TakeReport(const Report& report) {
  const sim::RealTime now = parts_.clocks.monotonic();
  put_off_ = now < follow_due_ ? std::optional(report) : std::nullopt;
  if (put_off_) return true;

  const sim::GameTime time = report.clock.time;
  const ClockReading present = ReadingAt(state_.clock, report.at);
  const auto lead = report.clock.rate == 0 ? kSlowingLead : std::chrono::milliseconds(0);
  ClockReading after = Following(ReadingAt(state_.clock, report.at + lead), report.clock);
  const bool is_step = follower_.IsStep(present.time, present.pace, time, after.pace);
  if (is_step && follower_.IsJustSet(now)) return false;
  const bool strays =
      !after.pace.paused && abs(time - present.time) > kFollowedDrift * after.pace.rate;
  if (!is_step && !strays && present.following && !DiffersNoticeably(present.pace, after.pace))
    return true;

  if (is_step || !after.pace.paused)
    after.StepTo(time, is_step && present.WouldJump(time, parts_.simulation.world()));
  follow_due_ = sim::RealTime::max();
  Propose(Replacing(Anchored(after, report.at)), [this, report](const auto& verdict) {
    follow_due_ = parts_.clocks.monotonic() + kFollowPause;
    // A change of flags may have come first. A setting of the clock overrules the report.
    if (verdict.ok() && !verdict->accepted && !put_off_ && state_.clock.following())
      put_off_ = report;
  });
  return true;
}

Commons::Proposal CommonsDesk::Replacing(SharedClock clock) const {
  *clock.mutable_stamp() = NextStamp(state_.clock.stamp(), parts_.clocks.wall());
  return {.clock = std::move(clock), .revision = state_.revision};
}

absl::StatusOr<Commons::Proposal> CommonsDesk::Draft(const v1::SetClockRequest& request) const {
  const WallTime now = parts_.clocks.wall();
  const bool slows =
      request.time_case() == request.TIME_NOT_SET &&
      (request.paused() || (request.has_rate() && request.rate() < state_.clock.rate()));
  v1::SetClockResponse response;
  const absl::StatusOr<ClockReading> after =
      AfterSetting(ReadingAt(state_.clock, slows ? now + kSlowingLead : now),
                   parts_.simulation.world(), request, response);
  if (!after.ok()) return after.status();
  Proposal proposal = Replacing(Anchored(*after, now));
  proposal.request.set_reply(response.SerializeAsString());
  return proposal;
}

absl::StatusOr<Commons::Proposal> CommonsDesk::Draft(const v1::SetFlagsRequest& request) const {
  v1::SetFlagsResponse response;
  if (absl::Status right = parts_.director.Prepare(request, response).status(); !right.ok())
    return right;
  std::set<std::string> on = NamesIn(state_.flags);
  bool changed = false;
  for (const v1::Flag& flag : request.flags())
    changed |= flag.on() ? on.insert(flag.name()).second : on.erase(flag.name()) > 0;
  response.set_changed(changed);

  Proposal proposal = Replacing(state_.clock);
  proposal.flags.emplace().mutable_on()->Assign(on.begin(), on.end());
  proposal.request.set_reply(response.SerializeAsString());
  return proposal;
}

void CommonsDesk::Enqueue(Job job) {
  if (absl::Status id = CheckText("request_id", job.request_id); !id.ok()) return job.reply(id);
  if (waiting_.size() >= kMostWaitingWrites)
    return job.reply(NotTaken(absl::UnavailableError("too many changes are waiting for etcd")));
  // The proposal itself may be sent twice, if the first of etcd's members does not answer.
  if (job.request_id.empty()) job.request_id = NewSecret();
  waiting_.push_back(std::move(job));
  BeginNext();
}

void CommonsDesk::BeginNext() {
  if (const absl::Status available = Availability(); !available.ok()) {
    for (const Job& job : std::exchange(waiting_, {})) job.reply(available);
  }
  if (proposing_ || waiting_.empty()) return;
  proposing_ = true;
  const Job job = std::move(waiting_.front());
  waiting_.pop_front();

  // Even a request that is wrong now is looked up, since it may be the retry of one that was right.
  const absl::StatusOr<Proposal> draft = job.draft();
  Proposal proposal = draft.value_or(Proposal());
  proposal.request_id = job.request_id;
  proposal.request.set_request(job.request);
  absl::StatusOr<std::string> answer = proposal.request.reply();
  if (!draft.ok()) answer = draft.status();
  Propose(std::move(proposal), std::bind_front(&CommonsDesk::OnVerdict, this, job, answer));
}

void CommonsDesk::OnVerdict(const Job& job, const absl::StatusOr<std::string>& answer,
                            const absl::StatusOr<Commons::Verdict>& verdict) {
  if (!verdict.ok()) {
    job.reply(absl::IsUnavailable(verdict.status()) ? NotConfirmed(verdict.status())
                                                    : NotTaken(verdict.status()));
  } else if (const std::optional<stored::v1::Request>& first = verdict->earlier) {
    first->request() == job.request ? job.reply(first->reply()) : job.reply(RequestIdReused());
  } else if (verdict->accepted) {
    job.reply(answer);
  } else {
    waiting_.push_front(job);
  }
  proposing_ = false;
  BeginNext();
}

// `done` is called once the news that came with the verdict has taken effect.
void CommonsDesk::Propose(Proposal proposal,
                          const std::function<void(absl::StatusOr<Commons::Verdict>)>& done) {
  parts_.commons.Propose(std::move(proposal), [this, done](const auto& verdict) {
    parts_.loop.Post([=, this] { parts_.changes.InBetween([=] { done(verdict); }); });
  });
}

void CommonsDesk::OnNews(const Commons::News& news) {
  if (closed_.ok() && news.reach.ok() != reach_.ok()) {
    news.reach.ok()
        ? spdlog::info("etcd answers again")
        : spdlog::error("the world runs on, but its clock and flags cannot be changed: {}",
                        std::string(news.reach.message()));
  }
  reach_ = news.reach;
  parts_.directory.set_stale(!reach_.ok());
  if (news.live_shards) parts_.directory.set_live(*news.live_shards);
  if (!news.state) return;
  TakeUp(*news.state);
  parts_.changes.InBetween([this] { Adopt(); });
}

// An etcd that has lost its data may have been filled again from a backup, or by a shard that was
// behind. The world does not go back with it.
void CommonsDesk::TakeUp(const Commons::State& told) {
  if (!Supersedes(state_.clock.stamp(), told.clock.stamp())) {
    if (told.clock.stamp().founded_unix_us() != state_.clock.stamp().founded_unix_us())
      spdlog::warn("etcd has a clock and flags with another history, which replace this shard's");
    state_ = told;
  } else if (closed_.ok()) {
    spdlog::warn("etcd has an older clock and flags than this shard, which puts back its own");
    state_.revision = told.revision;
    Propose({state_.clock, state_.flags, state_.revision}, [](const auto& /*verdict*/) {});
  }
}

// The clock comes first, so that no NPC acts on a flag at a time that the world has left behind.
void CommonsDesk::Adopt() {
  if (!closed_.ok()) return;
  const std::optional<SharedClock> before = std::exchange(adopted_clock_, state_.clock);
  const bool has_new_clock = !before || !TellTheSameTime(*before, state_.clock);
  if (has_new_clock) {
    if (before && !state_.clock.following()) {
      follower_.NoteSet(parts_.clocks.monotonic());
      put_off_.reset();
    }
    parts_.changes.Impose(parts_.timekeeper.Adopt(state_.clock));
  }
  parts_.timekeeper.Restamp(state_.clock.stamp());
  const Change flags = parts_.director.AdoptFlags(NamesIn(state_.flags));
  const bool has_new_flags = !flags.edits.put.empty() || !flags.edits.erase.empty();
  if (has_new_flags) parts_.changes.Impose(flags);
  if (has_new_flags || has_new_clock) parts_.on_adopted();
}

absl::Status CommonsDesk::Availability() const {
  return !closed_.ok() || reach_.ok() ? closed_ : NotTaken(reach_);
}

}  // namespace belfry::shard
