#include "levels/files.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace belfry::levels {
namespace {

Error NoSuchFile(const std::filesystem::path& path) {
  return {.where = {path.string()}, .message = "no such file", .not_found = true};
}

}  // namespace

Result<std::string> DiskFiles::Read(const std::filesystem::path& path) {
  const auto refuse = [&](const auto&... words) {
    return Error{{path.string()}, absl::StrCat(words...)};
  };
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) return NoSuchFile(path);
  if (is_directory(status)) return refuse("this is a folder, not a file");
  // Opening a pipe would wait for a writer, and a device may never end.
  if (!error && !is_regular_file(status)) return refuse("not a regular file");

  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return refuse("cannot read this file: ", error.message());
  if (size > kMaxFileBytes) {
    return refuse("this file is over the limit of ", kMaxFileBytes >> 20, " MiB");
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return refuse("cannot read this file: ", std::generic_category().message(errno));
  std::string text(size, '\0');
  if (!stream.read(text.data(), std::ssize(text))) {
    return refuse("cannot read this file to its end");
  }
  return text;
}

Result<std::string> MemoryFiles::Read(const std::filesystem::path& path) {
  const auto found = files_.find(path.string());
  if (found == files_.end()) return NoSuchFile(path);
  return found->second;
}

std::filesystem::path ResolvePath(const std::filesystem::path& from, std::string_view reference) {
  std::string slashed(reference);
  std::ranges::replace(slashed, '\\', '/');
  return (from.parent_path() / slashed).lexically_normal();
}

}  // namespace belfry::levels
