#include "levels/mesh/bake/bake_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <utility>

#include "base/utf8.h"

namespace belfry::levels {
namespace {

constexpr char kBakeMagic[] = "belfry-bake ";
constexpr char kBakeFirstLine[] = "belfry-bake 1";

// The same on every machine and in every run, which Abseil's hash is not.
uint64_t MixInto(uint64_t hash, std::initializer_list<int32_t> numbers) {
  for (const int32_t number : numbers) {
    hash = (hash + static_cast<uint32_t>(number) + 1) * 0x9e3779b97f4a7c15;
    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93;
    hash ^= hash >> 32;
  }
  return hash;
}

uint64_t HashOfPolygon(Surface surface, std::span<const ground::Vertex> corners) {
  uint64_t hash = MixInto(0, {surface});
  for (const auto [x, y, z] : corners) hash = MixInto(hash, {x, y, z});
  return hash;
}

std::string SourceLine(uint64_t source_hash) {
  return absl::StrCat("source ", absl::Hex(source_hash, absl::kZeroPad16));
}

std::string EndLine(std::span<const BakedFace> faces, uint64_t source_hash) {
  uint64_t checksum = source_hash;
  for (const BakedFace& face : faces) checksum += HashOfPolygon(face.surface, face.corners);
  return absl::StrCat("end ", absl::Hex(checksum, absl::kZeroPad16));
}

std::optional<BakedFace> ParseBakedFace(absl::string_view line) {
  std::vector<int32_t> numbers;
  for (const absl::string_view word : absl::StrSplit(line, absl::ByAnyChar(" ,"))) {
    int32_t& number = numbers.emplace_back();
    if (!absl::SimpleAtoi(word, &number)) return std::nullopt;
    if (std::abs(int64_t{number}) > base::kMaxCoordinate) return std::nullopt;
  }
  if (numbers.size() < 10 || numbers.size() % 3 != 1) return std::nullopt;
  if (numbers[0] < kPlainSurface || numbers[0] >= kBlockedSurface) return std::nullopt;
  BakedFace face{static_cast<Surface>(numbers[0])};
  for (size_t at = 1; at < numbers.size(); at += 3) {
    face.corners.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
  }
  return face;
}

}  // namespace

uint64_t SourceHash(std::span<const Facet> facets, const BakeSettings& settings) {
  uint64_t sum = 0;
  for (const Facet& facet : facets) sum += HashOfPolygon(facet.surface, facet.corners);
  const auto& [radius, height, step, slope_degrees, cell, low, high] = settings;
  return MixInto(sum, {radius, height, step, slope_degrees, cell, low.x, low.y, high.x, high.y});
}

std::string FormatBake(std::span<const BakedFace> faces, uint64_t source_hash) {
  std::string text = absl::StrCat(kBakeFirstLine, "\n", SourceLine(source_hash), "\n");
  for (const BakedFace& face : faces) {
    absl::StrAppend(&text, int{face.surface});
    for (const auto [x, y, z] : face.corners) absl::StrAppend(&text, " ", x, ",", y, ",", z);
    text += '\n';
  }
  return text + EndLine(faces, source_hash) + "\n";
}

std::variant<std::vector<BakedFace>, BakeFault> ParseBake(std::string_view text,
                                                          uint64_t source_hash) {
  if (text.starts_with(base::kByteOrderMark)) text.remove_prefix(base::kByteOrderMark.size());
  const auto lines = absl::StrSplit(absl::string_view(text.data(), text.size()),
                                    absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  auto next = lines.begin();
  const auto take_line = [&] {
    return next == lines.end() ? "" : absl::StripAsciiWhitespace(*next++);
  };
  if (const absl::string_view first = take_line(); first != kBakeFirstLine) {
    return absl::StartsWith(first, kBakeMagic) ? BakeFault::kOtherVersion : BakeFault::kDamaged;
  }
  if (const absl::string_view source = take_line(); source != SourceLine(source_hash)) {
    return absl::StartsWith(source, "source ") ? BakeFault::kStale : BakeFault::kDamaged;
  }
  std::vector<BakedFace> faces;
  absl::string_view line = take_line();
  while (std::optional<BakedFace> face = ParseBakedFace(line)) {
    if (faces.size() == kMaxBakedFaces) return BakeFault::kDamaged;
    faces.push_back(*std::move(face));
    line = take_line();
  }
  if (line != EndLine(faces, source_hash) || next != lines.end()) return BakeFault::kDamaged;
  return faces;
}

}  // namespace belfry::levels
