#pragma once

#include <absl/status/statusor.h>

#include <filesystem>

namespace belfry::store {

// Replaces `database`, which no shard may have open, with a copy of `backup`, if the copy passes an
// integrity check. The old file and its WAL are kept under the returned name, which is empty if
// there were none.
absl::StatusOr<std::filesystem::path> Restore(const std::filesystem::path& backup,
                                              const std::filesystem::path& database);

// A durable atomic rename: fsyncs the file, renames it and fsyncs the folder.
absl::Status Publish(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace belfry::store
