#pragma once

#include <map>
#include <string>
#include <string_view>

#include "levels/result.h"

namespace belfry::fuzz {

// The files of a level in one input. Each starts with a line "--- PATH", and the first is the one
// that the level names.
struct LevelFiles {
  explicit LevelFiles(std::string_view bytes);

  // Requires that `where` is in one of the files.
  void CheckPosition(const levels::Position& where) const;

  // Requires a short, printable message, and a position in its file if that exists.
  void CheckError(const levels::Error& error) const;

  std::string first;
  std::map<std::string, std::string> texts;
};

// One file of such an input.
std::string LevelFile(const std::string& path, const std::string& text);

}  // namespace belfry::fuzz
