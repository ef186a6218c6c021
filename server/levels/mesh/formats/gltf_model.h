#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "levels/files.h"
#include "levels/result.h"

namespace tinygltf {
class Model;
}

// Loads a glTF file with tinygltf and reads its accessors, with the checks that tinygltf lacks.
namespace belfry::levels::gltf {

// Thrown by all of these, and caught by ReadGltf.
struct Refusal {
  Error error;  // With no file, it is about the glTF file itself.
};

[[noreturn]] void Refuse(std::string message);

// `noun` is what the message calls an item, if there is none at `index`.
template <typename Item>
const Item& ItemAt(const std::vector<Item>& items, int index, const char* noun) {
  if (index < 0 || index >= std::ssize(items)) {
    Refuse(std::string("this file refers to ") + noun + " " + std::to_string(index) +
           ", which it does not have");
  }
  return items[index];
}

// `number` as an index of one of `count` elements.
size_t ToIndex(double number, size_t count);

// Loads everything but the pictures.
void LoadModel(const std::filesystem::path& path, std::string_view bytes, Files& files,
               tinygltf::Model& model);

// The numbers of an accessor whose elements each have `width` of them.
std::vector<double> ReadAccessor(const tinygltf::Model& model, int index, size_t width);

}  // namespace belfry::levels::gltf
