#pragma once

#include <map>
#include <string>
#include <vector>

#include "content/diagnostic.h"
#include "content/load.h"

namespace belfry::content {

// A byte of a source file. It becomes a line and a column only if there is an error to show.
struct Location {
  const SourceFile* file = nullptr;
  size_t offset = 0;
};

// The errors of one load. The source files must outlive it.
class Report {
 public:
  void Add(Location where, std::string message);
  void Add(Diagnostic error) { errors_.push_back(std::move(error)); }

  // "file:line:column", for a message that points to a second place.
  std::string Describe(Location where);

  bool empty() const { return errors_.empty(); }

  // In order of file and position.
  std::vector<Diagnostic> Sorted() &&;

 private:
  struct Position {
    int line = 1;
    int column = 1;

    void Advance(std::string_view text, size_t from, size_t to);
  };

  Position Find(Location where);

  std::vector<Diagnostic> errors_;
  // Positions at regular offsets, so that many errors in a large file do not each read all of it.
  std::map<const SourceFile*, std::vector<Position>> milestones_;
};

}  // namespace belfry::content
