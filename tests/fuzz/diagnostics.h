#pragma once

#include <string>
#include <string_view>

#include "content/model/diagnostic.h"
#include "fuzz/properties.h"

namespace belfry::fuzz {

// Requires a short, printable message, and a position that is in `text` or at its very end.
inline void CheckDiagnostic(const content::Diagnostic& diagnostic, std::string_view text) {
  const std::string shown = diagnostic.ToString();
  CheckMessage(diagnostic.message);
  Require(IsPrintable(shown), "a diagnostic is printable UTF-8", shown);
  Require(HasPosition(text, diagnostic.line, diagnostic.column),
          "a diagnostic points inside its file", shown);
}

}  // namespace belfry::fuzz
