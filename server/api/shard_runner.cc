#include "api/shard_runner.h"

#include <sys/resource.h>
#include <unistd.h>

#include <future>
#include <utility>

#include "api/shard.h"
#include "engine/cluster/cluster_state.h"
#include "ops/log.h"

namespace belfry::api {
namespace {

constexpr std::chrono::milliseconds kReviewPeriod{250};
constexpr std::chrono::milliseconds kDiskHeartbeat{250};

// Reading content takes a whole core, which on a small machine the players' calls need more.
void LowerThreadPriority() {
  constexpr int kNicer = 5;
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kNicer);
}

}  // namespace

ShardRunner::ShardRunner(Policy policy) : dispatcher_(std::move(policy), loop_) {}

// If the threads cannot be stopped, ending the process is all that is left.
ShardRunner::~ShardRunner() {  // NOLINT(bugprone-exception-escape)
  Stop().IgnoreError();
  reader_.Stop();
  loop_.Stop();
  disk_.Stop();
}

absl::Status ShardRunner::Start(const std::shared_ptr<const content::World>& world,
                                engine::Options options, const v1::ShardInfo& self) {
  cluster_ = options.cluster;
  options.on_commit = [this](auto time) { telemetry().metrics.ObserveCommit(time); };
  auto shard = Shard::Open(world, std::move(options), {loop_, disk_, reader_});
  absl::Status opened = shard.ok() ? (*shard)->Join(self) : shard.status();
  if (opened.ok()) {
    shard_ = *std::move(shard);
    dispatcher_.set_shard(shard_.get());
    loop_.Every(engine::kFlushPeriod, [this] { Tick(); });
    disk_.Every(kDiskHeartbeat, [this] {
      shard_->CheckFiles();
      telemetry().health_state.OnDiskHeartbeat();
    });
  }
  disk_.Start("disk");
  reader_.Post(LowerThreadPriority);
  reader_.Start("reader");
  loop_.Start("shard");
  return opened;
}

void ShardRunner::Reload(const std::string& cause) {
  loop_.Post([this, cause] {
    if (!shard_->Admit().ok()) return;
    shard_->Reload({}, [cause](const auto& outcome) {
      ops::Audit({.action = "Reload",
                  .role = "host",
                  .subject = cause,
                  .outcome = codec::ReasonOf(outcome.status()),
                  .request_json = "{}"});
    });
  });
}

absl::Status ShardRunner::Stop() {
  if (std::exchange(stopped_, true)) return absl::OkStatus();
  absl::Status saved;
  if (shard_ != nullptr) {
    const auto saving = std::make_shared<std::promise<absl::Status>>();
    loop_.Post([this, saving] {
      shard_->Stop([saving](const absl::Status& status) { saving->set_value(status); });
    });
    saved = saving->get_future().get();
  }
  if (cluster_ != nullptr) cluster_->Leave();
  return saved;
}

void ShardRunner::Tick() {
  const Clock::time_point now = Clock::now();
  if (const auto last = std::exchange(ticked_at_, now)) {
    telemetry().metrics.ObserveLoopLag(
        std::max<Clock::duration>(now - *last - engine::kFlushPeriod, {}));
  }
  telemetry().health_state.OnLoopHeartbeat();
  dispatcher_.finished_writes().RunAll();
  if (now >= review_due_) Review();
  shard_->Tick();
}

// What need not be done on every tick.
void ShardRunner::Review() {
  review_due_ = Clock::now() + kReviewPeriod;
  dispatcher_.ReviewStreams();
  const v1::GetStatusResponse status = shard_->GetStatus();
  telemetry().health_state.set_writes_fail(!status.save_error().empty());
  telemetry().metrics.Update(status);
}

}  // namespace belfry::api
