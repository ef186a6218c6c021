#include "app/serve.h"

#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/format/output.h"

namespace belfry::cli {

Exit Serve(const app::ServeFlags& flags) {
  const auto [status, content_errors] = app::Serve(flags);
  if (status.ok() && content_errors.empty()) return Exit::kOk;
  if (flags.log_format != "json") return status.ok() ? Fail(content_errors) : Fail(status);

  // A program that reads the log as JSON must meet nothing else there.
  for (const content::Diagnostic& error : content_errors) spdlog::error("{}", error.ToString());
  if (!status.ok()) spdlog::error("{}", std::string(status.message()));
  return status.ok() || absl::IsInvalidArgument(status) ? Exit::kBadInput : Exit::kFailed;
}

}  // namespace belfry::cli
