#include <iostream>

#include "base/utf8.h"
#include "cli/commands/design/design_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "content/bake_world.h"

namespace belfry::cli {
namespace {

Json::Value BakedLevelsToJson(const std::vector<content::BakedLevel>& levels) {
  Json::Value list(Json::arrayValue);
  for (const content::BakedLevel& level : levels) {
    list.append(Object({{"id", level.id},
                        {"file", base::Printable(level.file.string())},
                        {"faces", level.faces},
                        {"baked", level.is_new}}));
  }
  return list;
}

}  // namespace

Exit Bake(const BakeFlags& flags) {
  content::BakeResult result = content::BakeWorld(flags.world, flags.force);
  const Exit failure = result.errors.empty() ? Exit::kFailed : Exit::kBadInput;
  std::vector<content::Diagnostic>& errors = result.errors;
  errors.insert(errors.end(), result.write_errors.begin(), result.write_errors.end());
  if (flags.json) {
    PrintJson(Object({{"ok", errors.empty()},
                      {"errors", ToJson(errors)},
                      {"levels", BakedLevelsToJson(result.levels)}}));
    return errors.empty() ? Exit::kOk : failure;
  }
  for (const content::BakedLevel& level : result.levels) {
    std::cout << level.id << (level.is_new ? " is baked: " : " is up to date: ")
              << Count(level.faces, "face") << " in " << base::Printable(level.file.string())
              << "\n";
  }
  if (result.levels.empty() && errors.empty()) std::cout << "No level needs a bake.\n";
  for (const content::Diagnostic& error : errors) std::cerr << error.ToString() + "\n";
  return errors.empty() ? Exit::kOk : failure;
}

}  // namespace belfry::cli
