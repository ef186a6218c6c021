#include "cli/commands/commands.h"
#include "cli/format/output.h"
#include "cli/parse/values.h"

int main(int argc, char** argv) {
  using belfry::cli::Exit;
  try {
    return static_cast<int>(belfry::cli::RunCommandLine(argc, argv));
  } catch (const belfry::cli::UsageError& error) {
    return static_cast<int>(Fail(Exit::kBadInput, error.what()));
  } catch (const std::exception& error) {
    return static_cast<int>(Fail(Exit::kFailed, error.what()));
  }
}
