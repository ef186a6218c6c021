#include "etcd/etcd_cluster.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <fstream>

#include "base/spelling.h"
#include "content/model/zones.h"

namespace belfry::etcd {
namespace {

constexpr std::chrono::seconds kHeartbeatPeriod{1};
constexpr std::chrono::seconds kListingTtl{6};
constexpr std::chrono::seconds kTimeToExpire = kListingTtl + std::chrono::seconds(2);
constexpr std::chrono::seconds kFirstJoinTimeout{10};
constexpr std::chrono::milliseconds kRetryPause{250};

// Idempotency records share one lease per hour, which outlives the last of them by a day.
constexpr std::chrono::hours kRequestLeaseRotation{1};
constexpr std::chrono::hours kRequestLeaseTtl{25};

// Identifies the lock on `file` by boot id, device and inode, so a process that holds the lock
// knows that an earlier holder of the same id is dead. A copy of the file, or the same disk on
// another host, has a different id. Empty if it cannot be determined.
std::string FileLockId(const std::filesystem::path& file) {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  struct stat about = {};
  if (boot.empty() || stat(file.c_str(), &about) != 0) return "";
  return absl::StrCat(boot, " ", about.st_dev, " ", about.st_ino);
}

}  // namespace

absl::StatusOr<EtcdCluster::Update> EtcdCluster::Join(JoinRequest request,
                                                      std::function<void(Update)> listener) {
  world_prefix_ = prefix_ + request.world_id + "/";
  listener_ = std::move(listener);
  *listing_.mutable_shard() = request.shard;
  listing_.set_lock(FileLockId(database_));
  state_ = request.offer;

  const Clock::time_point give_up = Clock::now() + kFirstJoinTimeout;
  Update update = Heartbeat();
  for (; !listed_ || !connected_; update = Heartbeat()) {
    if (absl::Status evicted = eviction(); !evicted.ok()) return evicted;
    if (!connected_ && request.has_joined_before) break;
    if (!connected_ && Clock::now() > give_up) {
      return absl::UnavailableError(
          absl::StrCat("a shard needs etcd at its first start, and ", update.connection.message()));
    }
    std::this_thread::sleep_for(kRetryPause);
  }
  update.state = state_;
  loop_.Every(kHeartbeatPeriod, [this] { listener_(Heartbeat()); });
  loop_.Start();
  watching_ = std::thread([this] { KeepWatching(); });
  return update;
}

void EtcdCluster::Propose(Proposal proposal,
                          std::function<void(absl::StatusOr<ProposalResult>)> done) {
  loop_.Post(
      [this, proposal = std::move(proposal), done = std::move(done)] { done(Commit(proposal)); });
}

void EtcdCluster::Leave() {
  if (!watching_.joinable()) return;
  leaving_.Notify();
  watcher_.Close();
  watching_.join();
  loop_.Stop();
  if (connected_) client_.Revoke(lease_).IgnoreError();  // Otherwise it expires.
}

absl::Status EtcdCluster::eviction() const {
  const std::scoped_lock lock(mutex_);
  return eviction_;
}

EtcdCluster::Update EtcdCluster::Heartbeat() {
  Update update;
  update.connection = Renew(update);
  connected_ = update.connection.ok();
  if (!connected_) {
    read_revision_ = 0;
    other_holder_.reset();  // A new etcd leader resets every lease's TTL.
  }
  return update;
}

absl::Status EtcdCluster::Renew(Update& update) {
  absl::StatusOr<pb::LeaseResponse> lease = pb::LeaseResponse();
  if (lease_ != 0) lease = client_.KeepAlive(lease_);
  if (lease.ok() && lease->ttl() <= 0) {
    listed_ = false;
    lease = client_.Grant(kListingTtl);
  }
  if (!lease.ok()) return lease.status();
  lease_ = lease->id();
  if (listed_ && lease->header().revision() == read_revision_) return absl::OkStatus();

  if (absl::Status claimed = listed_ ? absl::OkStatus() : ClaimZone(); !claimed.ok())
    return claimed;
  const absl::StatusOr<Records::Snapshot> snapshot = records().Read(state_);
  if (!snapshot.ok()) return snapshot.status();
  read_revision_ = snapshot->revision;
  update.state = state_ = snapshot->state;
  std::vector<v1::ShardInfo>& live = update.live_shards.emplace();
  listed_ = false;
  for (const Records::Entry& entry : snapshot->directory) {
    listed_ |= entry.lease == lease_;
    if (entry.listing.has_shard()) live.push_back(entry.listing.shard());
  }
  return absl::OkStatus();
}

// Registers this shard for its zone. Another process's listing is left to expire, unless it names
// the file lock that this shard now holds.
absl::Status EtcdCluster::ClaimZone() {
  absl::StatusOr<std::optional<Records::Entry>> holder = records().PutListing(listing_, lease_, 0);
  std::optional<Records::Entry> other = holder.value_or(std::nullopt);
  if (other && !listing_.lock().empty() && other->listing.lock() == listing_.lock()) {
    holder = records().PutListing(listing_, lease_, other->revision);
    other = holder.value_or(std::nullopt);
  }
  if (!other || other->lease == lease_) {
    other_holder_.reset();
    return holder.status();
  }

  const std::string held =
      absl::StrCat(content::ZoneInWords(listing_.shard().zone()), " is run by the shard at ",
                   base::Quoted(other->listing.shard().address()));
  if (!other_holder_ || other_holder_->first != other->lease) {
    spdlog::warn("{}; waiting to see whether that is still alive", held);
    other_holder_ = {other->lease, Clock::now()};
  } else if (Clock::now() > other_holder_->second + kTimeToExpire) {
    const std::scoped_lock lock(mutex_);
    eviction_ = absl::AlreadyExistsError(held + "; stop that one first");
  }
  return absl::OkStatus();
}

absl::StatusOr<EtcdCluster::ProposalResult> EtcdCluster::Commit(const Proposal& proposal) {
  if (!proposal.request_id.empty() && Clock::now() >= request_lease_due_) {
    const absl::StatusOr<pb::LeaseResponse> lease = client_.Grant(kRequestLeaseTtl);
    if (!lease.ok()) return lease.status();
    request_lease_ = lease->id();
    request_lease_due_ = Clock::now() + kRequestLeaseRotation;
  }
  const absl::StatusOr<Records::CommitResult> outcome = records().Commit(proposal, request_lease_);
  if (!outcome.ok()) {
    request_lease_due_ = {};  // An etcd that has been restored may not have it.
    return outcome.status();
  }
  PublishState(outcome->state);
  return outcome->result;
}

void EtcdCluster::PublishState(const State& state) {
  state_ = state;
  listener_({.state = state});
}

void EtcdCluster::KeepWatching() {
  const auto read = [this] {
    read_pending_ = false;
    if (const absl::StatusOr<State> state = records().ReadState(); state.ok()) PublishState(*state);
  };
  do {
    watcher_.Watch(records().StateKeys(), [&] {
      if (!read_pending_.exchange(true)) loop_.Post(read);
    });
  } while (!leaving_.WaitForNotificationWithTimeout(absl::FromChrono(kRetryPause)));
}

}  // namespace belfry::etcd
