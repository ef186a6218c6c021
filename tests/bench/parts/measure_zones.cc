#include <absl/strings/str_cat.h>

#include <csignal>
#include <deque>
#include <thread>

#include "bench/run.h"
#include "bench/server.h"
#include "cluster/etcd.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;
using absl::StrCat;

constexpr int kLargeZones = 10;

// What it costs a shard that it reads the content of all the others.
void MeasureOneOfMany(Run& run) {
  const Country& own = run.size().country;
  const Country whole{.towns = own.towns * kLargeZones,
                      .npcs_per_town = own.npcs_per_town,
                      .towns_per_zone = own.towns};
  struct Cost {
    double restart;
    double memory;
    double peak;
  };
  const auto cost_of = [&](const Country& country, const test::Arguments& flags) {
    Server server(run.WorldOf(country), flags);
    server.Stop(SIGTERM);
    const double restart = server.Start();
    std::this_thread::sleep_for(run.size().trimming_time);
    const Cost cost{restart, ResidentBytes(server.pid()), PeakResidentBytes(server.pid())};
    int64_t npcs = 0;
    server.ForEachNpc([&](const v1::Npc& /*npc*/) { ++npcs; });
    Check(npcs == own.npcs(), "a shard does not have the NPCs of its zone");
    return cost;
  };
  const Cost alone = cost_of(own, {});
  const Cost zone = cost_of(whole, {"--zone=z0"});
  const std::string what = StrCat(" of a zone of ", Short(own.npcs()), " in ", Short(whole.npcs()));
  run.table().Add({"restart" + what, Unit::kSeconds, zone.restart, "alone", alone.restart});
  run.table().Add({"memory" + what, Unit::kBytes, zone.memory, "alone", alone.memory});
  run.table().Add({"peak memory" + what, Unit::kBytes, zone.peak, "alone", alone.peak});
}

// Shards of ten NPCs each, on one etcd.
class SmallShards {
 public:
  explicit SmallShards(Run& run) {
    const Country country{.towns = run.size().shards, .npcs_per_town = 10, .towns_per_zone = 1};
    for (int zone = 0; zone < country.towns; ++zone) {
      shards_.emplace_back(run.WorldOf(country),
                           test::Arguments{StrCat("--zone=z", zone), "--etcd=" + etcd_.addresses(),
                                           "--etcd-ca=" + etcd_.secret("etcd-ca.pem"),
                                           "--etcd-cert=" + etcd_.secret("etcd-cert.pem"),
                                           "--etcd-key=" + etcd_.secret("etcd-key.pem")});
    }
  }

  // Through each shard in turn. Returns the seconds until every one has been seen to have it.
  double ChangeWeather() {
    const bool rain = ++changes_ % 2 == 1;
    const RealTime asked = Now();
    shards_[changes_ % shards_.size()].SetRain(rain);
    for (const Server& shard : shards_) {
      DirectorStub director(shard.channel());
      while (Ask(director, &DirectorStub::ListFlags, v1::ListFlagsRequest()).flags(0).on() != rain)
        Check(SecondsSince(asked) < 60, "a flag has not reached every shard");
    }
    return SecondsSince(asked);
  }

  bool AreAllListed() const {
    WorldStub world(shards_.front().channel());
    const v1::ListShardsResponse list = Ask(world, &WorldStub::ListShards, v1::ListShardsRequest());
    return std::ranges::count(list.shards(), true, &v1::ShardInfo::live) == std::ssize(shards_);
  }

  // Adds rows for the CPU that is used while `each_second` is called for `time`.
  void MeasureCpu(Table& table, const std::string& when, std::chrono::seconds time,
                  const std::function<void()>& each_second) const {
    const double etcd_before = CpuSeconds(etcd_.pid());
    const double shard_before = CpuOfAShard();
    const RealTime began = Now();
    for (auto passed = 1s; passed <= time; ++passed) {
      each_second();
      std::this_thread::sleep_until(began + passed);
    }
    const double taken = SecondsSince(began);
    table.Add({StrCat("etcd's CPU with ", shards_.size(), " shards, ", when), Unit::kCores,
               (CpuSeconds(etcd_.pid()) - etcd_before) / taken});
    table.Add({"a shard's meanwhile", Unit::kCores, (CpuOfAShard() - shard_before) / taken});
  }

 private:
  double CpuOfAShard() const {
    double sum = 0;
    for (const Server& shard : shards_) sum += CpuSeconds(shard.pid());
    return sum / static_cast<double>(shards_.size());
  }

  test::Etcd etcd_;
  std::deque<Server> shards_;
  size_t changes_ = 0;
};

}  // namespace

void MeasureZones(Run& run) {
  MeasureOneOfMany(run);

  SmallShards shards(run);
  std::vector<double> delays;
  shards.MeasureCpu(run.table(), "a change a second", run.size().load_time,
                    [&] { delays.push_back(shards.ChangeWeather()); });
  run.table().Add({"until all have a flag, median", Unit::kSeconds, Percentile(delays, 0.5)});
  run.table().Add({"the same, longest", Unit::kSeconds, Percentile(delays, 1)});
  Check(test::Eventually([&] { return shards.AreAllListed(); }), "a shard is not listed");
  // With no call at all, gRPC would leave the pings of so many channels unanswered.
  shards.MeasureCpu(run.table(), "at rest", run.size().load_time,
                    [&] { Check(shards.AreAllListed(), "a shard has lost its listing"); });
}

}  // namespace belfry::bench
