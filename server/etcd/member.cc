#include "etcd/member.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <fstream>

#include "content/spelling.h"
#include "content/zones.h"

namespace belfry::etcd {
namespace {

constexpr std::chrono::seconds kPulse{1};
constexpr std::chrono::seconds kListingLife{6};
constexpr std::chrono::seconds kTimeToExpire = kListingLife + std::chrono::seconds(2);
constexpr std::chrono::seconds kFirstJoinPatience{10};
constexpr std::chrono::milliseconds kRetryPause{250};

// The requests of an hour share a lease, which outlasts the last of them by a day.
constexpr std::chrono::hours kRequestLeaseUse{1};
constexpr std::chrono::hours kRequestLeaseLife{25};

// Two processes get the same name only for the same lock, so whoever holds it knows that an earlier
// holder is dead. A copy of the file, or the same disk on another host, has another. Empty if there
// is no telling.
std::string NameOfLockOn(const std::filesystem::path& file) {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  struct stat about = {};
  if (boot.empty() || stat(file.c_str(), &about) != 0) return "";
  return absl::StrCat(boot, " ", about.st_dev, " ", about.st_ino);
}

}  // namespace

absl::StatusOr<Member::News> Member::Join(Applicant applicant, std::function<void(News)> listener) {
  folder_ = prefix_ + applicant.world_id + "/";
  listener_ = std::move(listener);
  *listing_.mutable_shard() = applicant.shard;
  listing_.set_lock(NameOfLockOn(database_));
  state_ = applicant.offer;

  const Clock::time_point give_up = Clock::now() + kFirstJoinPatience;
  News news = Pulse();
  for (; !listed_ || !reached_; news = Pulse()) {
    if (absl::Status evicted = eviction(); !evicted.ok()) return evicted;
    if (!reached_ && applicant.has_joined_before) break;
    if (!reached_ && Clock::now() > give_up) {
      return absl::UnavailableError(
          absl::StrCat("a shard needs etcd at its first start, and ", news.reach.message()));
    }
    std::this_thread::sleep_for(kRetryPause);
  }
  news.state = state_;
  loop_.Every(kPulse, [this] { listener_(Pulse()); });
  loop_.Start();
  watching_ = std::thread([this] { KeepWatching(); });
  return news;
}

void Member::Propose(Proposal proposal, std::function<void(absl::StatusOr<Verdict>)> done) {
  loop_.Post(
      [this, proposal = std::move(proposal), done = std::move(done)] { done(Commit(proposal)); });
}

void Member::Leave() {
  if (!watching_.joinable()) return;
  leaving_.Notify();
  watcher_.Close();
  watching_.join();
  loop_.Stop();
  if (reached_) client_.Revoke(lease_).IgnoreError();  // Or else it runs out.
}

absl::Status Member::eviction() const {
  const std::scoped_lock lock(mutex_);
  return eviction_;
}

Member::News Member::Pulse() {
  News news;
  news.reach = Renew(news);
  reached_ = news.reach.ok();
  if (!reached_) {
    read_revision_ = 0;
    rival_.reset();  // A new leader starts every lease afresh.
  }
  return news;
}

absl::Status Member::Renew(News& news) {
  absl::StatusOr<pb::LeaseResponse> lease = pb::LeaseResponse();
  if (lease_ != 0) lease = client_.KeepAlive(lease_);
  if (lease.ok() && lease->ttl() <= 0) {
    listed_ = false;
    lease = client_.Grant(kListingLife);
  }
  if (!lease.ok()) return lease.status();
  lease_ = lease->id();
  if (listed_ && lease->header().revision() == read_revision_) return absl::OkStatus();

  if (absl::Status claimed = listed_ ? absl::OkStatus() : Claim(); !claimed.ok()) return claimed;
  const absl::StatusOr<Records::Snapshot> snapshot = records().Read(state_);
  if (!snapshot.ok()) return snapshot.status();
  read_revision_ = snapshot->revision;
  news.state = state_ = snapshot->state;
  std::vector<v1::ShardInfo>& live = news.live_shards.emplace();
  listed_ = false;
  for (const Records::Entry& entry : snapshot->directory) {
    listed_ |= entry.lease == lease_;
    if (entry.listing.has_shard()) live.push_back(entry.listing.shard());
  }
  return absl::OkStatus();
}

// Another's listing is left to run out, unless this shard holds the very lock that it names.
absl::Status Member::Claim() {
  absl::StatusOr<std::optional<Records::Entry>> holder = records().List(listing_, lease_, 0);
  std::optional<Records::Entry> other = holder.value_or(std::nullopt);
  if (other && !listing_.lock().empty() && other->listing.lock() == listing_.lock()) {
    holder = records().List(listing_, lease_, other->revision);
    other = holder.value_or(std::nullopt);
  }
  if (!other || other->lease == lease_) {
    rival_.reset();
    return holder.status();
  }

  const std::string held =
      absl::StrCat(content::ZoneInWords(listing_.shard().zone()), " is run by the shard at ",
                   content::Quoted(other->listing.shard().address()));
  if (!rival_ || rival_->first != other->lease) {
    spdlog::warn("{}; waiting to see whether that is still alive", held);
    rival_ = {other->lease, Clock::now()};
  } else if (Clock::now() > rival_->second + kTimeToExpire) {
    const std::scoped_lock lock(mutex_);
    eviction_ = absl::AlreadyExistsError(held + "; stop that one first");
  }
  return absl::OkStatus();
}

absl::StatusOr<Member::Verdict> Member::Commit(const Proposal& proposal) {
  if (!proposal.request_id.empty() && Clock::now() >= request_lease_due_) {
    const absl::StatusOr<pb::LeaseResponse> lease = client_.Grant(kRequestLeaseLife);
    if (!lease.ok()) return lease.status();
    request_lease_ = lease->id();
    request_lease_due_ = Clock::now() + kRequestLeaseUse;
  }
  const absl::StatusOr<Records::Outcome> outcome = records().Commit(proposal, request_lease_);
  if (!outcome.ok()) {
    request_lease_due_ = {};  // An etcd that has been restored may not have it.
    return outcome.status();
  }
  Tell(outcome->state);
  return outcome->verdict;
}

void Member::Tell(const State& state) {
  state_ = state;
  listener_({.state = state});
}

void Member::KeepWatching() {
  const auto read = [this] {
    read_pending_ = false;
    if (const absl::StatusOr<State> state = records().ReadState(); state.ok()) Tell(*state);
  };
  do {
    watcher_.Watch(records().StateKeys(), [&] {
      if (!read_pending_.exchange(true)) loop_.Post(read);
    });
  } while (!leaving_.WaitForNotificationWithTimeout(absl::FromChrono(kRetryPause)));
}

}  // namespace belfry::etcd
