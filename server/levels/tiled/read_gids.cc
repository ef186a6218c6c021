#include "levels/tiled/read_gids.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/strip.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <charconv>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/spelling.h"

namespace belfry::levels::tiled {
namespace {

constexpr size_t kGidBytes = 4;

[[noreturn]] void RefuseTooManyTiles(const Node& block, size_t count) {
  block.Refuse("this data has more than the ", count, " tiles that its width and height call for");
}

std::vector<uint32_t> DecodeCsv(absl::string_view text, const Node& block, size_t count) {
  std::vector<uint32_t> gids;
  gids.reserve(count);
  for (text = absl::StripAsciiWhitespace(text); !text.empty();) {
    if (gids.size() == count) RefuseTooManyTiles(block, count);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), gids.emplace_back());
    absl::string_view rest = absl::StripLeadingAsciiWhitespace(text.substr(end - text.data()));
    // A tool may leave out the comma at the end of a line.
    if (error != std::errc() || (rest.data() == end && !rest.empty() && rest[0] != ',')) {
      block.Refuse("tile ", gids.size(), " of this data is ",
                   base::Quoted(std::string(text.substr(0, text.find_first_of(",\n")))),
                   ", which is no tile id");
    }
    absl::ConsumePrefix(&rest, ",");
    text = absl::StripLeadingAsciiWhitespace(rest);
  }
  return gids;
}

// Each of these fills at most `out`, and gives the size of what it wrote, unless `in` is damaged.

std::optional<size_t> Inflate(std::string& in, std::string& out) {
  constexpr int kEitherHeader = 32;
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(in.data()),
                     .avail_in = static_cast<uInt>(in.size()),
                     .next_out = reinterpret_cast<Bytef*>(out.data()),
                     .avail_out = static_cast<uInt>(out.size())};
  if (inflateInit2(&stream, MAX_WBITS + kEitherHeader) != Z_OK) return std::nullopt;
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status != Z_STREAM_END && stream.avail_out > 0) return std::nullopt;
  return stream.total_out;
}

std::optional<size_t> DecompressZstd(const std::string& in, std::string& out) {
  const size_t size = ZSTD_decompress(out.data(), out.size(), in.data(), in.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return out.size();
  return ZSTD_isError(size) != 0 ? std::nullopt : std::optional(size);
}

std::vector<uint32_t> DecodeBase64(absl::string_view text, const std::string& compression,
                                   const Node& block, size_t count) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) block.Refuse("this data is not valid base64");
  if (!compression.empty()) {
    if (compression != "gzip" && compression != "zlib" && compression != "zstd") {
      block.Refuse("the compression ", base::Quoted(compression),
                   " is not supported; use gzip, zlib, zstd or none");
    }
    std::string plain(count * kGidBytes + 1, '\0');  // The last byte shows if there is too much.
    const std::optional<size_t> size =
        compression == "zstd" ? DecompressZstd(bytes, plain) : Inflate(bytes, plain);
    if (!size) block.Refuse("this ", compression, " data is damaged or cut short");
    plain.resize(*size);
    bytes = std::move(plain);
  }
  if (bytes.size() > count * kGidBytes) RefuseTooManyTiles(block, count);

  std::vector<uint32_t> gids(bytes.size() / kGidBytes);
  for (size_t at = 0; at < gids.size(); ++at) {
    const auto byte = [&](size_t n) -> uint32_t {
      return static_cast<uint8_t>(bytes[at * kGidBytes + n]);
    };
    gids[at] = byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24;
  }
  return gids;
}

std::vector<uint32_t> DecodeGids(const DataFormat& format, const Node& block, size_t count) {
  const std::string& encoding = format.encoding;
  const Node data = block.is_xml() ? block : block.Get("data");
  if (data.kind() == Tree::Kind::kList) return {data.packed().begin(), data.packed().end()};
  if (encoding == "base64") {
    return DecodeBase64(ForAbsl(data.text()), format.compression, block, count);
  }
  if (encoding == "csv") return DecodeCsv(ForAbsl(data.text()), block, count);
  if (!encoding.empty()) {
    block.Refuse("the encoding ", base::Quoted(encoding), " is not supported; use csv or base64");
  }
  if (!block.is_xml()) block.Refuse(R"("data" must be a list, unless "encoding" is "base64")");
  std::vector<uint32_t> gids;
  for (const Node& tile : block.List("", "tile")) gids.push_back(ReadGid(tile));
  return gids;
}

}  // namespace

std::vector<uint32_t> ReadGids(const DataFormat& format, const Node& block, size_t count) {
  std::vector<uint32_t> gids = DecodeGids(format, block, count);
  if (gids.size() > count) RefuseTooManyTiles(block, count);
  if (gids.size() < count) {
    block.Refuse("this data has only ", gids.size(), " of the ", count,
                 " tiles that its width and height call for");
  }
  return gids;
}

uint32_t ReadGid(const Node& owner) {
  const std::optional<Node> gid = owner.Find("gid");
  return gid ? gid->AsInteger(0, std::numeric_limits<uint32_t>::max()) : 0;
}

}  // namespace belfry::levels::tiled
