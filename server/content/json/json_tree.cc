#include "content/json/json_tree.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "base/spelling.h"

namespace belfry::content {
namespace {

namespace json = boost::json;

constexpr char kTooLarge[] = "this number is too large";

// Takes the events of Boost.JSON's parser, which dictates the names. That gives no positions, so
// this keeps its own, just after the last token.
class TreeBuilder {
 public:
  using Type = JsonNode::Type;
  using ItemVisitor = std::optional<absl::FunctionRef<void(const JsonNode&)>>;

  static constexpr size_t max_object_size = std::numeric_limits<size_t>::max();
  static constexpr size_t max_array_size = max_object_size;
  static constexpr size_t max_key_size = max_object_size;
  static constexpr size_t max_string_size = max_object_size;

  TreeBuilder(std::string_view text, size_t start, JsonTree& tree, ItemVisitor visit_item)
      : text_(text), position_(start), tree_(tree), visit_item_(visit_item) {}

  bool on_document_begin(json::error_code& /*error*/) { return true; }
  bool on_document_end(json::error_code& /*error*/) { return true; }
  bool on_comment_part(json::string_view /*text*/, json::error_code& /*error*/) { return true; }
  bool on_comment(json::string_view /*text*/, json::error_code& /*error*/) { return true; }
  bool on_number_part(json::string_view /*part*/, json::error_code& /*error*/) { return true; }

  bool on_object_begin(json::error_code& /*error*/) { return Open(Type::kObject); }
  bool on_array_begin(json::error_code& /*error*/) { return Open(Type::kList); }
  bool on_array_end(size_t /*size*/, json::error_code& /*error*/) { return Close(); }
  bool on_object_end(size_t /*size*/, json::error_code& error) {
    const JsonNode* second = FindDuplicateField();
    if (second == nullptr) return Close();
    return Refuse(error, second->name_offset,
                  "duplicate field " + base::Quoted(second->name) +
                      ": this object has one already; keep one");
  }

  bool on_key_part(json::string_view part, size_t size, json::error_code& error) {
    return on_string_part(part, size, error);
  }
  bool on_string_part(json::string_view part, size_t /*size*/, json::error_code& /*error*/) {
    parts_.append(part.data(), part.size());
    return true;
  }
  bool on_key(json::string_view last_part, size_t /*size*/, json::error_code& /*error*/) {
    name_offset_ = SkipToToken();
    name_ = TakeText(last_part);
    return true;
  }
  bool on_string(json::string_view last_part, size_t /*size*/, json::error_code& /*error*/) {
    JsonNode& node = Add(Type::kText);
    node.text = TakeText(last_part);
    return Finish(tree_.nodes.size() - 1);
  }

  bool on_int64(int64_t /*number*/, json::string_view word, json::error_code& /*error*/) {
    return AddWord(Type::kNumber, word.size());
  }
  bool on_uint64(uint64_t /*number*/, json::string_view word, json::error_code& /*error*/) {
    return AddWord(Type::kNumber, word.size());
  }
  bool on_double(double number, json::string_view word, json::error_code& error) {
    if (std::isinf(number)) return Refuse(error, SkipToToken(), kTooLarge);
    return AddWord(Type::kNumber, word.size());
  }
  bool on_bool(bool value, json::error_code& /*error*/) {
    return AddWord(Type::kBool, std::string_view(value ? "true" : "false").size());
  }
  bool on_null(json::error_code& /*error*/) {
    return AddWord(Type::kNull, std::string_view("null").size());
  }

  // What should have come next.
  SyntaxError Explain(const json::error_code& error) {
    if (refusal_) return *refusal_;
    if (error == json::error::exponent_overflow) return {SkipToToken(), kTooLarge};
    const char* expected = SkipToFault();
    if (position_ >= text_.size()) {
      return {text_.find_last_not_of(' ') + 1,
              "the file ends before a list or an object is closed"};
    }
    if (expected == kExpectedName && FollowsDecimalComma()) {
      return {position_ - 1, "a number takes a decimal point, as in 1.5, and no other separator"};
    }
    return {position_, expected};
  }

 private:
  static constexpr const char* kExpectedName = R"(expected a field name in double quotes, or "}")";

  // Every separator is at or below the comma, but for the colon.
  uint32_t SkipToToken() {
    while (text_[position_] <= ' ' || text_[position_] == ',' || text_[position_] == ':') {
      ++position_;
    }
    return position_;
  }

  JsonNode& Add(Type type) {
    if (!open_.empty()) ++tree_.nodes[open_.back()].size;
    JsonNode& node = tree_.nodes.emplace_back();
    node.type = type;
    node.range.begin = SkipToToken();
    node.name = name_;
    node.name_offset = std::exchange(name_offset_, 0);
    return node;
  }

  bool AddWord(Type type, size_t length) {
    JsonNode& node = Add(type);
    node.text = text_.substr(position_, length);
    position_ += length;
    return Finish(tree_.nodes.size() - 1);
  }

  bool Open(Type type) {
    Add(type);
    open_.push_back(tree_.nodes.size() - 1);
    ++position_;
    return true;
  }

  bool Close() {
    position_ = SkipToToken() + 1;
    const size_t index = open_.back();
    open_.pop_back();
    return Finish(index);
  }

  bool Finish(size_t index) {
    JsonNode& node = tree_.nodes[index];
    node.range.end = position_;
    node.descendants = tree_.nodes.size() - index - 1;
    const bool is_in_list = tree_.root().type == Type::kList;
    if (!visit_item_ || index != (is_in_list ? 1 : 0)) return true;
    (*visit_item_)(node);
    tree_.nodes.resize(1);
    tree_.unescaped.clear();
    return true;
  }

  // From its opening quote.
  std::string_view TakeText(json::string_view last_part) {
    const size_t begin = position_ + 1;
    if (parts_.empty() && last_part.data() == text_.data() + begin) {
      position_ = begin + last_part.size() + 1;
      return text_.substr(begin, last_part.size());
    }
    for (position_ = begin; text_[position_] != '"'; ++position_) {
      if (text_[position_] == '\\') ++position_;
    }
    ++position_;
    parts_.append(last_part.data(), last_part.size());
    return tree_.unescaped.emplace_front(std::exchange(parts_, {}));
  }

  const JsonNode* FindDuplicateField() {
    JsonNode& object = tree_.nodes[open_.back()];
    object.descendants = tree_.nodes.size() - open_.back() - 1;
    absl::InlinedVector<const JsonNode*, 16> fields;
    object.ForEachChild([&](const JsonNode& field) { fields.push_back(&field); });
    std::ranges::sort(fields, {}, [](const JsonNode* field) {
      return std::tuple(field->name.size(), field->name, field);
    });
    const auto first = std::ranges::adjacent_find(fields, {}, &JsonNode::name);
    return first == fields.end() ? nullptr : first[1];
  }

  bool Refuse(json::error_code& error, size_t offset, std::string message) {
    refusal_ = {offset, std::move(message)};
    error = json::error::syntax;
    return false;
  }

  bool SkipMark(char mark) {
    const auto skip_spaces = [&] { position_ = text_.find_first_not_of(' ', position_); };
    skip_spaces();
    if (position_ >= text_.size() || text_[position_] != mark) return false;
    ++position_;
    skip_spaces();
    return true;
  }

  const char* SkipToFault() {
    constexpr const char* kExpectedValue = "expected a value";
    if (name_offset_ != 0) return SkipMark(':') ? kExpectedValue : R"(expected ":" before this)";
    position_ = text_.find_first_not_of(' ', position_);
    if (tree_.nodes.empty()) return kExpectedValue;
    if (open_.empty()) return "expected the end of the file; several documents go in one [list]";
    const JsonNode& parent = tree_.nodes[open_.back()];
    const bool is_list = parent.type == Type::kList;
    if (parent.size == 0 || SkipMark(',')) return is_list ? kExpectedValue : kExpectedName;
    return is_list ? R"(expected "," or "]" before this)" : R"(expected "," or "}" before this)";
  }

  bool FollowsDecimalComma() const {
    return position_ >= 2 && absl::ascii_isdigit(text_[position_ - 2]) &&
           text_[position_ - 1] == ',' && absl::ascii_isdigit(text_[position_]);
  }

  std::string_view text_;
  size_t position_;
  JsonTree& tree_;
  ItemVisitor visit_item_;
  absl::InlinedVector<size_t, 8> open_;  // Indices of nodes.
  std::string parts_;                    // Of a text with escapes.
  std::string_view name_;
  uint32_t name_offset_ = 0;  // Not 0 between a name and its value.
  std::optional<SyntaxError> refusal_;
};

std::optional<SyntaxError> Build(std::string_view text, TextRange range, JsonTree& tree,
                                 TreeBuilder::ItemVisitor visit_item) {
  tree.nodes.clear();
  tree.unescaped.clear();
  json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  options.allow_trailing_commas = true;
  json::basic_parser<TreeBuilder> parser(options, text, range.begin, tree, visit_item);
  json::error_code error;
  const size_t size = range.end - range.begin;
  const size_t parsed = parser.write_some(false, text.data() + range.begin, size, error);
  if (!error && parsed == size) return std::nullopt;
  return parser.handler().Explain(error);
}

}  // namespace

std::optional<SyntaxError> ParseTree(std::string_view text, TextRange range, JsonTree& tree) {
  return Build(text, range, tree, std::nullopt);
}

std::optional<SyntaxError> ParseItems(std::string_view text,
                                      absl::FunctionRef<void(const JsonNode&)> visit) {
  JsonTree tree;
  return Build(text, {0, static_cast<uint32_t>(text.size())}, tree, visit);
}

}  // namespace belfry::content
