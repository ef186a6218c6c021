// Runs `belfry serve` and its clients through faults, and checks the history of what they saw.
// Exit status 0: every promise held; 1: one did not, or the run was vacuous; 2: bad arguments.

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>

#include "chaos/checks/checks.h"
#include "chaos/checks/totals.h"
#include "chaos/run.h"

namespace belfry::chaos {
namespace {

constexpr size_t kFindingsShown = 20;

struct Options {
  int rounds = 200;
  uint64_t seed = std::random_device()();
};

std::optional<Options> Parse(const std::vector<std::string>& words) {
  if (words.size() % 2 != 0) return std::nullopt;
  Options options;
  for (size_t i = 0; i < words.size(); i += 2) {
    const bool read = (words[i] == "--rounds" && absl::SimpleAtoi(words[i + 1], &options.rounds)) ||
                      (words[i] == "--seed" && absl::SimpleAtoi(words[i + 1], &options.seed));
    if (!read || options.rounds < 1) return std::nullopt;
  }
  return options;
}

void ReportFailure(const Options& options, const History& history, const Findings& findings) {
  const std::string path = std::filesystem::temp_directory_path() /
                           absl::StrFormat("belfry-chaos-%d-%d.txt", options.seed, getpid());
  std::ofstream file(path);
  for (size_t i = 0; i < findings.size(); ++i) {
    file << "finding: " << findings[i] << "\n";
    if (i < kFindingsShown) std::cout << "finding: " << findings[i] << "\n";
  }
  Write(history, file);
  std::cout << "\nFailed, with " << findings.size() << " findings. The history "
            << (file.flush() ? "is in " : "could not be written to ") << path
            << "\nFor the same faults: ./dev chaos --rounds " << options.rounds << " --seed "
            << options.seed << "\n";
}

int Main(const std::vector<std::string>& words) {
  const std::optional<Options> options = Parse(words);
  if (!options) {
    std::cerr << "usage: ./dev chaos [--rounds N] [--seed S]\n";
    return 2;
  }
  std::clog << "seed " << options->seed << "\n";
  const History history = Run(options->seed, options->rounds, std::clog);

  for (const Total& total : Totals(history)) {
    std::cout << absl::StrFormat("%9d  %s\n", total.count, total.what);
  }
  std::cout << "\n";
  Findings findings = CheckAll(history);
  if (findings.empty()) findings = CheckCoverage(history);
  if (!findings.empty()) {
    ReportFailure(*options, history, findings);
    return 1;
  }
  std::cout << "Every promise held in " << options->rounds << " rounds of seed " << options->seed
            << ".\n";
  return 0;
}

}  // namespace
}  // namespace belfry::chaos

int main(int argc, char** argv) {
  try {
    return belfry::chaos::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
  }
}
