#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <json/reader.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "fuzz/inputs.h"
#include "fuzz/properties.h"
#include "fuzz/sample_calls.h"
#include "fuzz/target.h"
#include "http/connect.h"
#include "http/origin_policy.h"

namespace belfry::fuzz {
namespace {

namespace protobuf = google::protobuf;
using Halves = std::pair<std::string, std::string>;

constexpr char kAllowedHost[] = "shard.example.com";
constexpr char kAllowedOrigin[] = "https://game.example.com";
constexpr size_t kEnvelopeBytes = 5;
constexpr char kEndOfStream = 2;

// HTTP's parser lets no control character but a tab into a request's head.
bool IsBarredFromHead(char byte) { return absl::ascii_iscntrl(byte) && byte != '\t'; }

http::Request RequestFrom(const std::string& bytes) {
  const auto [head, body] = Halves(absl::StrSplit(bytes, absl::MaxSplits("\n\n", 1)));
  std::vector<std::string> lines = absl::StrSplit(head, '\n');
  for (std::string& line : lines) std::erase_if(line, IsBarredFromHead);
  const auto [method, path] = Halves(absl::StrSplit(lines[0], absl::MaxSplits(' ', 1)));
  http::Request request{.method = method, .path = path, .body = body};
  for (size_t i = 1; i < lines.size(); ++i) {
    request.headers.insert(Halves(absl::StrSplit(lines[i], absl::MaxSplits(": ", 1))));
  }
  return request;
}

Json::Value ReadObject(const std::string& text) {
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  Json::Value json;
  Require(reader->parse(text.data(), text.data() + text.size(), &json, nullptr) && json.isObject(),
          "an error is a JSON object", text);
  // JsonCpp would read raw control characters and broken UTF-8. JSON allows a raw DEL.
  std::string shown = text;
  std::erase(shown, '\x7F');
  Require(IsPrintable(shown), "an error is UTF-8 on one line", text);
  return json;
}

void CheckRefusal(const http::Response& response) {
  Json::Value error;
  if (response.status == 200) {
    const std::string end = response.body.substr(std::min(kEnvelopeBytes, response.body.size()));
    Require(response.body == Enveloped(kEndOfStream, end), "a refused stream has only its end");
    error = ReadObject(end)["error"];
  } else {
    Require(response.status >= 400 && response.status <= 501, "a refusal has an error's status");
    Require(response.headers.at("content-type") == "application/json", "a refusal is typed JSON");
    error = ReadObject(response.body);
  }
  Require(!error["code"].asString().empty() && !error["message"].asString().empty() &&
              !error["details"][0]["debug"]["reason"].asString().empty(),
          "a refusal has a code, a message and a reason", response.body);
}

void CheckInvocation(const http::Invocation& invocation, const http::Request& request) {
  Require(request.method == "POST" && invocation.path() == request.path,
          "a call is a POST to its method's path", request.path);
  Require(!invocation.timeout || invocation.timeout->count() >= 0, "a timeout is not negative");
  if (invocation.is_stream()) {
    Require(request.body.size() >= kEnvelopeBytes &&
                request.body == Enveloped(0, request.body.substr(kEnvelopeBytes)),
            "a stream is asked for with one whole envelope");
  }
  Require(invocation.request->GetDescriptor() == invocation.method->input_type(),
          "a request is of its method's input type", request.path);
}

void CheckHeaders(const http::Headers& headers) {
  for (const auto& [name, value] : headers) {
    Require(std::ranges::none_of(value, IsBarredFromHead), "a header stays on its line", name);
    Require(name != "access-control-allow-origin" || value == kAllowedOrigin,
            "only the allowed origin may read a response", value);
  }
}

// Of a request that the guard has let through.
void CheckSite(const http::Request& request) {
  const std::string host = absl::AsciiStrToLower(request.Header("host"));
  const std::string name = host.substr(0, host.find(':'));
  Require(name == "localhost" || name == kAllowedHost || name.starts_with('[') ||
              name.find_first_not_of("0123456789.") == std::string::npos,
          "another site's name is refused as the Host", host);
  const std::string origin = request.Header("origin");
  Require(!request.headers.contains("origin") || origin == kAllowedOrigin ||
              origin.ends_with("://" + host),
          "another site is refused as the Origin", origin);
}

bool FeedConnect(std::string_view bytes) {
  static const http::OriginPolicy origin_policy =
      http::OriginPolicy::Allowing({kAllowedHost}, {kAllowedOrigin}).value();
  const protobuf::LogSilencer silence;  // Protobuf logs each string that is not UTF-8.
  const http::Request request = RequestFrom(std::string(bytes));
  CheckHeaders(origin_policy.HeadersFor(request));

  std::optional<http::Response> answer = origin_policy.Intercept(request);
  if (!answer) {
    CheckSite(request);
    std::variant<http::Invocation, http::Response> read = http::ReadInvocation(request);
    if (const auto* invocation = std::get_if<http::Invocation>(&read)) {
      CheckInvocation(*invocation, request);
      return true;
    }
    answer = std::get<http::Response>(std::move(read));
  }
  CheckHeaders(answer->headers);
  const bool is_granted_preflight = request.method == "OPTIONS" && answer->status == 204;
  is_granted_preflight ? CheckSite(request) : CheckRefusal(*answer);
  return is_granted_preflight;
}

Inputs ConnectSeeds() {
  Inputs seeds = FilesIn("tests/fuzz/seeds/connect");
  seeds.merge(SampleCalls());
  return seeds;
}

}  // namespace

const Target kConnect = {FeedConnect, ConnectSeeds};

}  // namespace belfry::fuzz
