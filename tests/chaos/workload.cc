#include "chaos/workload.h"

#include "chaos/checks/schedule.h"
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

Workload::Workload(const FaultInjector& injector, test::SeededRandom& rng, Recorder& recorder) {
  const std::string& near = injector.near();
  const std::string& far = injector.far();
  players_.emplace_back("ann", kSmith, near, rng.Split(), recorder);
  players_.emplace_back("bo", kSmith, far, rng.Split(), recorder);
  players_.emplace_back("cy", kSmith, far, rng.Split(), recorder);
  players_.emplace_back("di", kCrier, near, rng.Split(), recorder);
  players_.emplace_back("ed", kCrier, near, rng.Split(), recorder);
  players_.emplace_back("flo", kCrier, far, rng.Split(), recorder);
  players_.emplace_back("gus", kCrier, far, rng.Split(), recorder);

  directors_.emplace_back("quest", near, kTimeout, rng.Split(), recorder);
  directors_.emplace_back("fair", far, kTimeout, rng.Split(), recorder);
  directors_.emplace_back("plot", far, kTimeout, rng.Split(), recorder);

  using enum EventReader::StreamPolicy;
  const std::vector<EventKind> all;
  const std::vector<EventKind> talks = {EventKind::kTalkBegan, EventKind::kTalkEnded};
  readers_.emplace_back("near reader", near, kKeepOpen, all, recorder);
  readers_.emplace_back("far reader", far, kKeepOpen, all, recorder);
  readers_.emplace_back("reader of talks", far, kKeepOpen, talks, recorder);
  readers_.emplace_back("hopping reader", far, kReopenOften, all, recorder);
  readers_.emplace_back("sleeping reader", near, kReopenWhenBehind, all, recorder);

  view_clients_.emplace_back("near game", near, rng.Split());
  view_clients_.emplace_back("far game", far, rng.Split());
}

void Workload::Start() {
  for (Player& player : players_) threads_.push_back(Repeat([&player] { player.Act(); }));
  for (DirectorClient& director_client : directors_)
    threads_.push_back(Repeat([&director_client] { director_client.Act(); }));
  threads_.push_back(Repeat([this] {
    for (EventReader& reader : readers_) reader.Act();
    for (ViewClient& view_client : view_clients_) view_client.Act();
    std::this_thread::sleep_for(kFrame);
  }));
}

void Workload::Pause() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

std::vector<Comparison> Workload::Compare(StateReader& state_reader) {
  std::vector<Comparison> comparisons;
  for (ViewClient& view_client : view_clients_) {
    const std::vector<Comparison> more = view_client.Compare(state_reader);
    comparisons.insert(comparisons.end(), more.begin(), more.end());
  }
  const Cursor latest = state_reader.ReadLatestCursor();
  for (EventReader& reader : readers_) comparisons.push_back(reader.Compare(latest));
  return comparisons;
}

}  // namespace belfry::chaos
