#pragma once

#include <string>

// What the name of a file in a world's folder says of it. A name is without its folder.
namespace belfry::content {

// A .json or .jsonc file.
bool HasContentExtension(const std::string& name);

// One that a tile map may have: .tmx, .tmj, .ldtk or .json.
bool HasMapExtension(const std::string& name);

// Whether a file without such an extension was probably meant as content, as smith.json.txt was.
// Backups, and the files that game engines keep beside each asset, were not.
bool LooksLikeContent(const std::string& name);

// Whether it has no extension, or that of another text format which JSON may be saved as.
bool IsPlainTextName(const std::string& name);

// Whether other tools use the name for their own JSON, as npm does package.json.
bool IsAnotherToolsName(const std::string& name);

}  // namespace belfry::content
