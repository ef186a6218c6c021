#include "chaos/cast.h"

#include "chaos/schedule.h"
#include "chaos/town.h"

namespace belfry::chaos {
namespace {

constexpr std::chrono::milliseconds kFrame{20};

template <typename Function>
std::jthread Repeat(Function act) {
  return std::jthread([act](const std::stop_token& stop) {
    while (!stop.stop_requested()) act();
  });
}

}  // namespace

Cast::Cast(const Stage& stage, test::Dice& dice, Recorder& recorder) {
  const std::string& near = stage.near();
  const std::string& far = stage.far();
  players_.emplace_back("ann", kSmith, near, dice.Split(), recorder);
  players_.emplace_back("bo", kSmith, far, dice.Split(), recorder);
  players_.emplace_back("cy", kSmith, far, dice.Split(), recorder);
  players_.emplace_back("di", kCrier, near, dice.Split(), recorder);
  players_.emplace_back("ed", kCrier, near, dice.Split(), recorder);
  players_.emplace_back("flo", kCrier, far, dice.Split(), recorder);
  players_.emplace_back("gus", kCrier, far, dice.Split(), recorder);

  changers_.emplace_back("quest", near, kTimeout, dice.Split(), recorder);
  changers_.emplace_back("fair", far, kTimeout, dice.Split(), recorder);
  changers_.emplace_back("plot", far, kTimeout, dice.Split(), recorder);

  using enum Reader::Habit;
  const std::vector<EventKind> all;
  const std::vector<EventKind> talks = {EventKind::kTalkBegan, EventKind::kTalkEnded};
  readers_.emplace_back("near reader", near, kStays, all, recorder);
  readers_.emplace_back("far reader", far, kStays, all, recorder);
  readers_.emplace_back("reader of talks", far, kStays, talks, recorder);
  readers_.emplace_back("hopping reader", far, kHops, all, recorder);
  readers_.emplace_back("sleeping reader", near, kSleeps, all, recorder);

  onlookers_.emplace_back("near game", near, dice.Split());
  onlookers_.emplace_back("far game", far, dice.Split());
}

void Cast::Play() {
  for (Player& player : players_) threads_.push_back(Repeat([&player] { player.Act(); }));
  for (Changer& changer : changers_) threads_.push_back(Repeat([&changer] { changer.Act(); }));
  threads_.push_back(Repeat([this] {
    for (Reader& reader : readers_) reader.Act();
    for (Onlooker& onlooker : onlookers_) onlooker.Act();
    std::this_thread::sleep_for(kFrame);
  }));
}

void Cast::Rest() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

std::vector<Comparison> Cast::Compare(Inspector& inspector) {
  std::vector<Comparison> comparisons;
  for (Onlooker& onlooker : onlookers_) {
    const std::vector<Comparison> more = onlooker.Compare(inspector);
    comparisons.insert(comparisons.end(), more.begin(), more.end());
  }
  const Cursor latest = inspector.ReadLatestCursor();
  for (Reader& reader : readers_) comparisons.push_back(reader.Compare(latest));
  return comparisons;
}

}  // namespace belfry::chaos
