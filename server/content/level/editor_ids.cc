#include "content/level/editor_ids.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <utf8proc.h>

#include <algorithm>
#include <vector>

namespace belfry::content {
namespace {

constexpr size_t kLongestId = 96;

// The code points of `text` in lower case and without accents. None if it is not UTF-8.
std::vector<utf8proc_int32_t> FoldedCodes(std::string_view text) {
  const auto decompose = [&](std::vector<utf8proc_int32_t>& codes) {
    constexpr int kOptions =
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    return utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                              std::ssize(text), codes.data(), std::ssize(codes),
                              static_cast<utf8proc_option_t>(kOptions));
  };
  std::vector<utf8proc_int32_t> codes;
  codes.resize(std::max<utf8proc_ssize_t>(0, decompose(codes)));
  decompose(codes);
  // Only the accents of European scripts: in others, marks tell words apart.
  std::erase_if(codes, [](utf8proc_int32_t code) { return code >= 0x300 && code <= 0x36F; });
  return codes;
}

// What a code point becomes in an id. Empty for a separator.
std::string SpellInId(utf8proc_int32_t code) {
  if (code < 0x80) {
    const auto c = static_cast<char>(code);
    return absl::ascii_isalnum(c) || c == '_' || c == ':' || c == '-' ? std::string(1, c) : "";
  }
  // The categories of letters, marks and numbers come first.
  return utf8proc_category(code) <= UTF8PROC_CATEGORY_NO ? absl::StrFormat("u%x", code) : "";
}

}  // namespace

std::string IdFrom(std::string_view name, std::string_view kind) {
  std::string id;
  bool after_separator = false;
  for (const utf8proc_int32_t code : FoldedCodes(name)) {
    const std::string spelt = SpellInId(code);
    const bool has_hyphen = id.ends_with('-') || spelt == "-";
    if (!spelt.empty() && after_separator && !id.empty() && !has_hyphen) id += '-';
    id += spelt;
    after_separator = spelt.empty();
  }
  if (id.empty()) return std::string(kind);
  if (!absl::ascii_isalpha(id.front())) id = absl::StrCat(std::string(kind), "-", id);
  return id.substr(0, kLongestId);
}

}  // namespace belfry::content
