#pragma once

#include <cstdint>
#include <string>

namespace belfry::content {

// An error makes a file unusable. A warning points at what is probably a mistake.
enum class Severity : uint8_t { kError, kWarning };

// A fault in a file that a person wrote.
struct Diagnostic {
  std::string file;
  int line = 0;    // From 1; 0 if the fault is with the file as a whole.
  int column = 0;  // From 1, in characters; 0 if the fault is with the line as a whole.
  std::string message;
  Severity severity = Severity::kError;

  // As a compiler would put it: `file:line:column: error: message`, or `warning:` there.
  std::string ToString() const;
};

}  // namespace belfry::content
