// Directs the demo town: orders a feast in the square, and calls it off with rain once all have
// come.
//
//   town_fair [ADDRESS]

#include <belfry/client.h>

#include <chrono>
#include <iostream>
#include <set>
#include <thread>

using namespace std::chrono_literals;
using belfry::operator""_m;

int main(int argc, char** argv) {
  auto client = belfry::Client::Connect({.address = argc > 1 ? argv[1] : "localhost:7420"});
  belfry::Director& director = client->director();
  const auto fail = [](const belfry::Error& error) {
    std::cerr << error.message << "\n";
    return 1;
  };

  // Listen first, so that no arrival is missed.
  auto arrivals = director.WatchEvents({.kinds = {belfry::EventKind::kArrived}});
  for (; !arrivals->live(); arrivals->Poll()) {
    if (const auto& error = arrivals->error()) return fail(*error);
    std::this_thread::sleep_for(16ms);
  }

  std::set<std::string> awaited = {"bellwick:edda", "bellwick:marta", "bellwick:osric"};
  const belfry::Plan dance{.places = {{.marker = "square", .radius_mm = 3_m}},
                           .animations = {"dance"}};
  const auto feast = director.GiveOrder({.npc_ids = {awaited.begin(), awaited.end()},
                                         .plans = {dance},
                                         .expiry = 3h,  // Should we die, they still go home.
                                         .hurry = true});
  if (!feast.Wait().ok()) return fail(feast.Wait().error());

  while (!awaited.empty()) {
    for (const belfry::Event& event : arrivals->Poll().events) {
      if (event.npc.driver_id != feast.Wait()->id) continue;
      std::cout << event.npc.id << " has come to the feast.\n" << std::flush;
      awaited.erase(event.npc.id);
    }
    std::this_thread::sleep_for(16ms);
  }

  std::cout << "It starts to rain, and they go back to their day.\n";
  if (const auto rain = director.SetFlag("rain", true).Wait(); !rain.ok())
    return fail(rain.error());
  const auto over = director.CancelOrder(feast.Wait()->id).Wait();
  return over.ok() ? 0 : fail(over.error());
}
