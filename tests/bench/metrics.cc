#include "bench/metrics.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <thread>

namespace belfry::bench {
namespace {

double StatusBytes(pid_t pid, const std::string& name) {
  std::ifstream status("/proc/" + std::to_string(pid) + "/status");
  std::string word;
  while (status >> word && word != name) continue;
  double kibibytes = 0;
  Check(static_cast<bool>(status >> kibibytes), "cannot read the " + name + " of a process");
  return kibibytes * 1024;
}

}  // namespace

double CpuSeconds(pid_t pid) {
  clockid_t clock = 0;
  timespec time{};
  Check(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0,
        "cannot read the CPU time of a process");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double ResidentBytes(pid_t pid) { return StatusBytes(pid, "VmRSS:"); }
double PeakResidentBytes(pid_t pid) { return StatusBytes(pid, "VmHWM:"); }

double KeepAsking(const std::stop_token& stop, const std::function<void()>& ask) {
  double longest = 0;
  for (bool last = false; !last; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    last = stop.stop_requested();
    const RealTime asked = Now();
    ask();
    longest = std::max(longest, SecondsSince(asked));
  }
  return longest;
}

double Percentile(std::vector<double> samples, double share) {
  Check(!samples.empty(), "there is no sample to take a percentile of");
  std::ranges::sort(samples);
  const auto rank = static_cast<size_t>(std::ceil(share * static_cast<double>(samples.size())));
  return samples[std::max<size_t>(rank, 1) - 1];
}

}  // namespace belfry::bench
