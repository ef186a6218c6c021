#include "levels/mesh/formats/gltf_model.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "base/utf8.h"
#include "levels/mesh/scene.h"

namespace belfry::levels::gltf {
namespace {

constexpr size_t kGlbHeaderBytes = 20;
constexpr int kMaxJsonDepth = 100;
constexpr size_t kMaxBufferBytes = size_t{1} << 30;
constexpr char kBuffersTooLarge[] = "its buffers are over the limit of 1 GiB in all";

template <typename Number>
Number NumberAt(const void* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

std::string_view JsonOfGlb(std::string_view bytes) {
  if (bytes.size() < kGlbHeaderBytes || NumberAt<uint32_t>(&bytes[8]) > bytes.size()) {
    Refuse("this file is cut short: it is smaller than its header says");
  }
  if (const auto version = NumberAt<uint32_t>(&bytes[4]); version != 2) {
    Refuse(absl::StrCat("this is glTF ", version, "; export it as glTF 2"));
  }
  return bytes.substr(kGlbHeaderBytes, NumberAt<uint32_t>(&bytes[12]));
}

// Returns the number of buffers. tinygltf would recurse without limit into nested values.
size_t ScreenJson(std::string_view json) {
  size_t buffers = 0;
  int depth = 0;
  std::string_view member;
  for (size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') {
      const size_t start = ++at;
      while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
      if (depth == 1) member = json.substr(start, at - start);
    }
    if (c == '{' && depth == 2 && member == "buffers") ++buffers;
    if (c == '}' || c == ']') --depth;
    if ((c == '{' || c == '[') && ++depth > kMaxJsonDepth) {
      Refuse(absl::StrCat("its JSON is nested more than ", kMaxJsonDepth, " deep"));
    }
  }
  return buffers;
}

// Gives tinygltf the files of buffers, and no others.
struct BufferFiles {
  const std::filesystem::path& path;
  Files& files;
  const tinygltf::Model& model;
  size_t buffers = 0;
  size_t bytes_read = 0;
  std::optional<Error> error;

  bool Read(const std::string& uri, std::vector<unsigned char>& bytes) {
    Result<std::string> file = files.Read(ResolvePath(path, uri));
    if (!file.ok() && file.error().not_found) {
      error = file.error();
      // tinygltf takes a plus in a URI for a space.
      file = files.Read(ResolvePath(path, absl::StrReplaceAll(uri, {{" ", "+"}})));
    }
    if (!file.ok()) {
      error = error.value_or(file.error());
      return false;
    }
    error.reset();
    bytes_read += file->size();
    if (bytes_read > kMaxBufferBytes) error = Error{.message = kBuffersTooLarge};
    bytes.assign(file->begin(), file->end());
    return !error;
  }

  tinygltf::FsCallbacks Callbacks() {
    return {.FileExists =
                [](const std::string&, void* self) {
                  const auto& files = *static_cast<BufferFiles*>(self);
                  return files.model.buffers.size() < files.buffers;  // Pictures come later.
                },
            .ExpandFilePath = [](const std::string& uri, void*) { return uri; },
            .ReadWholeFile =
                [](std::vector<unsigned char>* bytes, std::string*, const std::string& uri,
                   void* self) { return static_cast<BufferFiles*>(self)->Read(uri, *bytes); },
            .user_data = this};
  }
};

void RefuseWhatIsNotRead(const tinygltf::Model& model) {
  if (model.asset.version.starts_with("1")) Refuse("this is glTF 1; export it as glTF 2");
  for (const std::string& extension : model.extensionsRequired) {
    for (const auto& [ending, name] : {std::pair{"_draco_mesh_compression", "Draco"},
                                       std::pair{"_meshopt_compression", "meshopt"}}) {
      if (!extension.ends_with(ending)) continue;
      Refuse(absl::StrCat("its meshes are compressed with ", name, " (", base::Printable(extension),
                          "); export it without compression"));
    }
  }
}

// Numbers of one type, in elements that lie at regular steps in a buffer view.
struct Layout {
  int view = 0;
  size_t offset = 0;
  int type = 0;
  size_t count = 0;
  size_t width = 1;
  bool normalized = false;
};

template <typename Number>
std::vector<double> ReadNumbersAs(const tinygltf::Model& model, const Layout& layout) {
  const tinygltf::BufferView& view = ItemAt(model.bufferViews, layout.view, "buffer view");
  const std::vector<unsigned char>& data = ItemAt(model.buffers, view.buffer, "buffer").data;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
    Refuse(absl::StrCat("buffer view ", layout.view, " runs past the end of its buffer"));
  }
  if (layout.count == 0) return {};
  const size_t element = layout.width * sizeof(Number);
  const size_t stride = view.byteStride == 0 ? element : view.byteStride;
  if (layout.offset > view.byteLength ||
      (layout.count - 1) * stride + element > view.byteLength - layout.offset) {
    Refuse(absl::StrCat("an accessor runs past the end of buffer view ", layout.view));
  }
  const bool scales = layout.normalized && std::is_integral_v<Number>;
  const unsigned char* first = &data[view.byteOffset + layout.offset];
  std::vector<double> numbers(layout.count * layout.width);
  for (size_t i = 0; i < numbers.size(); ++i) {
    const double number =
        NumberAt<Number>(first + i / layout.width * stride + i % layout.width * sizeof(Number));
    numbers[i] = scales ? std::max(number / std::numeric_limits<Number>::max(), -1.0) : number;
  }
  return numbers;
}

std::vector<double> ReadNumbers(const tinygltf::Model& model, const Layout& layout) {
  switch (layout.type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return ReadNumbersAs<int8_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return ReadNumbersAs<uint8_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return ReadNumbersAs<int16_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return ReadNumbersAs<uint16_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return ReadNumbersAs<uint32_t>(model, layout);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return ReadNumbersAs<float>(model, layout);
    default:
      Refuse(absl::StrCat("glTF has no component type ", layout.type));
  }
}

void ApplySparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, Layout layout,
                 std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  layout.view = sparse.values.bufferView;
  layout.offset = static_cast<size_t>(sparse.values.byteOffset);
  layout.count = static_cast<size_t>(sparse.count);
  if (layout.count > accessor.count) Refuse("a sparse accessor has more values than elements");
  const std::vector<double> values = ReadNumbers(model, layout);
  const std::vector<double> indices =
      ReadNumbers(model, {.view = sparse.indices.bufferView,
                          .offset = static_cast<size_t>(sparse.indices.byteOffset),
                          .type = sparse.indices.componentType,
                          .count = layout.count});
  for (size_t i = 0; i < indices.size(); ++i) {
    std::copy_n(&values[i * layout.width], layout.width,
                &numbers[ToIndex(indices[i], accessor.count) * layout.width]);
  }
}

}  // namespace

void Refuse(std::string message) { throw Refusal{{.message = std::move(message)}}; }

size_t ToIndex(double number, size_t count) {
  if (number >= 0 && number < static_cast<double>(count)) return static_cast<size_t>(number);
  Refuse(
      absl::StrCat("the index ", number, " is not among the ", count, " elements of its accessor"));
}

void LoadModel(const std::filesystem::path& path, std::string_view bytes, Files& files,
               tinygltf::Model& model) {
  const bool is_glb = bytes.starts_with("glTF");
  BufferFiles buffers{path, files, model, ScreenJson(is_glb ? JsonOfGlb(bytes) : bytes)};
  // Each buffer with no URI gets a copy of the binary chunk.
  if (is_glb && buffers.buffers * bytes.size() > kMaxBufferBytes) Refuse(kBuffersTooLarge);

  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(buffers.Callbacks());
  loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int,
                           const unsigned char*, int, void*) { return true; },
                        nullptr);
  // tinygltf's check of the binary chunk's length is 8 bytes too lenient.
  std::vector<unsigned char> padded(bytes.size() + 8);
  std::ranges::copy(bytes, padded.begin());
  const auto size = static_cast<unsigned>(bytes.size());
  const auto* text = reinterpret_cast<const char*>(padded.data());
  std::string error;
  std::string warning;
  bool loaded = false;
  try {
    loaded = is_glb ? loader.LoadBinaryFromMemory(&model, &error, &warning, padded.data(), size)
                    : loader.LoadASCIIFromString(&model, &error, &warning, text, size, "");
  } catch (const std::out_of_range&) {
    error = "a buffer is empty";
  }
  RefuseWhatIsNotRead(model);
  if (buffers.error) throw Refusal{*buffers.error};
  if (loaded) return;
  error.resize(std::min<size_t>(error.size(), 300));  // It may quote a whole data URI.
  error = absl::StrReplaceAll(absl::StripAsciiWhitespace(error), {{"\n", " "}});
  Refuse("this is not valid glTF: " + base::Printable(error));
}

std::vector<double> ReadAccessor(const tinygltf::Model& model, int index, size_t width) {
  const tinygltf::Accessor& accessor = ItemAt(model.accessors, index, "accessor");
  if (std::cmp_not_equal(tinygltf::GetNumComponentsInType(accessor.type), width)) {
    Refuse(absl::StrCat("each element of accessor ", index, " must have ", width, " numbers"));
  }
  if (accessor.count > kMaxSceneVertices) Refuse(Scene().SizeProblem(accessor.count));
  const Layout layout{
      accessor.bufferView, accessor.byteOffset, accessor.componentType, accessor.count, width,
      accessor.normalized};
  std::vector<double> numbers =
      layout.view < 0 ? std::vector<double>(layout.count * width) : ReadNumbers(model, layout);
  if (accessor.sparse.isSparse) ApplySparse(model, accessor, layout, numbers);
  return numbers;
}

}  // namespace belfry::levels::gltf
