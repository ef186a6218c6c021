#pragma once

#include <span>
#include <string>
#include <string_view>

// Unicode text, by utf8proc.
namespace belfry::base {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Whether `byte` belongs to a character that began before it.
constexpr bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

// The bytes of the first character of `text`. Empty if they are not valid UTF-8.
std::string_view FirstCharacter(std::string_view text);

// The code point of what FirstCharacter has given.
char32_t CodeOf(std::string_view character);

struct CodeRange {
  char32_t first;
  char32_t last;
};

bool IsAmong(char32_t code, std::span<const CodeRange> ranges);

// Whether Unicode says to show nothing for it, as for joiners, fillers and changes of direction.
bool IsInvisible(char32_t code);

// `text` with each byte of a control character or of broken UTF-8 written as \xNN.
std::string Printable(std::string_view text);

// How many columns of a terminal `text` takes.
size_t DisplayWidth(std::string_view text);

}  // namespace belfry::base
