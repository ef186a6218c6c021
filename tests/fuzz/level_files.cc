#include "fuzz/level_files.h"

#include <algorithm>

#include "fuzz/properties.h"

namespace belfry::fuzz {
namespace {

constexpr std::string_view kFileMark = "\n--- ";

// Removes `text` up to the first `mark`, and the mark, and returns what was before it.
std::string TakeUpTo(std::string_view mark, std::string_view& text) {
  const std::string_view before = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), before.size() + mark.size()));
  return std::string(before);
}

}  // namespace

LevelFiles::LevelFiles(std::string_view bytes) {
  if (bytes.starts_with(kFileMark.substr(1))) bytes.remove_prefix(kFileMark.size() - 1);
  do {
    const std::string path = TakeUpTo("\n", bytes);
    if (texts.empty()) first = path;
    texts.emplace(path, TakeUpTo(kFileMark, bytes));
  } while (!bytes.empty());
}

void LevelFiles::CheckPosition(const levels::Position& where) const {
  const auto file = texts.find(where.file);
  Require(file != texts.end(), "a position names one of the files", where.file);
  Require(HasPosition(file->second, where.line, where.column), "a position is inside its file",
          where.file + ":" + std::to_string(where.line) + ":" + std::to_string(where.column));
}

void LevelFiles::CheckError(const levels::Error& error) const {
  CheckMessage(error.message);
  if (!error.not_found) CheckPosition(error.where);
}

std::string LevelFile(const std::string& path, const std::string& text) {
  return "--- " + path + "\n" + text + "\n";
}

}  // namespace belfry::fuzz
