#include "engine/clock/cluster_authority.h"

#include <spdlog/spdlog.h>

#include <string>
#include <utility>

#include "engine/commands/flag_settings.h"

namespace belfry::engine {
namespace {

// A pause or a lower rate begins at the game time that is this far ahead, in real time, so that no
// shard has passed that when it hears of it.
constexpr std::chrono::milliseconds kSlowingLead{100};

// In real time: how far a followed clock may drift from the record before that is written anew, and
// the least time between two such writes.
constexpr std::chrono::milliseconds kFollowedDrift{250};
constexpr std::chrono::milliseconds kFollowWriteGap{250};

// A world that is younger than this may give way to a database that joins for the first time.
constexpr std::chrono::microseconds kJustBegun = std::chrono::days(1);

}  // namespace

ClusterAuthority::ClusterAuthority(Parts parts, ClusterState& cluster, const Loaded& loaded,
                                   Directory& directory, base::Loop& loop)
    : ClockAuthority(std::move(parts)),
      cluster_(cluster),
      loaded_(loaded),
      directory_(directory),
      loop_(loop),
      committer_(cluster, this->parts().local, loop) {}

absl::Status ClusterAuthority::Join(const v1::ShardInfo& self) {
  state_.clock = parts().shard_clock.Offer();
  state_.flags = ToStoredFlags(FlagSettingsIn(loaded_.direction_table));
  directory_.set_self(self);

  const auto listener = [this](const ClusterState::Update& update) {
    loop_.Post([this, update] {
      if (!closed_) parts().shard_clock.CatchUp();
      OnUpdate(update);
    });
  };
  const bool has_joined_before = parts().shard_clock.has_shared();
  if (!has_joined_before) state_.clock.mutable_stamp()->set_founded_anew(!loaded_.last_ran_unix_ms);
  const absl::StatusOr<ClusterState::Update> first = cluster_.Join(
      {parts().simulation.world().id, loaded_.database_id, self, state_, has_joined_before},
      listener);
  if (!first.ok()) return first.status();
  if (!has_joined_before) JoinFirstTime(first->state.value_or(state_));
  OnUpdate(*first);
  return absl::OkStatus();
}

// A newcomer takes what the world has. But if its database has run alone, as before a split, it
// keeps its own against a world that a new database has just begun, and that is not as far on.
void ClusterAuthority::JoinFirstTime(const ClusterState::State& in_etcd) {
  const Stamp& told = in_etcd.clock.stamp();
  const int64_t ran_unix_us = loaded_.last_ran_unix_ms.value_or(0) * 1000;
  // Its own stamp was made for this join.
  const int64_t now_unix_us = state_.clock.stamp().founded_unix_us();
  const bool has_just_begun =
      told.founded_anew() &&
      told.founded_unix_us() > std::max(ran_unix_us, now_unix_us - kJustBegun.count());
  const WallTime now = parts().clocks.wall();
  if (loaded_.last_ran_unix_ms && has_just_begun &&
      ReadingAt(in_etcd.clock, now).time < ReadAt(now).time) {
    state_.clock.mutable_stamp()->set_founded_unix_us(ran_unix_us);
  } else {
    state_ = in_etcd;
  }
}

void ClusterAuthority::SetClock(const v1::SetClockRequest& request,
                                codec::Reply<v1::SetClockResponse> reply) {
  parts().commands.SubmitTo(committer_, request, std::move(reply),
                            std::bind_front(&ClusterAuthority::PrepareClock, this));
}

void ClusterAuthority::SetFlags(const v1::SetFlagsRequest& request,
                                codec::Reply<v1::SetFlagsResponse> reply) {
  parts().commands.SubmitTo(committer_, request, std::move(reply),
                            std::bind_front(&ClusterAuthority::PrepareFlags, this));
}

void ClusterAuthority::AddStatus(v1::GetStatusResponse& status) const {
  status.mutable_etcd()->set_error(std::string(committer_.connection().message()));
  status.mutable_etcd()->set_drift_ms(parts().shard_clock.Drift().count());
}

// Writes are throttled, since a game may report every frame. The shard's tick retries.
bool ClusterAuthority::DeferReport() { return parts().clocks.monotonic() < next_follow_write_; }

void ClusterAuthority::Step(const Report& report, const ClockReading& after) {
  next_follow_write_ = base::RealTime::max();
  committer_.Propose(Replacing(Anchored(after, report.received)),
                     [this, report](const auto& outcome) {
                       next_follow_write_ = parts().clocks.monotonic() + kFollowWriteGap;
                       // After a conflict with a change of flags it is tried again. A setting of
                       // the clock overrules it.
                       const bool conflict = outcome.ok() && !outcome->accepted;
                       if (conflict && !deferred() && state_.clock.following()) deferred() = report;
                     });
}

// The record is written only if the game has drifted noticeably from it. Each shard then slews.
void ClusterAuthority::CorrectDrift(const Report& report, const ClockReading& present) {
  ClockReading after = Following(present, report.clock);
  const bool has_drifted = !after.pace.paused &&
                           abs(report.clock.time - present.time) > kFollowedDrift * after.pace.rate;
  if (!has_drifted && present.following && !DiffersNoticeably(present.pace, after.pace)) return;
  after.time = after.pace.paused ? ReadAt(report.received + kSlowingLead).time : report.clock.time;
  Step(report, after);
}

ClusterState::Proposal ClusterAuthority::Replacing(SharedClock clock) const {
  const Stamp& before = state_.clock.stamp();
  const bool after_connecting =
      changed_at_connection_.value_or(before.changed_unix_us()) == before.changed_unix_us();
  *clock.mutable_stamp() = NextStamp(before, parts().clocks.wall(), after_connecting);
  return {.clock = std::move(clock), .revision = state_.revision};
}

absl::StatusOr<ClusterState::Proposal> ClusterAuthority::PrepareClock(
    const v1::SetClockRequest& request, v1::SetClockResponse& response) const {
  const WallTime now = parts().clocks.wall();
  const bool slows =
      request.time_case() == request.TIME_NOT_SET &&
      (request.paused() || (request.has_rate() && request.rate() < state_.clock.rate()));
  const absl::StatusOr<ClockReading> after = AfterSetting(
      ReadAt(slows ? now + kSlowingLead : now), parts().simulation.world(), request, response);
  if (!after.ok()) return after.status();
  return Replacing(Anchored(*after, now));
}

absl::StatusOr<ClusterState::Proposal> ClusterAuthority::PrepareFlags(
    const v1::SetFlagsRequest& request, v1::SetFlagsResponse& response) const {
  const absl::StatusOr<FlagSettings> wanted =
      ReadFlagSettings(request, parts().simulation.world(), loaded_.direction_table);
  if (!wanted.ok()) return wanted.status();
  FlagSettings settings = FlagSettingsIn(state_.flags);
  for (const auto& [name, on] : *wanted) {
    if (std::exchange(settings[name], on) != on) response.set_changed(true);
  }
  Proposal proposal = Replacing(state_.clock);
  proposal.flags = ToStoredFlags(settings);
  return proposal;
}

void ClusterAuthority::OnUpdate(const ClusterState::Update& update) {
  const absl::Status& connection = update.connection;
  if (!closed_ && connection.ok() != committer_.connection().ok()) {
    connection.ok()
        ? spdlog::info("etcd answers again")
        : spdlog::error("the world runs on, but its clock and flags cannot be changed: {}",
                        std::string(connection.message()));
  }
  committer_.set_connection(connection);
  directory_.set_stale(!connection.ok());
  if (update.live_shards) directory_.set_live(*update.live_shards);
  if (!connection.ok()) changed_at_connection_.reset();
  if (!update.state) return;
  Reconcile(*update.state);
  if (connection.ok() && !changed_at_connection_)
    changed_at_connection_ = state_.clock.stamp().changed_unix_us();
  ApplyState();
}

// An etcd that has lost its data may have been filled again from a backup, or by a shard that was
// behind or new. The world does not go back with it.
void ClusterAuthority::Reconcile(const ClusterState::State& in_etcd) {
  if (!Supersedes(state_.clock.stamp(), in_etcd.clock.stamp())) {
    if (!HaveOneHistory(in_etcd.clock.stamp(), state_.clock.stamp())) {
      spdlog::warn("etcd has a clock and flags with another history, which replace this shard's");
    }
    state_ = in_etcd;
  } else if (!closed_) {
    spdlog::warn("etcd has lost the clock and flags that this shard has, which puts them back");
    state_.revision = in_etcd.revision;
    committer_.Propose({state_.clock, state_.flags, state_.revision},
                       [](const auto& /*outcome*/) {});
  }
}

// The clock comes first, so that no NPC acts on a flag at a time that the world has left behind.
void ClusterAuthority::ApplyState() {
  if (closed_) return;
  const std::optional<SharedClock> before = std::exchange(applied_clock_, state_.clock);
  LocalCommitter& local = parts().local;
  if (!before || !TellTheSameTime(*before, state_.clock)) {
    if (before && !state_.clock.following()) {
      NoteSet();
      deferred().reset();
    }
    local.ApplyCommitted([this, clock = state_.clock] { return parts().shard_clock.Adopt(clock); });
  }
  local.BetweenCommits(
      [this, stamp = state_.clock.stamp()] { parts().shard_clock.Restamp(stamp); });
  local.ApplyCommitted(
      [this, flags = FlagSettingsIn(state_.flags)] { return parts().director.AdoptFlags(flags); });
  local.BetweenCommits([this] {
    parts().refresh_scenes();
    parts().flush();
  });
}

}  // namespace belfry::engine
