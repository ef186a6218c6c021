#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <pugixml.hpp>
#include <string>

#include "base/utf8.h"
#include "levels/tile_limits.h"
#include "levels/tree/parse.h"

namespace belfry::levels {
namespace {

// pugixml passes on any bytes, and names end up in protos, which take only UTF-8.
std::string_view CheckedUtf8(std::string_view text, size_t offset, const Tree& tree) {
  for (size_t at = 0; at < text.size();) {
    const size_t size =
        absl::ascii_isascii(text[at]) ? 1 : base::FirstCharacter(text.substr(at)).size();
    if (size == 0) tree.RefuseAt(offset, "this element is not UTF-8; save the file as UTF-8");
    at += size;
  }
  return text;
}

void AddElement(const pugi::xml_node& element, Tree& tree) {
  const size_t offset = element.offset_debug() - 1;  // pugixml gives that of the name.
  std::string text;                                  // Comments can cut it into pieces.
  for (const pugi::xml_node& child : element.children()) text += child.value();
  tree.Open(Tree::Kind::kObject, element.name(), CheckedUtf8(text, offset, tree), offset);
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    tree.Open(Tree::Kind::kText, attribute.name(), CheckedUtf8(attribute.value(), offset, tree),
              offset);
    tree.Close();
  }
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() == pugi::node_element) AddElement(child, tree);
  }
  tree.Close();
}

std::string ExplainXmlError(const pugi::xml_parse_result& result, std::string_view text) {
  const std::string_view rest = text.substr(std::min<size_t>(result.offset, text.size()));
  if (rest.size() <= 1 || rest.find('>') == std::string_view::npos) {
    return "the file ends before its XML is complete; it may have been cut short";
  }
  std::string reason = result.description();
  reason[0] = absl::ascii_tolower(reason[0]);
  return "this is not valid XML: " + reason;
}

}  // namespace

void ParseXml(std::string_view text, Tree& tree) {
  // pugixml has no limit of its own, and takes 64 bytes for a node.
  if (std::ranges::count(text, '<') + std::ranges::count(text, '=') > kMaxValues) {
    tree.RefuseAsTooLong();
  }
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) tree.RefuseAt(result.offset, ExplainXmlError(result, text));
  AddElement(document.document_element(), tree);
}

}  // namespace belfry::levels
