#include "content/report.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <tuple>

#include "base/utf8.h"

namespace belfry::content {
namespace {

constexpr size_t kCheckpointBytes = 256;

std::vector<Diagnostic> SortedByPosition(std::vector<Diagnostic> diagnostics) {
  std::ranges::sort(diagnostics, std::less<>(), [](const Diagnostic& one) {
    return std::tie(one.file, one.line, one.column, one.message);
  });
  return diagnostics;
}

}  // namespace

void Report::Add(Location where, std::string message) {
  errors_.push_back(DiagnosticAt(where, std::move(message)));
  error_locations_.insert(where);
}

void Report::Warn(Location where, std::string message, const char* code) {
  Diagnostic& warning = warnings_.emplace_back(DiagnosticAt(where, std::move(message)));
  warning.severity = Severity::kWarning;
  warning.code = code;
}

void Report::WarnOnceInFile(Location where, const char* code, const std::string& message) {
  if (warned_once_.emplace(where.file, message).second) Warn(where, message, code);
}

Location Report::Pin(const levels::Position& position, std::string text, std::string context) {
  pinned_files_.push_back({position.file, std::move(text)});
  pinned_[&pinned_files_.back()] = {{position.line, position.column}, std::move(context)};
  return {&pinned_files_.back(), 0};
}

std::string Report::Describe(Location where) {
  const Position position = Find(where);
  return absl::StrCat(base::Printable(where.file->name), ":", position.line, ":", position.column);
}

Source Report::SourceOf(Location where) {
  if (where.file == nullptr) return {};
  const auto [file, is_new] = file_numbers_.try_emplace(where.file->name, files_.size());
  if (is_new) files_.push_back(base::Printable(where.file->name));
  const auto [line, column] = Find(where);
  return {file->second, line, column};
}

bool Report::HasErrorsIn(Location start, size_t bytes) const {
  return error_locations_.lower_bound(start) !=
         error_locations_.lower_bound({start.file, start.offset + bytes});
}

LoadResult Report::ToResult() && {
  return {.errors = SortedByPosition(std::move(errors_)),
          .warnings = SortedByPosition(std::move(warnings_))};
}

void Report::Position::Advance(std::string_view text, size_t from, size_t to) {
  if (text.starts_with(base::kByteOrderMark)) from = std::max(from, base::kByteOrderMark.size());
  for (size_t i = from; i < to; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) {
      ++line;
      column = 1;
    } else if (!base::IsContinuation(text[i])) {
      ++column;
    }
  }
}

Diagnostic Report::DiagnosticAt(Location where, std::string message) {
  if (const auto pinned = pinned_.find(where.file); pinned != pinned_.end()) {
    message.insert(0, pinned->second.context);
  }
  const auto [line, column] = Find(where);
  return {where.file->name, line, column, std::move(message)};
}

Report::Position Report::Find(Location where) {
  if (const auto pinned = pinned_.find(where.file); pinned != pinned_.end()) {
    return pinned->second.position;
  }
  const std::string_view text = where.file->text;
  const size_t offset = std::min(where.offset, text.size());
  if (where.file != last_found_.file || offset - last_found_.offset > kCheckpointBytes) {
    last_found_ = {where.file, offset - offset % kCheckpointBytes};
    last_position_ = CheckpointAt(last_found_);
  }
  last_position_.Advance(text, std::exchange(last_found_.offset, offset), offset);
  return last_position_;
}

Report::Position Report::CheckpointAt(Location where) {
  const std::string_view text = where.file->text;
  const size_t checkpoint = where.offset / kCheckpointBytes;
  std::vector<Position>& known = checkpoints_[where.file];
  if (known.empty()) known.emplace_back();
  while (known.size() <= checkpoint) {
    Position next = known.back();
    next.Advance(text, (known.size() - 1) * kCheckpointBytes, known.size() * kCheckpointBytes);
    known.push_back(next);
  }
  return known[checkpoint];
}

}  // namespace belfry::content
