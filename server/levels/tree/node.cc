#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <cmath>

#include "base/spelling.h"
#include "levels/tile_limits.h"
#include "levels/tree/tree.h"

namespace belfry::levels {

std::string_view Node::text() const {
  return kind() == Tree::Kind::kList ? "" : View(entry().text);
}

std::span<const uint32_t> Node::packed() const {
  if (kind() != Tree::Kind::kList) RefuseAsNot("a list");
  if (entry().end != index_ + 1) {
    Node(*tree_, index_ + 1).Refuse(base::Quoted(key()), " must hold only whole numbers from 0");
  }
  return std::span(tree_->packed_).subspan(entry().text.start, entry().text.size);
}

std::vector<Node> Node::Children() const {
  std::vector<Node> children;
  for (uint32_t at = index_ + 1; at < entry().end; at = tree_->entries_[at].end) {
    children.emplace_back(*tree_, at);
  }
  return children;
}

std::optional<Node> Node::Find(std::string_view key) const {
  if (kind() != Tree::Kind::kObject) RefuseAsNot(is_xml() ? "an element" : "an object");
  for (uint32_t at = index_ + 1; at < entry().end; at = tree_->entries_[at].end) {
    const Node member(*tree_, at);
    if (member.key() == key && member.kind() != Tree::Kind::kNull) return member;
  }
  return std::nullopt;
}

Node Node::Get(std::string_view key) const {
  const std::optional<Node> member = Find(key);
  if (!member) Refuse(base::Quoted(key), " is missing here");
  return *member;
}

std::vector<Node> Node::List(std::string_view key, std::string_view tag) const {
  if (is_xml()) {
    std::vector<Node> elements = Children();
    std::erase_if(elements, [&](const Node& element) { return element.key() != tag; });
    return elements;
  }
  const std::optional<Node> list = Find(key);
  if (!list) return {};
  if (list->kind() != Tree::Kind::kList) list->RefuseAsNot("a list");
  return list->Children();
}

double Node::AsNumber() const {
  double number = 0;
  if (!absl::SimpleAtod(ForAbsl(text()), &number) || std::isnan(number)) RefuseAsNot("a number");
  if (std::abs(number) > kMaxPixels) {
    RefuseAsNot(absl::StrCat("a number from ", -kMaxPixels, " to ", kMaxPixels));
  }
  return number;
}

int64_t Node::AsInteger(int64_t least, int64_t most) const {
  double number = 0;  // Some exporters write 16.0.
  if (!absl::SimpleAtod(ForAbsl(text()), &number) || number != std::floor(number) ||
      number < static_cast<double>(least) || number > static_cast<double>(most)) {
    RefuseAsNot(absl::StrCat("a whole number from ", least, " to ", most));
  }
  return static_cast<int64_t>(number);
}

std::string Node::Text(std::string_view key) const {
  const std::optional<Node> member = Find(key);
  if (!member) return "";
  if (member->kind() >= Tree::Kind::kList) member->RefuseAsNot("text");
  return std::string(member->text());
}

double Node::Number(std::string_view key, double absent) const {
  const std::optional<Node> member = Find(key);
  return member ? member->AsNumber() : absent;
}

bool Node::Flag(std::string_view key, bool absent) const {
  const std::optional<Node> member = Find(key);
  bool flag = absent;
  if (member && !absl::SimpleAtob(ForAbsl(member->text()), &flag)) {
    member->RefuseAsNot(is_xml() ? "0 or 1" : "true or false");
  }
  return flag;
}

int32_t Node::Integer(std::string_view key, int32_t least, int32_t most,
                      std::optional<int32_t> absent) const {
  if (absent && !Find(key)) return *absent;
  return static_cast<int32_t>(Get(key).AsInteger(least, most));
}

void Node::RefuseAsNot(std::string_view wanted) const {
  Refuse(key().empty() ? "an item of a list" : base::Quoted(key()), " must be ", ForAbsl(wanted),
         kind() >= Tree::Kind::kList ? "" : ", not " + base::Quoted(text()));
}

}  // namespace belfry::levels
