#include "ops/log.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>
#include <google/protobuf/stubs/logging.h>
#include <json/writer.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <vector>

#include "base/utf8.h"

namespace belfry::ops {
namespace {

using spdlog::details::log_msg;

constexpr char kAudit[] = "audit";
constexpr std::chrono::seconds kLibraryPause{10};

std::string TextOf(spdlog::string_view_t view) { return {view.data(), view.size()}; }

std::string Quoted(const std::string& text) {
  Json::StreamWriterBuilder writer;
  return Json::writeString(writer, text);
}

// Its further lines are indented.
std::string AsText(const log_msg& entry) {
  std::vector<std::string> lines = absl::StrSplit(TextOf(entry.payload), '\n');
  for (std::string& line : lines) line = base::Printable(line);
  return (entry.logger_name == kAudit ? "audit " : "") + absl::StrJoin(lines, "\n    ");
}

std::string AsJson(const log_msg& entry) {
  const std::string payload = TextOf(entry.payload);
  return absl::StrCat(
      R"({"time":")",
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(entry.time), absl::UTCTimeZone()),
      R"(","level":")", TextOf(spdlog::level::to_string_view(entry.level)), R"(","message":)",
      entry.logger_name == kAudit ? R"("audit","audit":)" + payload : Quoted(payload), "}");
}

// What stands for %* in a pattern.
template <std::string (*Write)(const log_msg&)>
class Body : public spdlog::custom_flag_formatter {
 public:
  void format(const log_msg& entry, const std::tm& /*time*/, spdlog::memory_buf_t& line) override {
    line.append(Write(entry));
  }
  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<Body>(); }
};

std::unique_ptr<spdlog::formatter> FormatterFor(LogFormat format) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  if (format == LogFormat::kJson) {
    formatter->add_flag<Body<AsJson>>('*').set_pattern("%*");
  } else {
    formatter->add_flag<Body<AsText>>('*').set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %*");
  }
  return formatter;
}

void OnProtobufLog(google::protobuf::LogLevel level, const char* /*file*/, int /*line*/,
                   const std::string& message) {
  LogForLibrary("protobuf", message, level == google::protobuf::LOGLEVEL_FATAL);
}

}  // namespace

void StartLog(LogFormat format, const std::string& level) {
  const auto sink = std::make_shared<spdlog::sinks::stderr_color_sink_mt>();
  sink->set_formatter(FormatterFor(format));
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("belfry", sink));
  spdlog::default_logger()->set_level(spdlog::level::from_str(level));
  spdlog::register_logger(std::make_shared<spdlog::logger>(kAudit, sink));
  google::protobuf::SetLogHandler(OnProtobufLog);
}

void LogForLibrary(const char* library, const std::string& message, bool is_fatal) {
  static std::atomic<std::chrono::steady_clock::time_point> quiet_until;
  const auto now = std::chrono::steady_clock::now();
  if (!is_fatal && now < quiet_until.load()) return;
  quiet_until = now + kLibraryPause;
  spdlog::log(is_fatal ? spdlog::level::err : spdlog::level::warn, "{}: {}", library, message);
}

void Audit(const AuditEntry& entry) {
  const std::shared_ptr<spdlog::logger> logger = spdlog::get(kAudit);
  if (logger == nullptr) return;
  logger->info(R"({{"action":{},"role":{},"subject":{},"peer":{},"outcome":{},"request":{}}})",
               Quoted(entry.action), Quoted(entry.role), Quoted(entry.subject), Quoted(entry.peer),
               Quoted(entry.outcome), entry.request_json);
}

}  // namespace belfry::ops
