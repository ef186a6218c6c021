#include "content/json/deferred_documents.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace belfry::content {

void DeferredDocuments::Add(Name id, const std::shared_ptr<const JsonFile>& file, TextRange range) {
  if (files_.empty() || files_.back() != file) files_.push_back(file);
  documents_.push_back({std::move(id), range, static_cast<uint32_t>(files_.size() - 1)});
}

void DeferredDocuments::Define(SymbolTable& table) {
  std::vector<Document*> sorted;
  sorted.reserve(documents_.size());
  for (Document& document : documents_) sorted.push_back(&document);
  std::ranges::stable_sort(sorted, {},
                           [](const Document* each) { return std::string_view(each->id.text); });
  table.Reserve(sorted.size());
  for (uint32_t number = 0; number < sorted.size(); ++number) {
    sorted[number]->number = number;
    table.Define(sorted[number]->id);
  }
}

void DeferredDocuments::ForEach(
    Report& report, absl::FunctionRef<void(uint32_t number, const Value&)> visit) const {
  JsonTree tree;
  for (const Document& document : documents_) {
    const JsonFile& file = *files_[document.file];
    ParseTree(file.text(), document.range, tree);  // The whole file has been parsed once.
    visit(document.number, Value(file, tree.root(), report));
  }
}

}  // namespace belfry::content
