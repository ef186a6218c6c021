#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#define TINYOBJLOADER_USE_DOUBLE  // As the library that is linked was built.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "base/utf8.h"
#include "levels/mesh/formats/formats.h"

namespace belfry::levels {
namespace {

constexpr std::string_view kObjSpace = " \t";

std::string_view TakeObjWord(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kObjSpace), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kObjSpace));
  text.remove_prefix(word.size());
  return word;
}

// tinyobjloader takes what is not a number for 0, and "1,5" for 1.
bool HasThreeNumbers(std::string_view text) {
  for (int axis = 0; axis < 3; ++axis) {
    std::string_view word = TakeObjWord(text);
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc() || end != word.end() || !std::isfinite(number)) return false;
  }
  return true;
}

// Removes a line from `text`, with those that a backslash joins to it, and counts them.
std::string TakeObjLine(std::string_view& text, int& lines) {
  std::string line;
  while (!text.empty()) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    line.append(text.begin(), end);
    text.remove_prefix(end - text.begin());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    ++lines;
    if (!line.ends_with('\\') || line.starts_with('#')) break;
    line.back() = ' ';
  }
  return line;
}

class ObjReader {
 public:
  explicit ObjReader(const std::filesystem::path& path) : file_(path.string()) {}

  Result<Scene> Read(std::string_view text) && {
    if (text.starts_with(base::kByteOrderMark)) text.remove_prefix(base::kByteOrderMark.size());
    if (text.find('\0') != std::string_view::npos) {
      return Error{{file_}, "this is not a Wavefront OBJ file in UTF-8: it holds zero bytes"};
    }
    std::stringstream statements;
    for (int lines = 0; !text.empty();) {
      const int number = lines + 1;
      std::string problem = Screen(TakeObjLine(text, lines), number, statements);
      if (!problem.empty()) return Error{{file_, number}, std::move(problem)};
    }
    scene_.vertices.reserve(vertex_count_);
    tinyobj::LoadObjWithCallback(statements, Callbacks(), this);
    if (std::optional<Error> error = AddFaces()) return *std::move(error);
    return std::move(scene_);
  }

 private:
  struct Face {
    int line = 0;
    uint32_t corners = 0;
    uint32_t part = 0;
  };

  // Passes on a statement that matters, without its comment. Returns what is wrong with it.
  std::string Screen(std::string_view line, int number, std::ostream& statements) {
    const std::string_view keyword = TakeObjWord(line);
    if (keyword == "v" || keyword == "f") line = line.substr(0, line.find('#'));
    if (keyword == "v") {
      if (!HasThreeNumbers(line)) {
        return "a vertex must be three numbers, such as 1.5 0 -2, not " + base::Quoted(line);
      }
      ++vertex_count_;
    } else if (keyword == "f") {
      if (std::string problem = ReadFace(line, number); !problem.empty()) return problem;
    } else if (keyword != "o" && keyword != "g" && keyword != "usemtl") {
      return "";
    }
    statements << keyword << ' ' << line << '\n';
    return scene_.SizeProblem(vertex_count_, triangle_count_);
  }

  // Returns what is wrong with it.
  std::string ReadFace(std::string_view words, int line) {
    size_t corners = 0;
    for (std::string_view rest = words; !TakeObjWord(rest).empty();) ++corners;
    if (corners < 3 || corners > kMaxFaceCorners) {
      return absl::StrCat("a face must have 3 to ", kMaxFaceCorners, " corners, not ", corners);
    }
    for (size_t i = 0; i < corners; ++i) {
      if (std::string problem = ReadCorner(TakeObjWord(words)); !problem.empty()) return problem;
    }
    faces_.push_back({.line = line, .corners = static_cast<uint32_t>(corners)});
    triangle_count_ += corners - 2;
    return "";
  }

  // Returns what is wrong with it. tinyobjloader takes "2x" for 2, and lets a number overflow.
  std::string ReadCorner(std::string_view word) {
    std::string_view digits = word.substr(0, word.find('/'));
    if (digits.starts_with('+')) digits.remove_prefix(1);
    int32_t index = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
    const auto fault = [&](const auto&... cause) {
      return absl::StrCat("the corner ", base::Quoted(word), " of this face ", cause...);
    };
    if (error == std::errc::invalid_argument || end != digits.end()) {
      return fault("must be the number of a vertex, as in 7 or 7/2/5");
    }
    if (error != std::errc()) return fault("is too large to be the number of a vertex");
    if (index == 0) return fault("names vertex 0, but vertices are numbered from 1");
    const int64_t vertex = index < 0 ? static_cast<int64_t>(vertex_count_) + index : index - 1;
    if (vertex < 0) return fault("counts back past the ", vertex_count_, " vertices before it");
    corners_.push_back(static_cast<uint32_t>(vertex));
    return "";
  }

  static tinyobj::callback_t Callbacks() {
    static constexpr auto kSelf = [](void* self) { return static_cast<ObjReader*>(self); };
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, double x, double y, double z, double) {
      kSelf(self)->scene_.vertices.push_back({x, y, z});
    };
    callbacks.index_cb = [](void* self, tinyobj::index_t*, int) { kSelf(self)->OnFace(); };
    callbacks.object_cb = [](void* self, const char* name) { kSelf(self)->OnObject(name); };
    callbacks.group_cb = [](void* self, const char** names, int count) {
      kSelf(self)->OnGroups({names, static_cast<size_t>(count)});
    };
    callbacks.usemtl_cb = [](void* self, const char* name, int) {
      kSelf(self)->part_.material = kSelf(self)->Intern(name);
    };
    return callbacks;
  }

  Scene::NameIndex Intern(const char* name) {
    const auto [found, is_new] = names_.try_emplace(absl::StripAsciiWhitespace(name));
    if (is_new) found->second = scene_.AddName(found->first);
    return found->second;
  }

  Scene::NodeIndex NodeOf(const char* name, Scene::NodeIndex parent) {
    if (scene_.nodes.size() > kMaxSceneNodes) return parent;
    const auto [found, is_new] = nodes_.try_emplace(std::pair(Intern(name), parent));
    if (is_new) found->second = scene_.AddNode(found->first.first, parent);
    return found->second;
  }

  void OnObject(const char* name) { part_.node = object_ = NodeOf(name, Scene::kNoNode); }

  // The faces that follow are in all of these groups, so each is put inside the one before.
  void OnGroups(std::span<const char*> names) {
    part_.node = object_;
    for (const char* name : names) part_.node = NodeOf(name, part_.node);
  }

  void OnFace() {
    const auto [part, is_new] =
        parts_.try_emplace(std::pair(part_.node, part_.material), scene_.parts.size());
    if (is_new) scene_.parts.push_back(part_);
    faces_[faces_read_++].part = part->second;
  }

  std::optional<Error> AddFaces() {
    if (std::string problem = scene_.SizeProblem(); !problem.empty()) {
      return Error{{file_}, std::move(problem)};
    }
    std::span<const uint32_t> rest = corners_;
    for (const Face& face : faces_) {
      const std::span<const uint32_t> corners = rest.first(face.corners);
      rest = rest.subspan(face.corners);
      if (const uint32_t last = std::ranges::max(corners); last >= scene_.vertices.size()) {
        return Error{{file_, face.line},
                     absl::StrCat("this face names vertex ", last + 1, ", but the file has only ",
                                  scene_.vertices.size())};
      }
      scene_.AddFace(corners, face.part);
    }
    return std::nullopt;
  }

  std::string file_;
  Scene scene_;
  size_t vertex_count_ = 0;
  size_t triangle_count_ = 0;
  std::vector<Face> faces_;
  size_t faces_read_ = 0;
  std::vector<uint32_t> corners_;  // Of all faces. They may be past the last vertex.
  Scene::NodeIndex object_ = Scene::kNoNode;
  Scene::Part part_;
  absl::flat_hash_map<std::string, Scene::NameIndex> names_;
  absl::flat_hash_map<std::pair<Scene::NameIndex, Scene::NodeIndex>, Scene::NodeIndex> nodes_;
  absl::flat_hash_map<std::pair<Scene::NodeIndex, Scene::NameIndex>, uint32_t> parts_;
};

}  // namespace

Result<Scene> ReadObj(const std::filesystem::path& path, std::string_view text, Files& /*files*/) {
  return ObjReader(path).Read(text);
}

}  // namespace belfry::levels
