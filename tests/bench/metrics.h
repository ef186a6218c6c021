#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

// Time, CPU and memory measurements. Times are in seconds.
namespace belfry::bench {

using RealTime = std::chrono::steady_clock::time_point;

inline RealTime Now() { return std::chrono::steady_clock::now(); }
inline double SecondsSince(RealTime then) {
  return std::chrono::duration<double>(Now() - then).count();
}

// Of all the threads of a process, in the kernel too. 0 stands for this one.
double CpuSeconds(pid_t pid = 0);

double ThreadCpuSeconds(pid_t pid, const std::string& thread_name);
double BytesWritten(pid_t pid);  // To files and sockets.
double ResidentBytes(pid_t pid);
double PeakResidentBytes(pid_t pid);

// Calls `ask` every 10 ms until it is stopped, and returns the longest that one took.
double KeepAsking(const std::stop_token& stop, const std::function<void()>& ask);

// The sample that this share of them does not exceed. There must be one.
double Percentile(std::vector<double> samples, double share);

// Ends the benchmark unless a result is right.
inline void Check(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

}  // namespace belfry::bench
