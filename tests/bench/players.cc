#include "bench/players.h"

#include <deque>
#include <thread>
#include <utility>

#include "bench/player.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr int64_t kMostJoiningAtOnce = 200;
constexpr std::chrono::nanoseconds kTalkPeriod = 30s;
constexpr std::chrono::nanoseconds kHealthPeriod = 20ms;

}  // namespace

class Players::Impl {
 public:
  Impl(const Endpoint& endpoint, const std::vector<PlayerProfile>& profiles) {
    for (const PlayerProfile& profile : profiles) {
      Player& player = players_.emplace_back(shared_, endpoint,
                                             "player" + std::to_string(players_.size()), profile);
      if (profile.sampled) samples_.push_back(&player);
      if (profile.strolls) strollers_.push_back(&player);
      RunUntilAwaited(kMostJoiningAtOnce);
    }
    RunUntilAwaited(0);
  }

  Tally Play(std::chrono::milliseconds duration, const std::optional<ClockReading>& clock,
             std::chrono::nanoseconds stroll_period) {
    shared_.clock = clock;
    for (Player& player : players_) player.BeginRecording();
    const RealTime end = Now() + duration;
    // The sampled players talk for all, since only they know who is in view.
    Repeat(Now(), kTalkPeriod / players_.size(), end, [this](RealTime due) { Any().Talk(due); });
    Repeat(Now(), kHealthPeriod, end, [this](RealTime due) { Any().AskHealth(due); });
    if (!strollers_.empty()) {
      Repeat(Now(), stroll_period / strollers_.size(), end, [this](RealTime /*due*/) {
        strollers_[next_stroller_++ % strollers_.size()]->Stroll();
      });
    }
    return Listen(duration);
  }

  Tally Listen(std::chrono::milliseconds duration) {
    shared_.tally = {};
    // Waking for each message would cost the server what clients on other machines do not.
    for (const RealTime end = Now() + duration; Now() < end; std::this_thread::sleep_for(1ms)) {
      while (Now() < end && shared_.context.poll_one() > 0) continue;
    }
    return shared_.tally;
  }

  // Adds the delays of the calls that were still under way.
  void Finish(Tally& tally) {
    RunUntilAwaited(0);
    tally.talk_delays = shared_.tally.talk_delays;
    tally.health_delays = shared_.tally.health_delays;
    tally.call_delays = shared_.tally.call_delays;
    shared_.clock.reset();
  }

  void Expect(int field_number) {
    shared_.unshown = field_number == 0 ? 0 : players_.size();
    for (Player& player : players_) player.Expect(field_number);
  }

  std::optional<RealTime> AllShownAt() const {
    return shared_.unshown == 0 ? std::optional(shared_.last_shown) : std::nullopt;
  }

  const std::vector<Player*>& samples() const { return samples_; }

 private:
  Player& Any() { return *samples_[shared_.rng.Uniform(0, std::ssize(samples_) - 1)]; }

  void Repeat(RealTime due, std::chrono::nanoseconds period, RealTime end,
              const std::function<void(RealTime due)>& task) {
    if (due >= end) return;
    shared_.At(due, [=, this] {
      task(due);
      Repeat(due + period, period, end, task);
    });
  }

  void RunUntilAwaited(int64_t most) {
    const RealTime give_up = Now() + 5min;
    while (shared_.awaited > most) {
      Check(Now() < give_up, "the server has left calls unanswered");
      shared_.context.run_one_for(1s);
    }
  }

  SharedState shared_;
  std::deque<Player> players_;
  std::vector<Player*> samples_;
  std::vector<Player*> strollers_;
  size_t next_stroller_ = 0;
};

Players::Players(const Endpoint& endpoint, const std::vector<PlayerProfile>& profiles)
    : impl_(std::make_unique<Impl>(endpoint, profiles)) {}

Players::~Players() = default;

Tally Players::Play(std::chrono::milliseconds duration, const std::optional<ClockReading>& clock,
                    std::chrono::nanoseconds stroll_period) {
  return impl_->Play(duration, clock, stroll_period);
}

void Players::Finish(Tally& tally) { impl_->Finish(tally); }

Tally Players::Listen(std::chrono::milliseconds duration) { return impl_->Listen(duration); }

void Players::Expect(int field_number) { impl_->Expect(field_number); }

std::optional<RealTime> Players::AllShownAt() const { return impl_->AllShownAt(); }

std::vector<const PlayerView*> Players::Samples() const {
  std::vector<const PlayerView*> player_views;
  for (const Player* player : impl_->samples()) player_views.push_back(&player->player_view());
  return player_views;
}

}  // namespace belfry::bench
