#include "http/pages.h"

#include <algorithm>
#include <string_view>

namespace belfry::http {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr Pair kFiles[] = {
#include "pages.inc"
};

constexpr Pair kTypes[] = {{".html", "text/html; charset=utf-8"},
                           {".js", "text/javascript; charset=utf-8"},
                           {".css", "text/css; charset=utf-8"},
                           {".svg", "image/svg+xml"}};

// Content Security Policy: same-origin resources only, and no framing (clickjacking).
constexpr char kContentSecurityPolicy[] =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

}  // namespace

std::optional<Response> ServePage(const Request& request) {
  if (!request.path.starts_with('/')) return std::nullopt;
  const std::string path = request.path == "/" ? "index.html" : request.path.substr(1);
  const Pair* file = std::ranges::find(kFiles, path, &Pair::first);
  const Pair* type =
      std::ranges::find_if(kTypes, [&](const Pair& each) { return path.ends_with(each.first); });
  if (file == std::end(kFiles) || type == std::end(kTypes)) return std::nullopt;
  if (!request.is_get()) return UseGet();
  return Response{200,
                  {{"content-type", std::string(type->second)},
                   {"content-security-policy", kContentSecurityPolicy},
                   {"cache-control", "no-cache"}},
                  std::string(file->second)};
}

}  // namespace belfry::http
