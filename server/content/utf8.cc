#include "content/utf8.h"

#include <absl/strings/str_format.h>

#include <array>
#include <bit>

namespace belfry::content {
namespace {

bool IsControl(std::string_view character) {
  return character < " " || (character >= "\x7F" && character <= "\xC2\x9F");
}

}  // namespace

std::string_view FirstCharacter(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<unsigned char>(text.front());
  const size_t length = std::countl_one(lead);
  if (length == 0) return text.substr(0, 1);
  if (length == 1 || length > 4 || length > text.size()) return {};

  char32_t code = lead & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!IsContinuation(byte)) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kLeastOfLength[length] || code > 0x10FFFF || surrogate) return {};
  return text.substr(0, length);
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const std::string_view character = FirstCharacter(text);
    if (character.empty() || IsControl(character)) {
      absl::StrAppendFormat(&printable, "\\x%02X", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    } else {
      printable += character;
      text.remove_prefix(character.size());
    }
  }
  return printable;
}

}  // namespace belfry::content
