#include "sim/follower.h"

#include <algorithm>
#include <utility>

namespace belfry::sim {
namespace {

// In real time: how far apart the clocks may be, and how late a report may come when the game's
// clock has not itself gone back.
constexpr std::chrono::seconds kDriftLimit{2};
constexpr std::chrono::seconds kDelayLimit{20};

constexpr std::chrono::seconds kSettlingTime{1};
constexpr GameDuration kNear = std::chrono::hours(1);
constexpr size_t kSourcesRemembered = 16;

}  // namespace

bool Follower::IsStale(std::string_view source, uint64_t sequence) {
  const auto known = std::ranges::find(sources_, source, &Source::name);
  if (known != sources_.end()) {
    if (sequence <= known->sequence) return true;
    sources_.erase(known);
  }
  sources_.push_front({std::string(source), sequence});
  if (sources_.size() > kSourcesRemembered) sources_.pop_back();
  return false;
}

GameTime Follower::TimeOfReport(GameTime ours, GameDuration time_of_day) const {
  const GameTime by_ours = TimeOfHour(ours, time_of_day);
  if (!last_time_ || by_ours - ours <= kNear) return by_ours;
  const GameTime by_last = TimeOfHour(*last_time_, time_of_day);
  return by_last - *last_time_ <= kNear ? by_last : by_ours;
}

void Follower::NoteSet(RealTime now) {
  last_time_.reset();
  settled_at_ = now + kSettlingTime;
}

bool Follower::IsStep(GameTime ours, Pace our_pace, GameTime time, Pace pace) {
  const std::optional<GameTime> last_time = std::exchange(last_time_, time);
  const bool went_back = !last_time || time < *last_time;
  const double rate = std::max(our_pace.rate, pace.rate);
  if (time == ours) return false;
  if (time > ours) return pace.paused || time - ours > kDriftLimit * rate;
  if (went_back && our_pace.paused && pace.paused) return true;  // A clock at rest has no jitter.
  return ours - time > (went_back ? kDriftLimit : kDelayLimit) * rate;
}

}  // namespace belfry::sim
