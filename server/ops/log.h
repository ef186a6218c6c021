#pragma once

#include <cstdint>
#include <string>

// The log, on standard error. Messages are escaped against log injection: none can pass for
// another line or control a terminal.
namespace belfry::ops {

enum class LogFormat : uint8_t { kText, kJson };

// From now on spdlog's default logger and protobuf write to it. `level` is one of spdlog's.
void StartLog(LogFormat format, const std::string& level);

// For the errors of gRPC and protobuf, which any client can cause by a failed handshake or a bad
// request. So all but a fatal one are rate-limited to a line every few seconds.
void LogForLibrary(const char* library, const std::string& message, bool is_fatal);

// A line of the audit log: who has done what.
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
