#include "api/handlers/levels/picture_file.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

#include "codec/levels/index_page.h"
#include "codec/request_reader.h"

namespace belfry::api {
namespace {

using namespace std::string_view_literals;

constexpr uintmax_t kMaxPictureBytes = uintmax_t{32} << 20;
constexpr size_t kPictureBytesPerPage = size_t{1} << 20;
constexpr size_t kSignatureBytes = 18;

// Empty unless `head` begins a picture. BMP's two letters could begin a key, so the zeros in the
// size of its header count too.
std::string_view MediaTypeOf(std::string_view head) {
  if (head.size() < kSignatureBytes) return "";
  if (head.starts_with("\x89PNG\r\n\x1a\n")) return "image/png";
  if (head.starts_with("\xff\xd8\xff")) return "image/jpeg";
  if (head.starts_with("GIF87a") || head.starts_with("GIF89a")) return "image/gif";
  if (head.starts_with("RIFF") && head.substr(8, 4) == "WEBP") return "image/webp";
  if (head.starts_with("BM") && head.substr(15, 3) == "\0\0\0"sv) return "image/bmp";
  return "";
}

std::string ReadAt(std::ifstream& file, size_t offset, size_t most_bytes) {
  std::string bytes(most_bytes, '\0');
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

}  // namespace

absl::StatusOr<v1::GetPictureResponse> ReadPicturePage(const std::string& path,
                                                       const std::string& page_token,
                                                       const content::World& world) {
  // file_size fails for all but a regular file, so no pipe or device is opened.
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  std::ifstream file;
  if (!error && size <= kMaxPictureBytes) file.open(path, std::ios::binary);
  const std::string_view type = MediaTypeOf(ReadAt(file, 0, kSignatureBytes));

  const auto written = std::filesystem::last_write_time(path, error).time_since_epoch().count();
  const uint64_t version = type.empty() ? 0 : size + written;
  codec::RequestReader read(world);
  const size_t offset = codec::ReadIndexToken(read, page_token, version);
  if (!read.ok()) return read.status();

  v1::GetPictureResponse response;
  if (type.empty() || offset >= size) return response;
  const size_t end = std::min<size_t>(offset + kPictureBytesPerPage, size);
  response.set_media_type(std::string(type));
  response.set_data(ReadAt(file, offset, end - offset));
  if (offset + response.data().size() != end) return codec::MapChanged();
  if (end < size) response.set_next_page_token(codec::TokenAt(end, version));
  return response;
}

}  // namespace belfry::api
