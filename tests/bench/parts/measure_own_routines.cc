// Worlds in which every NPC has a routine of its own.
#include <thread>

#include "bench/run.h"
#include "bench/server.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr double kMostBytesPerNpc = 1500;

void MeasureMemory(Run& run, Shape shape) {
  const int npcs = run.size().individuals;
  Server server(run.WorldOf(shape, npcs));
  const GameTime start = server.Pause();
  for (auto hours = 1h; hours <= 30h; ++hours) server.Step(start + hours, v1::STEP_RUN);
  std::this_thread::sleep_for(run.size().trimming_time);
  run.table().Add({.what = "memory per NPC on `" + NameOf(shape) + "` at " + Short(npcs),
                   .unit = Unit::kBytes,
                   .figure = ResidentBytes(server.pid()) / npcs,
                   .most = kMostBytesPerNpc});
  run.table().Add({.what = "there: the peak",
                   .unit = Unit::kBytes,
                   .figure = PeakResidentBytes(server.pid()) / npcs,
                   .most = 2 * kMostBytesPerNpc});
}

double SecondsToRun(const test::Arguments& arguments) {
  const RealTime began = Now();
  test::Program program(arguments);
  Check(program.Wait() == 0, "belfry " + arguments.front() + " failed: " + program.err());
  return SecondsSince(began);
}

// Returns the shard's CPU in the second after the only caller has left.
double CoresAfterAbandonedCheck(const std::filesystem::path& world) {
  const Server server(world);
  AdminStub admin(server.channel());
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + 100ms);
  v1::ListWarningsResponse response;
  admin.ListWarnings(&context, v1::ListWarningsRequest(), &response);
  std::this_thread::sleep_for(200ms);
  const double before = CpuSeconds(server.pid());
  std::this_thread::sleep_for(1s);
  return CpuSeconds(server.pid()) - before;
}

}  // namespace

void MeasureOwnRoutines(Run& run) {
  MeasureMemory(run, Shape::kOwn);
  MeasureMemory(run, Shape::kPartners);
  const int npcs = run.size().individuals;
  const double plain = RunDay(run.WorldOf(Shape::kOwn, npcs)).cpu_seconds_per_event();
  run.table().Add({"CPU per event on `own`", Unit::kSeconds, plain, "in the first world",
                   run.day().cpu_seconds_per_event()});
  run.table().Add({"CPU per event on `partners`", Unit::kSeconds,
                   RunDay(run.WorldOf(Shape::kPartners, npcs)).cpu_seconds_per_event(), "on `own`",
                   plain, 3});
}

void MeasureCheck(Run& run) {
  const int npcs = run.size().few_npcs;
  const std::filesystem::path world = run.WorldOf(Shape::kQuests, npcs);
  const RealTime began = Now();
  LoadContent(world);
  const double load = SecondsSince(began);
  const double many = SecondsToRun({"check", world});
  run.table().Add(
      {"`belfry check` on `quests` at " + Short(npcs), Unit::kSeconds, many, "loading", load, 10});
  run.table().Add({"the same", Unit::kSeconds, many, "at " + Short(npcs / 10),
                   SecondsToRun({"check", run.WorldOf(Shape::kQuests, npcs / 10)}), 12});
  run.table().Add(
      {.what = "the shard after its caller has left a check of `own`",
       .unit = Unit::kCores,
       .figure = CoresAfterAbandonedCheck(run.WorldOf(Shape::kOwn, run.size().individuals)),
       .most = 0.05});
}

}  // namespace belfry::bench
