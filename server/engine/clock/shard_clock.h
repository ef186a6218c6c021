#pragma once

#include <optional>

#include "belfry/v1/clock.pb.h"
#include "engine/clock/shared_clock.h"
#include "engine/commands/change.h"
#include "engine/operations/operation_runner.h"
#include "engine/options.h"
#include "watch/watcher.h"

namespace belfry::engine {

void LogSetting(const ClockReading& clock, bool jumps);

// The shard's running clock, and the only thing that moves the simulation through time. A
// ClockAuthority decides what it is set to.
// Not thread-safe: the shard's loop owns it.
class ShardClock {
 public:
  struct Parts {
    sim::Simulation& simulation;
    const RealClocks& clocks;
    base::Loop& loop;
    ExclusiveTasks& tasks;
    OperationRunner& operations;
    std::function<void()> on_lag;  // Called after each slice while the world is behind.
  };

  ShardClock(Parts parts, const store::ClockRecord& saved);

  // Runs the simulation up to the present, unless an exclusive task holds it. If that is more than
  // a few milliseconds of work, the rest is done in slices with calls in between. So a world that
  // cannot keep up lags behind its clock, and answers as quickly as ever.
  void CatchUp();

  bool held() const { return tasks_.busy(); }

  // No more time passes by itself.
  void Stop() { stopped_ = true; }

  // With the time that the simulation has reached.
  ClockReading Present() const;

  // The change that sets the clock: by a jump if the reading has a new generation, or else by
  // running on. Make it and apply it in one exclusive task.
  Change ChangeTo(ClockReading after);

  // Takes up the pace of `reading`, which has the present time, and slews toward `target`.
  void Steer(const ClockReading& reading, base::GameTime target);

  // Takes up the new content's rate, unless the game has set one.
  void OnReload();

  v1::Clock Encode() const;
  store::ClockRecord Record() const { return Record(Present()); }

  // The clock for watchers. Its revision grows when they could not have predicted it.
  watch::WorldUpdate NextUpdate();

  // The rest is for a clock that tracks the record which the world's shards share.

  // What to found that record with, if there is none: the last that this shard had, or else its own
  // clock.
  SharedClock Offer() const;
  bool has_shared() const { return shared_.has_value(); }

  // The change that makes it track `shared`. A clock that is ahead of it slows down or waits,
  // unless the world has jumped, or it is so far ahead that this shard alone has to jump back.
  Change Adopt(const SharedClock& shared);

  // For a record that is otherwise the one last adopted.
  void Restamp(const Stamp& stamp);

  // How far the clock is ahead of the record.
  base::GameDuration Drift() const;

 private:
  store::ClockRecord Record(const ClockReading& reading) const;
  bool MustJumpTo(const ClockReading& target, const Stamp& stamp) const;
  void Slew();
  void Adjust(const ClockReading& reading);
  void RunFor(base::RealDuration budget);
  void Continue(std::function<void()> step);
  void TakeLargeStep();
  base::GameTime EndOfSlice(base::GameTime present) const;

  sim::Simulation& simulation_;
  const RealClocks& clocks_;
  base::Loop& loop_;
  ExclusiveTasks& tasks_;
  OperationRunner& operations_;
  std::function<void()> on_lag_;

  ClockReading reading_;  // Its time is the last change's; the simulation has the present one.
  base::RealTime caught_up_at_;
  GameClock clock_;
  bool stopped_ = false;
  bool behind_ = false;      // The last run did not reach the present,
  bool continuing_ = false;  // and the next has been posted.
  bool has_warned_ = false;

  std::optional<SharedClock> shared_;       // As last adopted, in this run or an earlier one.
  std::optional<base::RealTime> slew_due_;  // Unset until one is adopted in this run.
  int64_t local_jumps_ = 0;                 // Those that the other shards did not make.

  std::optional<GameClock> announced_;  // What watchers predict. Unset if they must be told anew.
  uint64_t revision_ = 0;
};

}  // namespace belfry::engine
