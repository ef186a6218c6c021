#include "content/file_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <initializer_list>

namespace belfry::content {
namespace {

bool MatchesAnyGlob(const std::string& name, std::initializer_list<const char*> globs) {
  return std::ranges::any_of(
      globs, [&](const char* glob) { return fnmatch(glob, name.c_str(), FNM_CASEFOLD) == 0; });
}

}  // namespace

bool HasContentExtension(const std::string& name) {
  return MatchesAnyGlob(name, {"*.json", "*.jsonc"});
}

bool HasMapExtension(const std::string& name) {
  return MatchesAnyGlob(name, {"*.tmx", "*.tmj", "*.ldtk", "*.json"});
}

bool LooksLikeContent(const std::string& name) {
  return MatchesAnyGlob(name, {"*.json*", "*.hjson", "*.ndjson", "*.jsn", "*.jsno", "*.josn",
                               "*.jason", "*,json"}) &&
         !MatchesAnyGlob(
             name, {"*~", "#*#", "*.bak", "*.backup", "*.old", "*.orig", "*.rej", "*.swp", "*.tmp",
                    "*.off", "*.disabled", "*.meta", "*.import", "*.uid", "*:Zone.Identifier"});
}

bool IsPlainTextName(const std::string& name) {
  return MatchesAnyGlob(name, {"*.txt", "*.js", "*.yaml", "*.yml"}) ||
         !MatchesAnyGlob(name, {"*.*", "*~"});
}

bool IsAnotherToolsName(const std::string& name) {
  return MatchesAnyGlob(
      name, {"package.json", "*[-.]lock.json", "npm-shrinkwrap.json", "[jt]sconfig*.json",
             "*.config.json", "composer.json", "deno.json*", "biome.json*", "renovate.json",
             "manifest.json", "vcpkg.json", "CMake*Presets.json", "schema.json", "*.schema.json"});
}

}  // namespace belfry::content
