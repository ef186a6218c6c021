#include "bench/table.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <iostream>
#include <utility>

namespace belfry::bench {
namespace {

std::string ThreeDigits(double value) {
  return absl::StrFormat("%.*f", value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, value);
}

std::string Times(double ratio) {
  return ratio < 0.1 ? "1/" + ThreeDigits(1 / ratio) : ThreeDigits(ratio) + "×";
}

std::string Verdict(const Row& row) {
  if (!row.most && !row.most_times) return "";
  const double most = row.most.value_or(row.most_times.value_or(0) * row.baseline.value_or(0));
  const std::string target = row.most ? Format(most, row.unit) : Times(row.most_times.value_or(0));
  return target + (row.figure <= most ? ": met" : ": **missed**");
}

std::string Line(const Row& row) {
  const std::string against =
      row.baseline ? absl::StrCat(row.against, ": ", Format(*row.baseline, row.unit)) : "";
  return absl::StrFormat("| %s | %s | %s | %s | %s |\n", row.what, Format(row.figure, row.unit),
                         against, row.baseline ? Times(row.figure / *row.baseline) : "",
                         Verdict(row));
}

}  // namespace

std::string Format(double figure, Unit unit) {
  if (unit == Unit::kCores) return ThreeDigits(figure * 100) + "% of a core";
  if (unit == Unit::kShare) return absl::StrFormat("%.3f%%", figure * 100);
  if (unit == Unit::kBytes) {
    if (figure >= 1e6) return ThreeDigits(figure / 1e6) + " MB";
    return figure >= 1e4 ? ThreeDigits(figure / 1e3) + " kB" : ThreeDigits(figure) + " B";
  }
  if (figure >= 1) return ThreeDigits(figure) + " s";
  if (figure >= 1e-3) return ThreeDigits(figure * 1e3) + " ms";
  return figure >= 1e-6 ? ThreeDigits(figure * 1e6) + " µs" : ThreeDigits(figure * 1e9) + " ns";
}

void Table::Add(Row row) {
  std::clog << Line(row);
  rows_.push_back(std::move(row));
}

void Table::Note(std::string note) {
  std::clog << "- " << note << "\n";
  notes_.push_back(std::move(note));
}

void Table::Print(std::ostream& out) const {
  out << "\n| what | Belfry | against | ratio | at most |\n| --- | --- | --- | --- | --- |\n";
  for (const Row& row : rows_) out << Line(row);
  out << "\n";
  for (const std::string& note : notes_) out << "- " << note << "\n";
}

}  // namespace belfry::bench
