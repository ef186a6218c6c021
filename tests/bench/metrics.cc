#include "bench/metrics.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <thread>

namespace belfry::bench {
namespace {

// The number after `name` in a file of /proc.
double FigureIn(pid_t pid, const char* file, const std::string& name) {
  std::ifstream figures("/proc/" + std::to_string(pid) + "/" + file);
  std::string word;
  while (figures >> word && word != name) continue;
  double figure = 0;
  Check(static_cast<bool>(figures >> figure), "cannot read the " + name + " of a process");
  return figure;
}

double StatusBytes(pid_t pid, const std::string& name) {
  return FigureIn(pid, "status", name) * 1024;
}

}  // namespace

double CpuSeconds(pid_t pid) {
  clockid_t clock = 0;
  timespec time{};
  Check(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0,
        "cannot read the CPU time of a process");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double ThreadCpuSeconds(pid_t pid, const std::string& thread_name) {
  for (const auto& task :
       std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    std::string name;
    double nanoseconds = 0;
    std::ifstream(task.path() / "comm") >> name;
    if (name == thread_name && std::ifstream(task.path() / "schedstat") >> nanoseconds) {
      return nanoseconds / 1e9;
    }
  }
  throw std::runtime_error("cannot read the CPU time of the thread " + thread_name);
}

double BytesWritten(pid_t pid) { return FigureIn(pid, "io", "wchar:"); }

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
