#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/string_view.h>

#include <cstdint>
#include <exception>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "levels/result.h"

namespace belfry::levels {

// Thrown within the readers of tile maps. ReadTileMaps turns it into its result.
struct Refusal : std::exception {
  explicit Refusal(Error reason) : error(std::move(reason)) {}

  Error error;
};

// Debian's Abseil has a string_view of its own.
inline absl::string_view ForAbsl(std::string_view text) { return {text.data(), text.size()}; }

class Node;

// A parsed file of XML or JSON, in one form, so that one reader serves both. An element is an
// object, and its attributes and child elements are that object's members.
class Tree {
 public:
  enum class Kind : uint8_t { kNull, kBool, kNumber, kText, kList, kObject };

  // Throws Refusal.
  Tree(std::filesystem::path path, std::string text);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  Node root() const;
  const std::filesystem::path& path() const { return path_; }
  bool is_xml() const { return is_xml_; }
  Position PositionAt(size_t offset) const;

  // For the parsers. Open starts a child of the innermost open node, at `offset` in the file.
  void Open(Kind kind, std::string_view key, std::string_view text, size_t offset);
  void Close();
  // Adds a number to the innermost open list, without the cost of a node.
  void Pack(uint32_t number);
  [[noreturn]] void RefuseAt(size_t offset, std::string message) const;
  [[noreturn]] void RefuseAsTooLong() const;

 private:
  friend class Node;

  struct Range {
    uint32_t start = 0;
    uint32_t size = 0;
  };

  // Entries are in the file's order, so a node's descendants follow it up to `end`.
  struct Entry {
    Range key;
    Range text;  // Of a list: its part of `packed_`.
    uint32_t end = 0;
    uint32_t offset = 0;
    Kind kind = Kind::kNull;
  };

  struct LineAndColumn {
    int line = 1;
    int column = 1;
    char last = 0;

    void Advance(std::string_view text);
  };

  Range Store(std::string_view text);

  std::filesystem::path path_;
  std::string text_;
  bool is_xml_ = false;
  std::vector<Entry> entries_;
  std::vector<uint32_t> open_;
  std::string strings_;
  std::vector<uint32_t> packed_;
  std::vector<LineAndColumn> checkpoints_;  // At even steps, as a minified file is one long line.
};

// A value in a Tree, which must outlive it. A function that cannot give what it is asked for
// throws a Refusal that names the field. A member that is null counts as absent.
class Node {
 public:
  Node(const Tree& tree, uint32_t index) : tree_(&tree), index_(index) {}

  const Tree& tree() const { return *tree_; }
  bool is_xml() const { return tree_->is_xml(); }
  Tree::Kind kind() const { return entry().kind; }
  std::string_view key() const { return View(entry().key); }
  // A scalar as it is written, or the text within an element.
  std::string_view text() const;
  // The whole numbers of a JSON list named "data" or "intGridCsv". They are not among its children.
  std::span<const uint32_t> packed() const;
  // A scalar or a list has the position of the object that holds it.
  Position where() const { return tree_->PositionAt(entry().offset); }

  std::vector<Node> Children() const;
  std::optional<Node> Find(std::string_view key) const;
  Node Get(std::string_view key) const;
  // The items of the JSON list `key`, or the XML elements named `tag`. None if it is absent.
  std::vector<Node> List(std::string_view key, std::string_view tag = "") const;

  double AsNumber() const;  // Within kMaxPixels of 0.
  int64_t AsInteger(int64_t least, int64_t most) const;

  std::string Text(std::string_view key) const;  // Empty if it is absent.
  double Number(std::string_view key, double absent = 0) const;
  bool Flag(std::string_view key, bool absent = false) const;
  // Without `absent`, the member is required.
  int32_t Integer(std::string_view key, int32_t least, int32_t most,
                  std::optional<int32_t> absent = std::nullopt) const;

  template <typename... Words>
  [[noreturn]] void Refuse(const Words&... words) const {
    tree_->RefuseAt(entry().offset, absl::StrCat(words...));
  }

 private:
  const Tree::Entry& entry() const { return tree_->entries_[index_]; }
  std::string_view View(Tree::Range range) const {
    return {tree_->strings_.data() + range.start, range.size};
  }
  [[noreturn]] void RefuseAsNot(std::string_view wanted) const;

  const Tree* tree_;
  uint32_t index_;
};

}  // namespace belfry::levels
