#include "llm/options.h"

#include <absl/strings/ascii.h>
#include <curl/curl.h>

#include <algorithm>
#include <memory>

#include "llm/chat.h"

namespace belfry::llm {
namespace {

std::string PartOf(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return "";
  return std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get();
}

// libcurl has written any IPv4 address as four numbers by now.
bool IsLoopbackIp(const std::string& host) {
  return host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos;
}

std::string ChatPath(std::string path) {
  while (path.ends_with('/')) path.pop_back();
  if (path.ends_with("/chat/completions")) return path;
  return (path.empty() ? "/v1" : path) + "/chat/completions";
}

}  // namespace

absl::StatusOr<Url> ParseUrl(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  CURLU* handle = parts.get();
  const bool is_url = curl_url_set(handle, CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
  const std::string scheme = PartOf(handle, CURLUPART_SCHEME);
  if (!is_url || (scheme != "http" && scheme != "https")) {
    return absl::InvalidArgumentError("the model's URL must be like http://127.0.0.1:8080/v1");
  }
  curl_url_set(handle, CURLUPART_PATH, ChatPath(PartOf(handle, CURLUPART_PATH)).c_str(), 0);
  const std::string host = PartOf(handle, CURLUPART_HOST);
  Url parsed{.whole = PartOf(handle, CURLUPART_URL),
             .is_loopback = host == "localhost" || host == "[::1]" || IsLoopbackIp(host)};
  for (const CURLUPart part :
       {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT}) {
    curl_url_set(handle, part, nullptr, 0);
  }
  parsed.shown = PartOf(handle, CURLUPART_URL);
  return parsed;
}

absl::Status Check(const Options& options) {
  if (!std::ranges::all_of(options.key, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("the model's key must be ASCII, on one line, with no spaces");
  }
  if (!options.extra_json.empty() && !IsJsonObject(options.extra_json)) {
    return absl::InvalidArgumentError(
        R"(the model's extra fields must be a JSON object, like {"temperature": 0})");
  }
  return ParseUrl(options.url).status();
}

}  // namespace belfry::llm
