#pragma once

#include <sqlite3.h>

#include "faults/disk.h"

namespace belfry::faults {

// While this lasts, every database that the process opens is on `disk`. It has no locks and no
// shared memory, so open each file once, in SQLite's exclusive mode.
class Vfs {
 public:
  explicit Vfs(Disk& disk);
  Vfs(const Vfs&) = delete;
  Vfs& operator=(const Vfs&) = delete;
  ~Vfs();

 private:
  sqlite3_vfs* usual_ = sqlite3_vfs_find(nullptr);
  sqlite3_vfs vfs_ = *usual_;
};

}  // namespace belfry::faults
