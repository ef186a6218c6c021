#include "content/model/diagnostic.h"

#include <absl/strings/str_cat.h>

#include "base/utf8.h"

namespace belfry::content {

std::string Diagnostic::ToString() const {
  std::string text = base::Printable(file);
  if (line > 0) absl::StrAppend(&text, ":", line);
  if (line > 0 && column > 0) absl::StrAppend(&text, ":", column);
  absl::StrAppend(&text, text.empty() ? "" : ": ",
                  severity == Severity::kError ? "error: " : "warning: ", message);
  if (!code.empty()) absl::StrAppend(&text, " [", code, "]");
  return text;
}

}  // namespace belfry::content
