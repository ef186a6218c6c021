#include "base/atomic_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

namespace belfry::base {

std::error_code WriteAtomically(const std::filesystem::path& file, std::string_view text,
                                mode_t mode, IfExists if_exists) {
  std::string temporary = file.parent_path() / ".draft-XXXXXX";
  const int handle = mkstemp(temporary.data());
  if (handle < 0) return {errno, std::generic_category()};
  fchmod(handle, mode);  // Some file systems have no modes.
  errno = ENOSPC;        // A short write sets none.
  const auto publish = if_exists == IfExists::kReplace ? rename : link;
  const bool written = std::cmp_equal(write(handle, text.data(), text.size()), text.size()) &&
                       fsync(handle) == 0 && publish(temporary.c_str(), file.c_str()) == 0;
  const std::error_code error(written ? 0 : errno, std::generic_category());
  close(handle);
  unlink(temporary.c_str());
  return error;
}

}  // namespace belfry::base
