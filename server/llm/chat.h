#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "llm/options.h"

// The bodies of POST /v1/chat/completions.
namespace belfry::llm {

struct Prompt {
  std::string system;
  std::string user;
};

std::string ChatRequest(const Options& options, const Prompt& prompt);

// The demeanour that a reply gives, tidied, or why it gives none. An error never quotes the reply,
// which could hold a player's text or the key.
absl::StatusOr<std::string> DemeanourIn(const std::string& reply);

bool IsJsonObject(const std::string& text);

}  // namespace belfry::llm
