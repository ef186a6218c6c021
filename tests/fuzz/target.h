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

// A map of Tiled or a project of LDtk with the files that it uses, as LevelFiles has them.
extern const Target kTileMap;

// The same for an OBJ, glTF or Godot file. A first file named "bake" is read as a bake.
extern const Target kMesh;

}  // namespace belfry::fuzz
