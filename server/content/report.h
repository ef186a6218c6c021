#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "content/load.h"
#include "content/model/diagnostic.h"
#include "content/warning_codes.h"
#include "levels/result.h"

namespace belfry::content {

// A byte of a source file. It becomes a line and a column only if there is an error to show.
struct Location {
  const SourceFile* file = nullptr;
  size_t offset = 0;

  auto operator<=>(const Location&) const = default;
};

// The errors and warnings of one load. The source files must outlive it.
class Report {
 public:
  void Add(Location where, std::string message);
  void Add(Diagnostic error) { errors_.push_back(std::move(error)); }
  void Warn(Location where, std::string message, const char* code = kUnknownName);
  // Leaves it out if the file already has a warning with this message.
  void WarnOnceInFile(Location where, const char* code, const std::string& message);

  // A location for a position in a level's file. Its file holds `text`, all of which counts as
  // being at that position, and the messages about it begin with `context`.
  Location Pin(const levels::Position& position, std::string text = "", std::string context = "");

  // "file:line:column", for a message that points to a second place.
  std::string Describe(Location where);

  // The result's file is an index into files(), to which the file is added on first use.
  Source SourceOf(Location where);
  const std::vector<std::string>& files() const { return files_; }

  bool has_errors() const { return !errors_.empty(); }
  bool HasErrorsIn(Location start, size_t bytes) const;

  // A result with no world yet.
  LoadResult ToResult() &&;

 private:
  struct Position {
    int line = 1;
    int column = 1;

    void Advance(std::string_view text, size_t from, size_t to);
  };

  struct Pinned {
    Position position;
    std::string context;
  };

  Position Find(Location where);
  Position CheckpointAt(Location where);
  Diagnostic DiagnosticAt(Location where, std::string message);

  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> warnings_;
  std::set<Location> error_locations_;
  std::set<std::pair<const SourceFile*, std::string>> warned_once_;
  std::vector<std::string> files_;
  std::map<std::string, uint32_t> file_numbers_;
  std::deque<SourceFile> pinned_files_;
  std::map<const SourceFile*, Pinned> pinned_;
  // The line and column at regular offsets, so that each error does not rescan a large file.
  std::map<const SourceFile*, std::vector<Position>> checkpoints_;
  // Most positions are asked for in order, and are counted on from the one before.
  Location last_found_;
  Position last_position_;
};

}  // namespace belfry::content
