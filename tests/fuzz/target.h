#pragma once

#include <map>
#include <string>
#include <string_view>

namespace belfry::fuzz {

using Inputs = std::map<std::string, std::string>;  // Bytes, by where they are from.

// A parser under test.
struct Target {
  // Gives the bytes to the parser, and tells whether it accepted them. Throws BrokenProperty if its
  // answer is one that no input should bring.
  bool (*feed)(std::string_view bytes);

  // Where the search starts.
  Inputs (*seeds)();
};

// The files of a world, with a form feed between one and the next.
extern const Target kContent;

// A scenario file.
extern const Target kScenario;

// "METHOD PATH", a line for each "name: value", an empty line, and the body. Lines end in \n.
extern const Target kConnect;

}  // namespace belfry::fuzz
