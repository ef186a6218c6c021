#pragma once

#include <cstdint>
#include <string>

// The log, on standard error. Whatever a message holds, it cannot pass for another line or steer a
// terminal.
namespace belfry::ops {

enum class LogFormat : uint8_t { kText, kJson };

// From now on spdlog's default logger, gRPC and protobuf write to it. `level` is one of spdlog's.
void StartLog(LogFormat format, const std::string& level);

// Who has done what.
struct AuditEntry {
  std::string action;
  std::string role;
  std::string subject;
  std::string peer;
  std::string outcome;       // "OK", or an error's reason.
  std::string request_json;  // An object.
};

// It is written at any level, once the log has been started.
void Audit(const AuditEntry& entry);

}  // namespace belfry::ops
