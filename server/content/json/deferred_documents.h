#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "content/json/value.h"
#include "content/link/names.h"

namespace belfry::content {

// The documents of a kind of which a world may have a million. Only their ids are read at first.
// The rest of each is read when it is linked, since drafts take several times the memory of the
// result.
class DeferredDocuments {
 public:
  // Add them in order of file name and position.
  void Add(Name id, const std::shared_ptr<const JsonFile>& file, TextRange range);

  size_t size() const { return documents_.size(); }

  // Numbers them in order of id, and defines the ids. Duplicates stay in the order of adding.
  void Define(SymbolTable& table);

  // Visits each with its number, in the order of adding. A Value lasts until its visit ends.
  void ForEach(Report& report, absl::FunctionRef<void(uint32_t number, const Value&)> visit) const;

 private:
  struct Document {
    Name id;
    TextRange range;
    uint32_t file = 0;
    uint32_t number = 0;
  };

  std::vector<std::shared_ptr<const JsonFile>> files_;
  std::deque<Document> documents_;
};

}  // namespace belfry::content
