#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace belfry::bench {

enum class Unit : uint8_t { kSeconds, kBytes, kCores, kShare };

// To three digits, in a unit that suits its size: "412 ns", "38.1% of a core".
std::string Format(double figure, Unit unit);

// One of Belfry's figures, with its baseline.
struct Row {
  std::string what;
  Unit unit = Unit::kSeconds;
  double figure = 0;
  std::string against;
  std::optional<double> baseline;
  std::optional<double> most_times;  // The target, as a multiple of the baseline,
  std::optional<double> most;        // or as a figure. With neither, it is only reported.
};

// The results of a run. Each is also logged as it comes.
class Table {
 public:
  void Add(Row row);
  void Note(std::string note);

  // As Markdown.
  void Print(std::ostream& out) const;

 private:
  std::vector<Row> rows_;
  std::vector<std::string> notes_;
};

}  // namespace belfry::bench
