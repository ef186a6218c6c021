#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace belfry::base {

enum class IfExists : uint8_t { kFail, kReplace };

// Writes a hidden file beside `file`, syncs it and then gives it that name, so that a reader or a
// crash finds either all of `text` or what was there before.
std::error_code WriteAtomically(const std::filesystem::path& file, std::string_view text,
                                mode_t mode, IfExists if_exists);

}  // namespace belfry::base
