#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace belfry::content {

inline constexpr int kMaxJsonDepth = 64;

struct SyntaxError {
  size_t offset = 0;
  std::string message;
};

// Whether `word` is a number by JSON's grammar.
bool IsNumber(std::string_view word);

// Makes JSON of what people type, or says what is wrong with a token or with the depth of nesting.
// It overwrites the byte order mark, comments and all white space with spaces, so that offsets stay
// as they were, and puts true, false and null in lower case. The grammar is left to ParseTree.
std::optional<SyntaxError> CleanTokens(std::string& text);

// One well-formed value as strict JSON: no spaces between tokens, no trailing commas.
std::string Compact(std::string_view value);

}  // namespace belfry::content
