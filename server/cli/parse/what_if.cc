#include "cli/parse/what_if.h"

#include "cli/parse/values.h"

namespace belfry::cli {

std::optional<GameTime> ReadUpcoming(const std::optional<std::string>& text, GameTime earliest) {
  if (!text) return std::nullopt;
  const base::WrittenTime written = ReadTime(*text);
  const GameTime time = written.On(earliest);
  return written.midnight || time >= earliest ? time : time + base::kDay;
}

std::vector<Flag> ReadFlags(const std::vector<std::string>& words) {
  std::vector<Flag> flags;
  for (const std::string& word : words) {
    const size_t mark = word.find('=');
    flags.push_back(
        {word.substr(0, mark), mark == std::string::npos || ReadSwitch(word.substr(mark + 1))});
  }
  return flags;
}

}  // namespace belfry::cli
