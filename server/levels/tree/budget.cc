#include "levels/tree/budget.h"

#include <absl/strings/str_cat.h>

#include <string>
#include <utility>

#include "base/utf8.h"

namespace belfry::levels {
namespace {

constexpr size_t kLongestPrintedPath = 300;

size_t BytesOfNames(const std::vector<std::string>& names) {
  size_t bytes = 0;
  for (const std::string& name : names) bytes += sizeof(std::string) + name.size();
  return bytes;
}

}  // namespace

void Budget::Spend(size_t bytes, const Node& node) {
  left_ -= static_cast<int64_t>(bytes);
  if (left_ < 0) {
    node.Refuse("unpacked, this map is over the limit of ", kMaxUnpackedBytes >> 20,
                " MiB; split it into several");
  }
}

size_t BytesOf(const Properties& properties) {
  size_t bytes = 0;
  for (const Property& property : properties) {
    bytes +=
        sizeof(property) + property.name.size() + property.text.size() + BytesOf(property.items);
  }
  return bytes;
}

size_t BytesOf(const Object& object) {
  return sizeof(object) + object.name.size() + object.class_name.size() +
         BytesOf(object.properties) + object.shape.points.size() * sizeof(Vec) +
         object.where.file.size() + (object.picture ? object.picture->file.size() : 0) +
         (object.missing ? object.missing->message.size() + object.where.file.size() : 0);
}

size_t BytesOf(const Layer& layer) {
  size_t bytes = sizeof(layer) + BytesOfNames(layer.groups) + layer.class_name.size() +
                 layer.tint.size() + BytesOf(layer.properties) + layer.where.file.size();
  for (const auto& [value, definition] : layer.value_definitions) {
    bytes += BytesOfNames({definition.name, definition.group, definition.colour});
  }
  return bytes;
}

size_t CountCells(int32_t columns, int32_t rows, const Node& node) {
  const int64_t count = int64_t{columns} * rows;
  if (count > kMaxCells) {
    node.Refuse(columns, " by ", rows, " is over the limit of ", kMaxCells,
                " cells, which is 4096 by 4096");
  }
  return count;
}

Result<std::unique_ptr<Tree>> ParseReferenced(const std::filesystem::path& path,
                                              std::string_view what, const Node& reference,
                                              Files& files, Budget& budget) {
  Result<std::string> text = files.Read(path);
  if (text.ok()) {
    budget.Spend(text->size(), reference);
    return std::make_unique<Tree>(path, std::move(*text));
  }
  const std::string name =
      absl::StrCat("the ", ForAbsl(what), " \"",
                   base::Printable(path.string().substr(0, kLongestPrintedPath)), "\"");
  if (!text.error().not_found) reference.Refuse("cannot use ", name, ": ", text.error().message);
  return Error{reference.where(), name + " does not exist"};
}

}  // namespace belfry::levels
