#include "engine/clock/report_filter.h"

#include <algorithm>
#include <utility>

namespace belfry::engine {
namespace {

// In real time: how far apart the clocks may be, and how late a report may come when the game's
// clock has not itself gone back.
constexpr std::chrono::seconds kDriftLimit{2};
constexpr std::chrono::seconds kDelayLimit{20};

constexpr std::chrono::seconds kSettlingTime{1};
constexpr base::GameDuration kNear = std::chrono::hours(1);
constexpr size_t kSourcesRemembered = 16;

}  // namespace

bool ReportFilter::IsStale(std::string_view source, uint64_t sequence) {
  const auto known = std::ranges::find(sources_, source, &Source::name);
  if (known != sources_.end()) {
    if (sequence <= known->sequence) return true;
    sources_.erase(known);
  }
  sources_.push_front({std::string(source), sequence});
  if (sources_.size() > kSourcesRemembered) sources_.pop_back();
  return false;
}

base::GameTime ReportFilter::TimeOfReport(base::GameTime ours,
                                          base::GameDuration time_of_day) const {
  const base::GameTime by_ours = base::TimeOfHour(ours, time_of_day);
  if (!last_time_ || by_ours - ours <= kNear) return by_ours;
  const base::GameTime by_last = base::TimeOfHour(*last_time_, time_of_day);
  return by_last - *last_time_ <= kNear ? by_last : by_ours;
}

void ReportFilter::NoteSet(base::RealTime now) {
  last_time_.reset();
  settled_at_ = now + kSettlingTime;
}

bool ReportFilter::IsStep(base::GameTime ours, Pace our_pace, base::GameTime time, Pace pace) {
  const std::optional<base::GameTime> last_time = std::exchange(last_time_, time);
  const bool went_back = !last_time || time < *last_time;
  const double rate = std::max(our_pace.rate, pace.rate);
  if (time == ours) return false;
  if (time > ours) return pace.paused || time - ours > kDriftLimit * rate;
  if (went_back && our_pace.paused && pace.paused) return true;  // A clock at rest has no jitter.
  return ours - time > (went_back ? kDriftLimit : kDelayLimit) * rate;
}

}  // namespace belfry::engine
