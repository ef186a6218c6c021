#include "llm/chat.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <json/json.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "content/model/limits.h"

namespace belfry::llm {
namespace {

constexpr int kMostTokens = 32;
constexpr double kTemperature = 0.5;

// Null if it is not JSON.
Json::Value Parse(const std::string& text) {
  Json::CharReaderBuilder builder;
  builder["failIfExtra"] = true;
  builder["stackLimit"] = 64;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  try {
    Json::Value value;
    return reader->parse(text.data(), text.data() + text.size(), &value, nullptr) ? value
                                                                                  : Json::Value();
  } catch (const Json::Exception&) {  // It is nested too deeply.
    return {};
  }
}

Json::Value Message(const char* role, const std::string& content) {
  Json::Value message;
  message["role"] = role;
  message["content"] = content;
  return message;
}

Json::Value Member(const Json::Value& object, const char* name) {
  return object.isObject() ? object[name] : Json::Value();
}

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kDecorations[] = {" ", "\t", "\r", "\n", "\"", "'", "`", "*", "_",
                                               ".", "!",  "?",  "“",  "”",  "‘", "’", "…", "。"};
  for (size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view mark : kDecorations) {
      if (text.starts_with(mark)) text.remove_prefix(mark.size());
      if (text.ends_with(mark)) text.remove_suffix(mark.size());
    }
  }
  return text;
}

// Strips what models add even to a short answer: `<think>…</think> Demeanour: "Wary, tense."`
std::vector<std::string> WordsOf(const std::string& answer) {
  constexpr std::string_view kEndOfThought = "</think>";
  const std::string lower = absl::AsciiStrToLower(answer);
  std::string_view text = lower;
  if (const size_t end = text.find(kEndOfThought); end != std::string_view::npos) {
    text.remove_prefix(end + kEndOfThought.size());
  }
  text = Trimmed(text);
  for (const std::string_view label : {"demeanour:", "demeanor:"}) {
    if (text.starts_with(label)) text = Trimmed(text.substr(label.size()));
  }
  return absl::StrSplit(absl::StrReplaceAll(std::string(text), {{",", ", "}}), ' ',
                        absl::SkipEmpty());
}

// Detects a refusal such as "I cannot help", which is short enough to pass otherwise.
bool IsFirstPerson(const std::string& word) {
  return word == "i" || word.starts_with("i'") || word.starts_with("i’");
}

}  // namespace

std::string ChatRequest(const Options& options, const Prompt& prompt) {
  Json::Value request;
  if (!options.name.empty()) request["model"] = options.name;
  request["messages"].append(Message("system", prompt.system));
  request["messages"].append(Message("user", prompt.user));
  request["max_tokens"] = kMostTokens;
  request["temperature"] = kTemperature;
  request["stream"] = false;
  const Json::Value extra = Parse(options.extra_json);
  for (const std::string& name : extra.getMemberNames()) {
    request[name] = extra[name];
    if (extra[name].isNull()) request.removeMember(name);
  }
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "";
  writer["precision"] = 15;
  return Json::writeString(writer, request);
}

absl::StatusOr<std::string> DemeanourIn(const std::string& reply) {
  const Json::Value choices = Member(Parse(reply), "choices");
  const Json::Value choice = choices.isArray() ? choices[0] : Json::Value();
  if (Member(choice, "finish_reason") == "length") {
    return absl::InvalidArgumentError(
        "the answer was cut off at max_tokens; if the model thinks first, turn that off");
  }
  const Json::Value answer = Member(Member(choice, "message"), "content");
  if (!answer.isString()) return absl::InvalidArgumentError("the reply is no chat completion");
  const std::vector<std::string> words = WordsOf(answer.asString());
  std::string demeanour = absl::StrJoin(words, " ");
  if (!content::DemeanourProblem(demeanour).empty()) {
    return absl::InvalidArgumentError("the answer is not one to three words");
  }
  if (std::ranges::any_of(words, IsFirstPerson))
    return absl::InvalidArgumentError("the answer is about the model itself");
  return demeanour;
}

bool IsJsonObject(const std::string& text) { return Parse(text).isObject(); }

}  // namespace belfry::llm
