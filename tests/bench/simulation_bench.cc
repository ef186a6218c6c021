// What the simulation alone costs with a million NPCs.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <memory>
#include <random>
#include <set>

#include "sim/simulation.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;

constexpr int kNpcs = 1'000'000;

// 10,000 markers over 10 km, and 1,000 routines of 6 to 12 entries with scatter.
World MakeWorld() {
  std::mt19937 random(1);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  const auto coordinate = [&] { return static_cast<int32_t>(below(10'000'000)); };
  const auto act = std::make_shared<const Act>();
  World world;
  world.traits.emplace_back();
  for (int i = 0; i < 10'000; ++i) {
    world.markers.push_back({"m" + std::to_string(10'000 + i), {coordinate(), coordinate()}});
  }
  for (int i = 0; i < 1'000; ++i) {
    std::set<uint32_t> minutes;
    for (const size_t count = 6 + below(7); minutes.size() < count;) minutes.insert(below(1440));
    content::Routine& routine = world.routines.emplace_back();
    for (const uint32_t minute : minutes) {
      const Plan plan{.act = act, .places = {{.marker = below(10'000), .radius = 3000}}};
      routine.entries.push_back({.start = minute * 1min, .plans = {plan}});
    }
  }
  for (int i = 0; i < kNpcs; ++i) {
    world.npcs.push_back({"b:n" + std::to_string(kNpcs + i), "", below(1'000), below(10'000)});
  }
  return world;
}

std::shared_ptr<const World> TheWorld() {
  static const auto world = std::make_shared<const World>(MakeWorld());
  return world;
}

double HeapBytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

void Start(benchmark::State& state) {
  const std::shared_ptr<const World> world = TheWorld();
  for ([[maybe_unused]] auto iteration : state) {
    const double before = HeapBytes();
    const Simulation simulation(world, GameTime(6h));
    state.counters["heap_bytes_per_npc"] = (HeapBytes() - before) / kNpcs;
  }
  state.counters["record_bytes"] = sizeof(Npc);
}

void Jump(benchmark::State& state) {
  Simulation simulation(TheWorld(), GameTime(6h));
  for ([[maybe_unused]] auto iteration : state) simulation.JumpTo(simulation.now() + 7h);
}

void WholeDay(benchmark::State& state) {
  Simulation simulation(TheWorld(), GameTime(6h));
  double transitions = 0;
  simulation.set_listeners({.transition = [&](const Transition&) { ++transitions; }});
  for ([[maybe_unused]] auto iteration : state) simulation.RunTo(simulation.now() + 24h);
  state.counters["transitions"] = {transitions, benchmark::Counter::kAvgIterations};
  state.counters["per_transition"] = {transitions,
                                      benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

BENCHMARK(Start)->Unit(benchmark::kMillisecond);
BENCHMARK(Jump)->Unit(benchmark::kMillisecond);
BENCHMARK(WholeDay)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace belfry::sim
