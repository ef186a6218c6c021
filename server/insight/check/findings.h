#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "insight/check/case_enumerator.h"
#include "insight/check/check_world.h"
#include "insight/check/source_key.h"
#include "sim/state/seats.h"

// The individual checks of CheckWorld, and the types that they share.
namespace belfry::insight {

// Collects the warnings of all the checks.
class Findings {
 public:
  explicit Findings(const sim::ScheduleContext& context) : context_(context) {}

  void Add(const char* code, const content::Source& source, const std::string& message);
  void Add(const char* code, const content::Source& source, const std::string& message,
           const Example& example);

  // All the warnings, the loader's included, in order of file and position.
  std::vector<v1::Warning> Sorted() &&;

 private:
  const sim::ScheduleContext& context_;
  std::vector<v1::Warning> warnings_;
};

// Warnings about lines, each of which stands only if its line has the fault in every case.
class ConstantFaults {
 public:
  // Whether some case has been without the fault.
  bool IsCleared(const content::Source& line) const { return cleared_.contains(KeyOf(line)); }
  void Clear(const content::Source& line) { cleared_.insert(KeyOf(line)); }

  // The first message and example of a line are kept.
  void Note(const content::Source& line, const std::string& message, const Example& example) {
    faults_.try_emplace(KeyOf(line), line, message, example);
  }

  void Report(const char* code, Findings& findings) const;

 private:
  std::set<SourceKey> cleared_;
  std::map<SourceKey, std::tuple<content::Source, std::string, Example>> faults_;
};

// `"sit"`, or `"home" or "sleep"`.
std::string ModesInWords(content::Choices modes);

// Returns the markers that are overbooked.
sim::MarkerSet CheckSeats(CaseEnumerator& cases, Findings& findings);

// Tight entries, what never wins, partners and leaders who are never there, patrols that never
// move, and an `until` or a `vary_minutes` that the entries around it defeat.
void CheckTimetables(CaseEnumerator& cases, const sim::MarkerSet& overbooked, Findings& findings);

void CheckUnused(const sim::World& world, Findings& findings);

// Markers that seem to be written with y for up.
void CheckUpAxis(const sim::World& world, Findings& findings);

// Entries such as Friday's 00:30 that seem to be meant for the night after their day.
void CheckSmallHours(const sim::World& world, Findings& findings);

}  // namespace belfry::insight
