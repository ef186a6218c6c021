#include "faults/vfs.h"

#include <algorithm>
#include <memory>
#include <new>

namespace belfry::faults {
namespace {

struct OpenFile : sqlite3_file {
  Disk* disk;
  Disk::Handle handle;
};

OpenFile& Own(sqlite3_file* file) { return *static_cast<OpenFile*>(file); }
Disk& DiskOf(sqlite3_vfs* vfs) { return *static_cast<Disk*>(vfs->pAppData); }

constexpr sqlite3_io_methods kMethods = {
    .iVersion = 1,
    .xClose =
        [](sqlite3_file* file) {
          Own(file).handle.reset();
          return SQLITE_OK;
        },
    .xRead =
        [](sqlite3_file* file, void* into, int count, sqlite3_int64 offset) {
          const std::span bytes(static_cast<char*>(into), count);
          return Own(file).disk->Read(*Own(file).handle, bytes, offset);
        },
    .xWrite =
        [](sqlite3_file* file, const void* from, int count, sqlite3_int64 offset) {
          const std::string_view bytes(static_cast<const char*>(from), count);
          return Own(file).disk->Write(*Own(file).handle, bytes, offset);
        },
    .xTruncate =
        [](sqlite3_file* file, sqlite3_int64 size) {
          return Own(file).disk->Truncate(*Own(file).handle, size);
        },
    .xSync = [](sqlite3_file* file, int) { return Own(file).disk->Sync(*Own(file).handle); },
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* size) {
          *size = Disk::SizeOf(*Own(file).handle);
          return SQLITE_OK;
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock =
        [](sqlite3_file*, int* reserved) {
          *reserved = 0;
          return SQLITE_OK;
        },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    // As SQLite's own VFS answers on Linux.
    .xSectorSize = [](sqlite3_file*) { return 4096; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_POWERSAFE_OVERWRITE; },
};

int Open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* granted) {
  OpenFile& own = *new (file) OpenFile{{nullptr}, &DiskOf(vfs), nullptr};
  const int result = own.disk->Open(name != nullptr ? name : "", own.handle);
  if (result == SQLITE_OK) own.pMethods = &kMethods;
  if (granted != nullptr) *granted = flags;
  return result;
}

}  // namespace

Vfs::Vfs(Disk& disk) {
  vfs_.zName = "faults";
  vfs_.pAppData = &disk;
  vfs_.szOsFile = sizeof(OpenFile);
  vfs_.xOpen = Open;
  vfs_.xDelete = [](sqlite3_vfs* vfs, const char* name, int sync_folder) {
    return DiskOf(vfs).Delete(name, sync_folder != 0);
  };
  vfs_.xAccess = [](sqlite3_vfs* vfs, const char* name, int, int* exists) {
    *exists = DiskOf(vfs).Has(name) ? 1 : 0;
    return SQLITE_OK;
  };
  // The log's salts come from this, so a seed gives the same bytes each time.
  vfs_.xRandomness = [](sqlite3_vfs*, int count, char* into) {
    std::fill_n(into, count, 0);
    return count;
  };
  sqlite3_vfs_register(&vfs_, /*makeDflt=*/1);
  sqlite3_randomness(0, nullptr);
}

Vfs::~Vfs() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(usual_, /*makeDflt=*/1);
}

}  // namespace belfry::faults
