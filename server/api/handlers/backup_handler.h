#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "belfry/v1/operations.pb.h"
#include "engine/options.h"
#include "store/database.h"
#include "watch/stream_writer.h"

namespace belfry::api {

using BackupStream = watch::StreamWriter<v1::BackupResponse>;

// Streams an online backup of the database to one client at a time, in chunks between the disk's
// other work. It makes no copy, so it needs disk space only for the commits made meanwhile.
// Not thread-safe: the shard's loop owns it.
class BackupHandler {
 public:
  BackupHandler(store::Database& database, const engine::RealClocks& clocks, engine::Loops loops)
      : database_(database), clocks_(clocks), loops_(loops) {}

  // If it succeeds, `stream` must last until it is closed or removed.
  absl::Status Begin(BackupStream& stream);
  void OnWritten(const BackupStream& stream);
  void Remove(const BackupStream& stream);
  void Close(const absl::Status& status);

  // Times out a client that has stopped reading.
  void Tick();

 private:
  template <typename Work, typename Then>
  void RunOnDisk(Work work, Then then);
  void SendNext();

  store::Database& database_;
  const engine::RealClocks& clocks_;
  engine::Loops loops_;

  BackupStream* stream_ = nullptr;
  uint64_t generation_ = 0;  // Backups ended. Detects a late result from the disk.
  int64_t size_ = 0;
  int64_t sent_ = 0;
  base::RealTime stall_deadline_ = base::RealTime::max();
};

}  // namespace belfry::api
