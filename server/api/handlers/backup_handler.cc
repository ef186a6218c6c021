#include "api/handlers/backup_handler.h"

#include <algorithm>
#include <utility>

#include "codec/errors.h"

namespace belfry::api {
namespace {

constexpr int64_t kChunkBytes = 1 << 20;
constexpr std::chrono::seconds kStallTimeout{60};

absl::Status BackupFailed(absl::string_view why) {
  return codec::Refusal(v1::ERROR_REASON_BACKUP_FAILED, "no backup was made: " + std::string(why));
}

}  // namespace

// Runs `work` on the disk's loop, then `then` on the shard's loop with its result. `then` is
// skipped if `work` fails or the backup has ended.
template <typename Work, typename Then>
void BackupHandler::RunOnDisk(Work work, Then then) {
  loops_.disk.Post([this, work, then, generation = generation_] {
    loops_.shard.Post([this, then, generation, result = work()]() mutable {
      if (generation != generation_) return;
      result.ok() ? then(*std::move(result)) : Close(BackupFailed(result.status().message()));
    });
  });
}

absl::Status BackupHandler::Begin(BackupStream& stream) {
  if (stream_ != nullptr) return BackupFailed("another is under way");
  stream_ = &stream;
  RunOnDisk([this] { return database_.BeginBackup(); },
            [this](int64_t size) {
              size_ = size;
              sent_ = 0;
              SendNext();
            });
  return absl::OkStatus();
}

void BackupHandler::OnWritten(const BackupStream& stream) {
  if (&stream != stream_) return;
  stall_deadline_ = base::RealTime::max();
  sent_ == size_ ? Close(absl::OkStatus()) : SendNext();
}

void BackupHandler::Remove(const BackupStream& stream) {
  if (&stream != stream_) return;
  stream_ = nullptr;
  stall_deadline_ = base::RealTime::max();
  ++generation_;
  loops_.disk.Post([this] { database_.EndBackup(); });
}

void BackupHandler::Close(const absl::Status& status) {
  if (stream_ == nullptr) return;
  BackupStream& stream = *stream_;
  Remove(stream);
  stream.Close(status);
}

void BackupHandler::Tick() {
  if (clocks_.monotonic() >= stall_deadline_)
    Close(BackupFailed("its reader took nothing for a minute"));
}

void BackupHandler::SendNext() {
  const auto bytes = static_cast<int>(std::min(kChunkBytes, size_ - sent_));
  RunOnDisk([this, bytes, offset = sent_] { return database_.ReadBackup(offset, bytes); },
            [this, bytes](std::string piece) {
              sent_ += bytes;
              stall_deadline_ = clocks_.monotonic() + kStallTimeout;
              v1::BackupResponse message;
              message.set_size_bytes(size_);
              message.set_piece(std::move(piece));
              stream_->Write(message, /*has_more=*/true);
            });
}

}  // namespace belfry::api
