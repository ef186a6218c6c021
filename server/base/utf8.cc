#include "base/utf8.h"

#include <absl/strings/str_format.h>
#include <utf8proc.h>

#include <algorithm>

namespace belfry::base {
namespace {

// Returns the length of the first character in bytes, which is below 1 if there is no valid one.
utf8proc_ssize_t DecodeFirst(std::string_view text, utf8proc_int32_t& code) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                          &code);
}

const utf8proc_property_t& PropertiesOf(char32_t code) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(code));
}

}  // namespace

std::string_view FirstCharacter(std::string_view text) {
  utf8proc_int32_t code = 0;
  return text.substr(0, std::max<utf8proc_ssize_t>(0, DecodeFirst(text, code)));
}

char32_t CodeOf(std::string_view character) {
  utf8proc_int32_t code = 0;
  DecodeFirst(character, code);
  return code;
}

bool IsAmong(char32_t code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(
      ranges, [&](CodeRange range) { return range.first <= code && code <= range.last; });
}

bool IsInvisible(char32_t code) {
  // Unicode reserves these for more such characters, and utf8proc knows only those that are
  // assigned.
  constexpr CodeRange kReserved[] = {{0x2065, 0x2065}, {0xFFF0, 0xFFF8}, {0xE0000, 0xE0FFF}};
  return PropertiesOf(code).ignorable || IsAmong(code, kReserved);
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const std::string_view character = FirstCharacter(text);
    if (character.empty() || PropertiesOf(CodeOf(character)).category == UTF8PROC_CATEGORY_CC) {
      absl::StrAppendFormat(&printable, "\\x%02X", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    } else {
      printable += character;
      text.remove_prefix(character.size());
    }
  }
  return printable;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const std::string_view character = FirstCharacter(text);
    width += character.empty() ? 1 : PropertiesOf(CodeOf(character)).charwidth;
    text.remove_prefix(std::max<size_t>(character.size(), 1));
  }
  return width;
}

}  // namespace belfry::base
