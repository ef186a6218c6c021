#include "store/restore.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "store/database.h"

namespace belfry::store {
namespace {

namespace fs = std::filesystem;

// The files that SQLite keeps beside a database are part of it.
constexpr const char* kSuffixes[] = {"-wal", "-journal", ""};

fs::path With(const fs::path& file, const std::string& suffix) { return file.string() + suffix; }

absl::Status Failure(const char* verb, const fs::path& file, std::error_code error) {
  return absl::UnavailableError(
      absl::StrCat("cannot ", verb, " ", file.string(), ": ", error.message()));
}

absl::Status Sync(const fs::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = file >= 0 && fsync(file) == 0 ? 0 : errno;
  if (file >= 0) close(file);
  return error == 0 ? absl::OkStatus() : Failure("write", path, {error, std::generic_category()});
}

// Tests SQLite's POSIX lock directly. Opening the file with SQLite would run recovery and change
// it.
bool IsLocked(const fs::path& database) {
  const int file = open(database.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  const bool is_locked = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(file);
  return is_locked;
}

bool HasAnyPart(const fs::path& database) {
  std::error_code unknown;
  return std::ranges::any_of(
      kSuffixes, [&](const char* suffix) { return exists(With(database, suffix), unknown); });
}

absl::StatusOr<fs::path> MoveAside(const fs::path& database) {
  if (!HasAnyPart(database)) return fs::path();
  fs::path kept = With(database, ".old");
  for (int number = 2; HasAnyPart(kept); ++number)
    kept = With(database, absl::StrCat(".old", number));
  for (const char* suffix : kSuffixes) {
    std::error_code error;
    if (exists(With(database, suffix), error))
      rename(With(database, suffix), With(kept, suffix), error);
    if (error) return Failure("move", With(database, suffix), error);
  }
  return kept;
}

// So that a restore by root leaves a file that the shard's user can open.
void CopyOwnerAndMode(const fs::path& model, const fs::path& file) {
  struct stat old{};
  if (stat(model.c_str(), &old) == 0 && chown(file.c_str(), old.st_uid, old.st_gid) == 0)
    chmod(file.c_str(), old.st_mode & ACCESSPERMS);
}

absl::StatusOr<fs::path> RestoreAt(const fs::path& backup, const fs::path& database) {
  if (IsLocked(database)) {
    return absl::UnavailableError("database " + database.string() +
                                  " is in use; stop its shard first");
  }
  std::error_code error;
  if (file_size(With(backup, "-wal"), error) > 0 && !error) {
    return absl::FailedPreconditionError(backup.string() +
                                         " is no backup: part of it is in its -wal file");
  }
  const fs::path copy = With(database, ".part");
  if (equivalent(backup, copy, error)) {
    return absl::FailedPreconditionError("give " + backup.string() + " another name first");
  }
  const absl::Cleanup tidy = [&] {
    for (const char* suffix : kSuffixes) remove(With(copy, suffix), error);
  };
  copy_file(backup, copy, fs::copy_options::overwrite_existing, error);
  if (!error) permissions(copy, fs::perms::owner_write, fs::perm_options::add, error);
  if (error) return Failure(("copy " + backup.string() + " to").c_str(), copy, error);
  if (const absl::Status verified = Database::Verify(copy); !verified.ok()) {
    return absl::Status(
        verified.code(),
        absl::StrReplaceAll(verified.message(),
                            {{copy.string(), backup.string()},
                             {"restore a backup, or move it away to start anew", "try another"}}));
  }
  CopyOwnerAndMode(database, copy);

  absl::StatusOr<fs::path> kept = MoveAside(database);
  if (!kept.ok()) return kept;
  if (absl::Status published = Publish(copy, database); !published.ok()) return published;
  return kept;
}

}  // namespace

absl::StatusOr<fs::path> Restore(const fs::path& backup, const fs::path& database) {
  std::error_code error;
  if (exists(database, error) && !is_regular_file(database, error))
    return absl::InvalidArgumentError(database.string() +
                                      " is not a file; name the database itself");
  // Restore to a symlink's target, which may be on another volume, and keep the link.
  const fs::path linked = is_symlink(database, error) ? canonical(database, error) : fs::path();
  return RestoreAt(backup, linked.empty() ? database : linked);
}

absl::Status Publish(const fs::path& from, const fs::path& to) {
  if (absl::Status synced = Sync(from); !synced.ok()) return synced;
  std::error_code error;
  rename(from, to, error);
  if (error) return Failure("write", to, error);
  return Sync(absolute(to).parent_path());
}

}  // namespace belfry::store
