#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace belfry::content {

// An error makes a file unusable. A warning points at what is probably a mistake.
enum class Severity : uint8_t { kError, kWarning };

// An error or a warning about a file that a person wrote.
struct Diagnostic {
  std::string file;
  int line = 0;    // From 1; 0 if it is about the whole file.
  int column = 0;  // From 1, in characters; 0 if it is about the whole line.
  std::string message;
  Severity severity = Severity::kError;
  std::string code;  // The kind of a warning.

  // As a compiler would put it: `file:line:column: error: message`, or
  // `file:line:column: warning: message [code]`.
  std::string ToString() const;
};

// Where a part of a World was written.
struct Source {
  uint32_t file = 0;  // An index into World::files.
  int32_t line = 0;   // 0 for what the game has made.
  int32_t column = 0;
};

// The lines and columns from one Source to a later one in its file. After a line end, the columns
// count from the start of the line.
using SourceOffset = std::pair<int32_t, int32_t>;

inline SourceOffset operator-(const Source& later, const Source& earlier) {
  const int32_t lines = later.line - earlier.line;
  return {lines, later.column - (lines == 0 ? earlier.column : 0)};
}

inline Source operator+(const Source& source, const SourceOffset& offset) {
  const auto [lines, columns] = offset;
  return {source.file, source.line + lines, columns + (lines == 0 ? source.column : 0)};
}

}  // namespace belfry::content
