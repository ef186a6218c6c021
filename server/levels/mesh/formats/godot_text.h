#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levels/result.h"

// The syntax of Godot's text resources and scenes, in versions 3 and 4.
namespace belfry::levels::godot {

// A heading such as [node name="Level" parent="."], and the properties below it. Values are as they
// are written, and point into the file's text.
struct Section {
  using Values = std::map<std::string_view, std::string_view>;

  std::string_view kind;
  int line = 0;
  Values attributes;
  Values properties;

  // Empty if there is none.
  std::string_view Attribute(std::string_view name) const;
  std::string_view Property(std::string_view name) const;
};

// The first section is a gd_scene or a gd_resource.
Result<std::vector<Section>> ParseSections(const std::filesystem::path& path,
                                           std::string_view text);

// A string without its quotes and escapes. Any other value stays as it is.
std::string Unquote(std::string_view value);

// What is in the first parentheses of `value`, which then has only what follows them.
std::optional<std::string_view> TakeArguments(std::string_view& value);

// Unset unless all are finite numbers, with commas between them.
std::optional<std::vector<double>> ParseNumbers(std::string_view arguments);

}  // namespace belfry::levels::godot
