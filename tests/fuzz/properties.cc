#include "fuzz/properties.h"

#include <algorithm>
#include <string>

namespace belfry::fuzz {
namespace {

// Room for a list of 32 weekdays with the longest names.
constexpr size_t kLongestMessage = 4096;

// Table 3-7 of the Unicode standard, less the controls. Any further bytes are from 0x80 to 0xBF.
struct Sequence {
  size_t length;
  unsigned char first_low, first_high, second_low, second_high;
};
constexpr Sequence kPrintable[] = {{1, 0x20, 0x7E},
                                   {2, 0xC2, 0xC2, 0xA0, 0xBF},
                                   {2, 0xC3, 0xDF, 0x80, 0xBF},
                                   {3, 0xE0, 0xE0, 0xA0, 0xBF},
                                   {3, 0xE1, 0xEC, 0x80, 0xBF},
                                   {3, 0xED, 0xED, 0x80, 0x9F},
                                   {3, 0xEE, 0xEF, 0x80, 0xBF},
                                   {4, 0xF0, 0xF0, 0x90, 0xBF},
                                   {4, 0xF1, 0xF3, 0x80, 0xBF},
                                   {4, 0xF4, 0xF4, 0x80, 0x8F}};

bool IsWithin(unsigned char byte, unsigned char low, unsigned char high) {
  return low <= byte && byte <= high;
}

bool StartsWith(std::string_view text, const Sequence& sequence) {
  if (text.size() < sequence.length) return false;
  if (!IsWithin(text[0], sequence.first_low, sequence.first_high)) return false;
  if (sequence.length == 1) return true;
  return IsWithin(text[1], sequence.second_low, sequence.second_high) &&
         std::ranges::all_of(text.substr(2, sequence.length - 2),
                             [](char byte) { return IsWithin(byte, 0x80, 0xBF); });
}

}  // namespace

void Require(bool holds, std::string_view property, std::string_view evidence) {
  if (holds) return;
  throw BrokenProperty("it is not so that " + std::string(property) +
                       (evidence.empty() ? "" : ": ") + std::string(evidence));
}

bool IsPrintable(std::string_view text) {
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(
        kPrintable, [&](const Sequence& sequence) { return StartsWith(text, sequence); });
    if (found == std::end(kPrintable)) return false;
    text.remove_prefix(found->length);
  }
  return true;
}

void CheckMessage(std::string_view message) {
  Require(!message.empty(), "a diagnostic has a message");
  Require(message.size() <= kLongestMessage, "a diagnostic is short", message);
  Require(IsPrintable(message), "a diagnostic is printable UTF-8", message);
}

bool HasPosition(std::string_view text, int line, int column) {
  if (line <= 0 || column < 0) return line == 0 && column == 0;
  for (; line > 1; --line) {
    const size_t end = text.find_first_of("\r\n");
    if (end == std::string_view::npos) return false;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  return column <= std::ssize(text.substr(0, text.find_first_of("\r\n"))) + 1;
}

}  // namespace belfry::fuzz
