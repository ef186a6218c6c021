#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "belfry/types.h"
#include "content/time.h"

// Values as people write them, on the command line and in scenario files. A reader throws BadWords.
namespace belfry::cli {

using Words = std::span<const std::string>;

// What is wrong with the words, and how to mend it.
struct BadWords : std::runtime_error {
  using runtime_error::runtime_error;
};

// Throws, suggesting the nearest of the `valid` names or else listing them.
[[noreturn]] void NoSuch(const std::string& what, const std::string& word,
                         const std::vector<std::string>& valid);

// Those of one of the SDK's enumerations, in order from value 1.
template <typename Enum>
std::vector<std::string> NamesOf() {
  std::vector<std::string> names;
  for (int i = 1; NameOf(Enum{i}) != NameOf(Enum::kUnknown); ++i) {
    names.emplace_back(NameOf(Enum{i}));
  }
  return names;
}

// Which of `names` it is.
int ReadChoice(const std::string& what, const std::string& word,
               const std::vector<std::string>& names);

template <typename Enum>
Enum ReadName(const std::string& what, const std::string& word) {
  return Enum{ReadChoice(what, word, NamesOf<Enum>()) + 1};
}

std::vector<std::string> SplitIntoWords(const std::string& line);

bool ReadSwitch(const std::string& word);                    // "on" or "off"
int32_t ReadInteger(const std::string& word);                // "-12"
std::vector<std::string> ReadList(const std::string& word);  // "a,b,c", or "" for none
content::WrittenTime ReadTime(const std::string& text);      // "d2 06:40"
GameDuration ReadDuration(const std::string& word);          // "1h30m"

// Whole millimetres with commas between. `form`, such as "X,Y[,Z]", says how many, and those that
// are left out are 0.
std::vector<int32_t> ReadLengths(const std::string& what, const std::string& word,
                                 const std::string& form);

// "X,Y[,Z]", and then perhaps a space.
Point ReadPoint(Words words);

}  // namespace belfry::cli
