#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#include <limits>
#include <string>

#include "levels/tile_limits.h"
#include "levels/tree/parse.h"

namespace belfry::levels {
namespace {

namespace json = boost::json;

// Takes the events of Boost.JSON's parser, which dictates the names.
class JsonHandler {
 public:
  static constexpr size_t max_object_size = std::numeric_limits<size_t>::max();
  static constexpr size_t max_array_size = max_object_size;
  static constexpr size_t max_key_size = max_object_size;
  static constexpr size_t max_string_size = max_object_size;

  explicit JsonHandler(Tree& tree) : tree_(tree) {}

  // Where the next object starts.
  void set_offset(size_t offset) { offset_ = offset; }

  bool on_document_begin(json::error_code& /*error*/) { return true; }
  bool on_document_end(json::error_code& /*error*/) { return true; }
  bool on_comment_part(json::string_view /*text*/, json::error_code& /*error*/) { return true; }
  bool on_comment(json::string_view /*text*/, json::error_code& /*error*/) { return true; }

  bool on_object_begin(json::error_code& /*error*/) { return Open(Tree::Kind::kObject); }
  bool on_object_end(size_t /*size*/, json::error_code& /*error*/) { return Close(); }
  bool on_array_end(size_t /*size*/, json::error_code& /*error*/) { return Close(); }
  bool on_array_begin(json::error_code& /*error*/) {
    const bool holds_cells = key_ == "data" || key_ == "intGridCsv";
    Open(Tree::Kind::kList);
    packs_ = holds_cells;
    return true;
  }

  bool on_key_part(json::string_view part, size_t /*size*/, json::error_code& /*error*/) {
    key_.append(part.data(), part.size());
    return true;
  }
  bool on_key(json::string_view part, size_t size, json::error_code& error) {
    return on_key_part(part, size, error);
  }

  bool on_string_part(json::string_view part, size_t /*size*/, json::error_code& /*error*/) {
    return Append(part);
  }
  bool on_number_part(json::string_view part, json::error_code& /*error*/) { return Append(part); }
  bool on_string(json::string_view part, size_t /*size*/, json::error_code& /*error*/) {
    return Scalar(Tree::Kind::kText, part);
  }
  bool on_int64(int64_t number, json::string_view part, json::error_code& error) {
    return on_double(static_cast<double>(number), part, error);
  }
  bool on_uint64(uint64_t /*number*/, json::string_view part, json::error_code& /*error*/) {
    return Scalar(Tree::Kind::kNumber, part);
  }
  bool on_double(double number, json::string_view part, json::error_code& /*error*/) {
    if (!packs_ || number < 0 || number > std::numeric_limits<uint32_t>::max() ||
        static_cast<uint32_t>(number) != number) {
      return Scalar(Tree::Kind::kNumber, part);
    }
    tree_.Pack(static_cast<uint32_t>(number));
    text_.clear();
    return true;
  }
  bool on_bool(bool value, json::error_code& /*error*/) {
    return Scalar(Tree::Kind::kBool, value ? "true" : "false");
  }
  bool on_null(json::error_code& /*error*/) { return Scalar(Tree::Kind::kNull, ""); }

 private:
  bool Append(json::string_view part) {
    text_.append(part.data(), part.size());
    return true;
  }

  bool Open(Tree::Kind kind) {
    tree_.Open(kind, key_, text_, offset_);
    key_.clear();
    text_.clear();
    packs_ = false;
    return true;
  }

  bool Close() {
    tree_.Close();
    packs_ = false;
    return true;
  }

  bool Scalar(Tree::Kind kind, json::string_view last_part) {
    return Append(last_part) && Open(kind) && Close();
  }

  Tree& tree_;
  size_t offset_ = 0;
  std::string key_;
  std::string text_;
  bool packs_ = false;  // The open list is one of cells, and has had only numbers.
};

std::string ExplainJsonError(const json::error_code& error) {
  if (error == json::error::incomplete) {
    return "the file ends before its JSON is complete; it may have been cut short";
  }
  return "this is not valid JSON in UTF-8: " + error.message();
}

}  // namespace

void ParseJson(std::string_view text, Tree& tree) {
  json::parse_options options;
  options.max_depth = kMaxNesting + 1;  // The tree's own refusal comes first.
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  json::basic_parser<JsonHandler> parser(options, tree);

  // The parser gives no positions, so it is fed up to one opening brace at a time.
  size_t done = 0;
  for (bool more = true; more && !parser.done();) {
    const size_t brace = text.find('{', done);
    more = brace != std::string_view::npos;
    const std::string_view piece = text.substr(done, more ? brace + 1 - done : brace);
    parser.handler().set_offset(more ? brace : done);
    json::error_code error;
    // Boost 1.81 gives a count out of range for a piece that ends within a comment.
    done += std::min(piece.size(), parser.write_some(more, piece.data(), piece.size(), error));
    if (error) tree.RefuseAt(done, ExplainJsonError(error));
  }
  if (done < text.size()) tree.RefuseAt(done, "there is more here after the end of the JSON");
}

}  // namespace belfry::levels
