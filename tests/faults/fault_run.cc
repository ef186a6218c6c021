#include "faults/fault_run.h"

#include <absl/cleanup/cleanup.h>

#include <memory>
#include <set>
#include <utility>

#include "faults/game.h"
#include "faults/vfs.h"
#include "faults/watchers.h"

namespace belfry::faults {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

constexpr char kDatabase[] = "/faulty/shard.db";
const std::string kCopy = std::string(Disk::kSafeFolder) + "copy.db";

class Run {
 public:
  explicit Run(const RunConfig& config) : config_(config) {
    rig_.options.database = kDatabase;
    rig_.options.event_history = 40;  // So that a reader that stalls falls out of it.
    if (config.seed % 2 == 1) rig_.options.longest_step = {};  // So that every change is staged.
    restored_.options.database = kCopy;
  }

  RunResult Go() {
    disk_.drops_syncs = config_.disk_drops_syncs;
    if (config_.fault) disk_.Plan(config_.fault->fault, config_.fault->step);
    try {
      if (config_.random_faults && rng_.OneIn(4)) PlanAFault();
      Start();
      for (int move = 0; move < config_.moves; ++move) {
        Move();
        if (disk_.down()) Restart();
      }
      Recover();
      disk_.Inject(Fault::kPowerCut);
      Restart();
      Recover();
    } catch (const std::exception& error) {
      result_.violation = error.what();
    }
    for (const auto& [fault, count] : disk_.injected()) result_.counts[NameOf(fault)] = count;
    result_.counts["disk steps"] = disk_.steps();
    result_.counts["changes acknowledged"] = game_.acknowledged();
    result_.counts["changes refused"] = game_.refused();
    result_.counts["gaps announced"] = watchers_.gaps();
    return result_;
  }

 private:
  struct Choice {
    const char* name;
    int weight;
    std::function<void()> make;
  };

  void Move() {
    const int faulty = config_.random_faults ? 1 : 0;
    const Choice choices[] = {
        {"change", 30, [&] { game_.ChangeAKey(); }},
        {"retry", 8, [&] { game_.Retry(); }},
        {"repeat", 4, [&] { game_.RepeatAnOldRequest(); }},
        {"stir", 10, [&] { game_.DisturbNpcs(); }},
        {"only the disk works", 6, [&] { rig_.RunDiskWhileTheLoopStalls(); }},
        {"only the loop works", 6, [&] { TickWhileTheDiskHangs(); }},
        {"wait", 6, [&] { Wait(); }},
        {"check", 8, [&] { Check(); }},
        {"stall watchers", 3, [&] { watchers_.StallSome(); }},
        {"back up", 5, [&] { BackUp(); }},
        {"stop", 1, [&] { Stop(); }},
        {"plan a fault", 8 * faulty, [&] { PlanAFault(); }},
        {"die", 2 * faulty, [&] { disk_.Inject(rng_.OneIn(2) ? Fault::kKill : Fault::kPowerCut); }},
        {"recover", 2 * faulty, [&] { Recover(); }},
    };
    int total = 0;
    for (const Choice& choice : choices) total += choice.weight;
    int64_t left = rng_.Below(total);
    const Choice* choice = choices;
    for (; left >= choice->weight; ++choice) left -= choice->weight;
    Trace(choice->name);
    choice->make();
    CheckIntegrityAfterAFault();
  }

  void Trace(const std::string& what) {
    absl::StrAppend(&result_.trace, "step ", disk_.steps(), ": ", what, "\n");
  }

  void PlanAFault() {
    const Fault fault = rng_.Pick(kFaults);
    const int64_t after = rng_.Below(rng_.OneIn(2) ? 12 : 120);
    Trace(absl::StrCat(NameOf(fault), " after ", after, " more"));
    disk_.Plan(fault, after);
  }

  void TickWhileTheDiskHangs() {
    rig_.Stall(std::chrono::milliseconds(rng_.Below(700)));
    rig_.shard().Tick();
    rig_.RunLoopWhileTheDiskStalls();
  }

  // Whatever the disk refuses, the world runs on. If it refuses nothing, the clock is saved.
  void Wait() {
    rig_.Settle();
    const v1::Clock before = rig_.Clock();
    const int64_t failures = disk_.failed_steps();
    rig_.Pass(rng_.OneIn(20) ? 40s : 1s);
    Require(before.paused() || rig_.Clock().time_ms() > before.time_ms(), "the clock has stopped");
    if (disk_.failed_steps() == failures && !disk_.down()) saved_time_ms_ = before.time_ms();
  }

  void Check() {
    rig_.Settle();
    if (disk_.down()) return;
    disk_.faults_suspended = true;
    const absl::Cleanup expose = [&] { disk_.faults_suspended = false; };
    game_.Check(ReadGameState(rig_));
    watchers_.CheckEvents();
    std::set<uint32_t> seats;
    for (const v1::Npc& npc : rig_.Everyone()) {
      Require(!npc.activity().has_seat() || seats.insert(npc.activity().seat()).second,
              "two NPCs have one seat");
    }
  }

  void CheckIntegrityAfterAFault() {
    if (std::exchange(failures_checked_, disk_.failed_steps()) != disk_.failed_steps())
      CheckIntegrity();
  }

  void CheckIntegrity() {
    disk_.Copy(kDatabase, kCopy);
    RequireIntegrity(kCopy);
    ++result_.counts["integrity checks"];
  }

  // Once the disk works again, the shard must recover by itself.
  void Recover() {
    disk_.Repair();
    game_.Retry();
    rig_.Settle();
    watchers_.CheckViews();
    const std::string error = rig_.shard().GetStatus().save_error();
    Require(error.empty(), "saving does not resume: ", error);
    Check();
  }

  void BackUp() {
    if (!backup_) {
      backup_ = std::make_unique<BackupClient>();
      in_backup_ = &game_.TrackFromNow();
      Require(rig_.shard().Watch(v1::BackupRequest(), *backup_).ok(), "a backup is refused");
      return;
    }
    backup_->TakePiece(rig_.shard());
    if (!backup_->end) return;
    if (backup_->end->ok()) CheckBackup();
    backup_.reset();
  }

  void CheckBackup() {
    disk_.Put(kCopy, backup_->bytes);
    RequireIntegrity(kCopy);
    const absl::Status opened = restored_.Open(World());
    Require(opened.ok(), "a backup does not load: ", opened.ToString());
    GameState state = ReadGameState(restored_);
    restored_.Crash();
    for (const auto& [key, allowed] : *in_backup_)
      Require(allowed.contains(state[key]), "in a backup, ", key, " is ", state[key]);
    ++result_.counts["backups restored"];
  }

  void Stop() {
    std::optional<absl::Status> saved;
    const int64_t time_ms = rig_.Clock().time_ms();
    rig_.shard().Stop([&](const absl::Status& status) { saved = status; });
    rig_.Settle();
    Require(saved.has_value(), "the shard does not stop");
    if (saved == absl::OkStatus() && !disk_.down()) saved_time_ms_ = time_ms;
    ++result_.counts["clean stops"];
    Restart();
  }

  void Restart() {
    watchers_.Disconnect();
    rig_.Crash();
    backup_.reset();
    game_.OnCrash();
    if (config_.random_faults && rng_.OneIn(3)) PlanAFault();
    Start();
  }

  // A start may meet a fault too. It must not need anything but a sound disk.
  void Start() {
    while (true) {
      Trace("start");
      CheckIntegrity();
      disk_.Boot();
      const int64_t failures = disk_.failed_steps();
      const absl::Status opened = rig_.Open(World());
      if (opened.ok() && !disk_.down()) break;
      Require(disk_.failed_steps() > failures, "the shard does not start: ", opened.ToString());
      rig_.Crash();
      disk_.Repair();
    }
    ++result_.counts["starts"];
    const v1::GetStatusResponse status = rig_.shard().GetStatus();
    Require(status.epoch() > epoch_, "epoch ", status.epoch(), " comes again");
    epoch_ = status.epoch();
    const int64_t lost_ms =
        std::max(saved_time_ms_, game_.acknowledged_time_ms()) - status.clock().time_ms();
    Require(lost_ms <= 0, "the clock has lost ", lost_ms, " ms that were saved");
    Check();
    watchers_.Connect();
    if (disk_.down()) Restart();
  }

  const RunConfig config_;
  test::SeededRandom rng_{config_.seed};
  Disk disk_{rng_.Split()};
  Vfs vfs_{disk_};
  test::Rig rig_{std::nullopt};
  test::Rig restored_{std::nullopt};
  Game game_{rig_, disk_, rng_.Split()};
  Watchers watchers_{rig_, rng_.Split()};
  std::unique_ptr<BackupClient> backup_;
  const Game::Allowed* in_backup_ = nullptr;
  uint64_t epoch_ = 0;
  int64_t saved_time_ms_ = 0;
  int64_t failures_checked_ = 0;
  RunResult result_;
};

}  // namespace

RunResult RunWithFaults(const RunConfig& config) { return Run(config).Go(); }

}  // namespace belfry::faults
