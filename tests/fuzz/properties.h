#pragma once

#include <stdexcept>
#include <string_view>

#include "content/model/diagnostic.h"

// What is asked of more than one parser. It shares no code with them, so as not to share a fault.
namespace belfry::fuzz {

struct BrokenProperty : std::logic_error {
  using logic_error::logic_error;
};

// Throws BrokenProperty unless `holds`. `evidence` is shown after the property.
void Require(bool holds, std::string_view property, std::string_view evidence = "");

// Whether it is well-formed UTF-8 without control characters.
bool IsPrintable(std::string_view text);

// Requires a short, printable message, and a position that is in `text` or at its very end.
void CheckDiagnostic(const content::Diagnostic& diagnostic, std::string_view text);

}  // namespace belfry::fuzz
