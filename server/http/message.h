#pragma once

#include <map>
#include <string>
#include <utility>

// HTTP requests and responses as plain data, independent of sockets.
namespace belfry::http {

using Headers = std::map<std::string, std::string>;  // By name, in lower case.

struct Request {
  std::string method;
  std::string path;  // Without any query.
  Headers headers;   // The values of a repeated one are joined with commas.
  std::string body;

  bool is_get() const { return method == "GET" || method == "HEAD"; }

  std::string Header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct Response {
  unsigned status = 200;
  Headers headers;
  std::string body;
};

inline Response PlainText(unsigned status, std::string text) {
  return {status, {{"content-type", "text/plain; charset=utf-8"}}, std::move(text) + "\n"};
}

inline Response UseGet() {
  Response response = PlainText(405, "use GET");
  response.headers["allow"] = "GET, HEAD";
  return response;
}

}  // namespace belfry::http
