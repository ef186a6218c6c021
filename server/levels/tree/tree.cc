#include "levels/tree/tree.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/utf8.h"
#include "levels/tile_limits.h"
#include "levels/tree/parse.h"

namespace belfry::levels {
namespace {

constexpr size_t kCheckpointBytes = 256;

}  // namespace

Tree::Tree(std::filesystem::path path, std::string text)
    : path_(std::move(path)), text_(std::move(text)) {
  if (text_.starts_with(base::kByteOrderMark)) text_.erase(0, base::kByteOrderMark.size());
  LineAndColumn place;
  for (size_t offset = 0; offset <= text_.size(); offset += kCheckpointBytes) {
    checkpoints_.push_back(place);
    place.Advance(std::string_view(text_).substr(offset, kCheckpointBytes));
  }

  const std::string_view start(std::ranges::find_if_not(text_, absl::ascii_isspace), text_.end());
  if (start.empty()) RefuseAt(0, "this file is empty");
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    RefuseAt(0, "this file is UTF-16; save it as UTF-8");
  }
  if (start.starts_with("version https://git-lfs")) {
    RefuseAt(0, "this is a pointer of Git LFS; run `git lfs pull` to get the file itself");
  }
  is_xml_ = start.starts_with('<');
  if (is_xml_) {
    ParseXml(text_, *this);
  } else if (start.starts_with('{') || start.starts_with('/')) {
    ParseJson(text_, *this);
  } else {
    RefuseAt(0, "this is not a file of Tiled or LDtk: it is neither XML nor a JSON object");
  }
}

Node Tree::root() const { return {*this, 0}; }

void Tree::LineAndColumn::Advance(std::string_view text) {
  for (const char byte : text) {
    if (byte == '\r' || byte == '\n') {
      line += byte == '\n' && last == '\r' ? 0 : 1;
      column = 1;
    } else if (!base::IsContinuation(byte)) {
      ++column;
    }
    last = byte;
  }
}

Position Tree::PositionAt(size_t offset) const {
  offset = std::min(offset, text_.size());
  const size_t past = offset % kCheckpointBytes;
  LineAndColumn place = checkpoints_[offset / kCheckpointBytes];
  place.Advance(std::string_view(text_).substr(offset - past, past));
  return {path_.string(), place.line, place.column};
}

void Tree::Open(Kind kind, std::string_view key, std::string_view text, size_t offset) {
  if (entries_.size() == kMaxValues) RefuseAsTooLong();
  if (kind >= Kind::kList && open_.size() >= kMaxNesting) {
    RefuseAt(offset, absl::StrCat("this is nested more than ", kMaxNesting, " deep"));
  }
  const bool has_position = kind == Kind::kObject || open_.empty();
  Entry entry = {
      .key = Store(key),
      .text = kind == Kind::kList ? Range{static_cast<uint32_t>(packed_.size())} : Store(text),
      .offset = has_position ? static_cast<uint32_t>(offset) : entries_[open_.back()].offset,
      .kind = kind};
  open_.push_back(entries_.size());
  entries_.push_back(entry);
}

void Tree::Close() {
  entries_[open_.back()].end = entries_.size();
  open_.pop_back();
}

void Tree::Pack(uint32_t number) {
  packed_.push_back(number);
  ++entries_[open_.back()].text.size;
}

void Tree::RefuseAt(size_t offset, std::string message) const {
  throw Refusal({PositionAt(offset), std::move(message)});
}

void Tree::RefuseAsTooLong() const {
  RefuseAt(0, absl::StrCat("this file is over the limit of ", kMaxValues / 1'000'000,
                           " million elements and values"));
}

Tree::Range Tree::Store(std::string_view text) {
  const Range range = {static_cast<uint32_t>(strings_.size()), static_cast<uint32_t>(text.size())};
  strings_ += text;
  return range;
}

}  // namespace belfry::levels
