#pragma once

#include <cstdint>
#include <string>

#include "content/load.h"

// Tells content from other tools' files by its text, which need not be valid JSON.
namespace belfry::content {

enum class Verdict : uint8_t {
  kContent,   // It holds a document, perhaps with mistakes.
  kDoubtful,  // It has a field that documents have, or a document where none is read.
  kForeign,
};

Verdict Recognise(const SourceFile& file);

// Whether it is a map, a tileset or a template of Tiled, or a project or a level of LDtk.
bool IsEditorJson(const SourceFile& file);

// Whether it has the words that a "level" document must have.
bool MayHoldLevel(const SourceFile& file);

// Whether `text` starts with a list or an object, after any comments, and names a kind of document.
bool StartsLikeContent(std::string text);

}  // namespace belfry::content
