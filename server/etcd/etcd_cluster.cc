#include "etcd/etcd_cluster.h"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <fstream>

#include "content/model/zones.h"

namespace belfry::etcd {
namespace {

constexpr std::chrono::seconds kHeartbeatPeriod{1};
constexpr std::chrono::seconds kListingTtl{6};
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
  world_id_ = request.world_id;
  database_id_ = request.database_id;
  has_joined_ = request.has_joined_before;
  listener_ = std::move(listener);
  *listing_.mutable_shard() = request.shard;
  listing_.set_lock(FileLockId(database_));
  state_ = request.offer;

  Clock::time_point give_up = Clock::now() + kFirstJoinTimeout;
  Update update = Heartbeat();
  for (; !listed_ || !update.state; update = Heartbeat()) {
    if (absl::Status evicted = eviction(); !evicted.ok()) return evicted;
    if (connected_) give_up = Clock::now() + kFirstJoinTimeout;
    // An election must not let it start beside a shard that may be alive.
    if (!connected_ && request.has_joined_before && (!other_holder_ || Clock::now() > give_up))
      break;
    if (!connected_ && Clock::now() > give_up) {
      return absl::UnavailableError(
          absl::StrCat("a shard needs etcd at its first start, and ", update.connection.message()));
    }
    std::this_thread::sleep_for(kRetryPause);
  }
  update.state = state_;
  loop_.Every(kHeartbeatPeriod, [this] { listener_(Heartbeat()); });
  loop_.Start("etcd");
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
  if (!connected_) read_revision_ = 0;
  if (!connected_ && other_holder_) other_holder_.emplace();  // Etcd may have been restored.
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
  if (!listed_) return absl::OkStatus();  // So a shard that is refused founds no world.
  const absl::StatusOr<Records::Snapshot> snapshot = records().Read(state_);
  if (!snapshot.ok()) return snapshot.status();
  if (absl::Status merged = owners_.Merge(records(), snapshot->owners); !merged.ok()) return merged;
  if (!Owns(owners_.OwnerOf(listing_.shard().zone(), {}))) return absl::OkStatus();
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

// Lists this shard for its zone, if its database owns that or it is free. Another process's listing
// is left to expire, unless it names the file lock that this shard now holds.
absl::Status EtcdCluster::ClaimZone() {
  const std::string& zone = listing_.shard().zone();
  const absl::StatusOr<Records::Zone> found = records().ReadZone(zone);
  if (!found.ok()) return found.status();
  std::optional<stored::v1::Owner> owner = owners_.OwnerOf(zone, found->ownership);
  const bool founds_world = !has_joined_ && !found->has_world;
  if (!owner && (has_joined_ || founds_world || found->has_all_owners))
    owner = ClaimBy(database_id_);
  if (!Owns(owner)) return absl::OkStatus();
  const std::optional<Records::Entry>& holder = found->holder;
  const bool is_another = holder && holder->lease != lease_ &&
                          (listing_.lock().empty() || holder->listing.lock() != listing_.lock());
  // An owner that has lost its record to a newcomer puts it back, and the newcomer then stops.
  const std::optional<stored::v1::Owner>& recorded = found->ownership.owner;
  const bool is_usurped = recorded && recorded->database_id() != database_id_;
  if (is_another && !is_usurped) return AwaitHolder(*holder);

  other_holder_.reset();
  const absl::StatusOr<bool> put = records().PutListing(
      listing_, lease_, owner.value_or(stored::v1::Owner()), *found, founds_world);
  listed_ = put.value_or(false);
  has_joined_ |= listed_;
  return put.status();
}

absl::Status EtcdCluster::AwaitHolder(const Records::Entry& holder) {
  const std::string held = RunBy(holder, listing_.shard().zone());
  if (!other_holder_) {
    spdlog::warn("{}; waiting to see whether that is still alive", held);
    other_holder_.emplace();
  }
  const Clock::time_point asked = Clock::now();
  const absl::StatusOr<pb::LeaseResponse> lease = client_.TimeToLive(holder.lease);
  if (lease.ok() && (holder.lease == 0 || other_holder_->IsRenewed(*lease, asked, Clock::now())))
    Evict(held + "; stop that one first");
  return lease.status();
}

// Evicts this shard unless `owner` is its database.
bool EtcdCluster::Owns(const std::optional<stored::v1::Owner>& owner) {
  if (owner && owner->database_id() == database_id_) return true;
  const std::string& zone = listing_.shard().zone();
  const std::string whose = owner ? " belongs to the database " + owner->database_id()
                                  : " may belong to a database that etcd has no record of";
  Evict(absl::StrCat(content::ZoneInWords(zone), whose, ", and ", database_.string(),
                     " is another. Start the shard on the zone's own database or a backup of it; ",
                     "or, to do without that, run: belfry hand-over ", world_id_, " ", zone, " ",
                     database_id_));
  return false;
}

void EtcdCluster::Evict(const std::string& why) {
  const std::scoped_lock lock(mutex_);
  eviction_ = absl::AlreadyExistsError(why);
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
