#pragma once

#include <string>

namespace belfry::content {

// A fault in a file that a person wrote.
struct Diagnostic {
  std::string file;
  int line = 0;    // From 1; 0 if the fault is with the file as a whole.
  int column = 0;  // From 1, in characters; 0 if the fault is with the line as a whole.
  std::string message;

  // As a compiler would put it: `file:line:column: error: message`.
  std::string ToString() const;
};

}  // namespace belfry::content
