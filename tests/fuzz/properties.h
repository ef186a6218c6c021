#pragma once

#include <stdexcept>
#include <string_view>

// What is asked of more than one parser. It shares no code with them, so as not to share a fault.
namespace belfry::fuzz {

struct BrokenProperty : std::logic_error {
  using logic_error::logic_error;
};

// Throws BrokenProperty unless `holds`. `evidence` is shown after the property.
void Require(bool holds, std::string_view property, std::string_view evidence = "");

// Whether it is well-formed UTF-8 without control characters.
bool IsPrintable(std::string_view text);

// Requires a short, printable message.
void CheckMessage(std::string_view message);

// Whether a position is in `text` or at its very end. Lines end in \n, \r\n or \r. A column is a
// character, and so at least a byte.
bool HasPosition(std::string_view text, int line, int column);

}  // namespace belfry::fuzz
