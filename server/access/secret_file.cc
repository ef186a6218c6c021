#include "access/secret_file.h"

#include <absl/strings/str_cat.h>
#include <sys/stat.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/atomic_file.h"

namespace belfry::access {
namespace {

constexpr size_t kMaxBytes = 1 << 20;

absl::Status FileError(const char* verb, const std::filesystem::path& file, int error) {
  return absl::InvalidArgumentError(absl::StrCat("cannot ", verb, " ", file.string(), ": ",
                                                 std::generic_category().message(error)));
}

absl::Status WriteWithMode(const std::filesystem::path& file, const std::string& text, mode_t mode,
                           base::IfExists if_exists) {
  const std::error_code error = base::WriteAtomically(file, text, mode, if_exists);
  return error ? FileError("write", file, error.value()) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ReadSecretFile(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  for (char piece[4096]; stream && text.size() <= kMaxBytes;) {
    text.append(piece, stream.read(piece, sizeof piece).gcount());
  }
  if (text.size() > kMaxBytes) return FileError("read", file, EFBIG);
  if (!stream.eof()) return FileError("read", file, errno);
  return text;
}

absl::Status WriteSecretFile(const std::filesystem::path& file, const std::string& text) {
  std::error_code error;
  if (file.has_parent_path()) create_directories(file.parent_path(), error);
  if (error) return FileError("write", file, error.value());

  return WriteWithMode(file, text, S_IRUSR | S_IWUSR, base::IfExists::kFail);
}

absl::Status ReplaceSecretFile(const std::filesystem::path& file, const std::string& text) {
  std::error_code error;
  const std::filesystem::path target = canonical(file, error);
  if (error) return FileError("write", file, error.value());
  const auto mode = static_cast<mode_t>(status(target, error).permissions());
  return error ? FileError("write", file, error.value())
               : WriteWithMode(target, text, mode, base::IfExists::kReplace);
}

}  // namespace belfry::access
