#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "belfry/types.h"
#include "cli/parse/duration.h"
#include "cli/parse/lengths.h"
#include "cli/parse/line.h"

// Parsers for single values, on the command line and in scenario files. They throw UsageError.
namespace belfry::cli {

using Words = std::span<const std::string>;

// A usage error. The message says what is wrong with the input, and how to fix it.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

// Throws, suggesting the nearest of the `valid` names or else listing them.
[[noreturn]] void NoSuch(const std::string& what, const std::string& word,
                         const std::vector<std::string>& valid);

// The names of one of the SDK's enumerations, in order from value 1.
template <typename Enum>
std::vector<std::string> NamesOf() {
  std::vector<std::string> names;
  for (int i = 1; NameOf(Enum{i}) != NameOf(Enum::kUnknown); ++i) {
    names.emplace_back(NameOf(Enum{i}));
  }
  return names;
}

// The index of `word` in `names`, in any letter case.
int ReadChoice(const std::string& what, const std::string& word,
               const std::vector<std::string>& names);

template <typename Enum>
Enum ReadName(const std::string& what, const std::string& word) {
  return Enum{ReadChoice(what, word, NamesOf<Enum>()) + 1};
}

// Whether `word` starts another plan or a variant.
bool IsSeparator(std::string_view word);

bool ReadSwitch(const std::string& word);                    // "on" or "off"
int32_t ReadInteger(const std::string& word);                // "-12"
double ReadChance(const std::string& word);                  // "0.3"
std::vector<std::string> ReadList(const std::string& word);  // "a,b,c", or "" for none
base::WrittenTime ReadTime(const std::string& text);         // "d2 06:40"
double ReadHour(const std::string& text);                    // "18.5", or a time with no day

}  // namespace belfry::cli
