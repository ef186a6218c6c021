#pragma once

#include <string>
#include <string_view>

#include "belfry/v1/scene.pb.h"

// Scenes as text for a language model: one record a line, each a word and then KEY=VALUE pairs. A
// value is a number, an id or a quoted string. docs/scenes.md lists the keys.
namespace belfry::social {

// Quotes text as a JSON string, against prompt injection. It also escapes what a model or its chat
// template could take for structure, such as "<|im_end|>", and invisible characters.
std::string Quote(std::string_view text);

// These two give one line each, with its newline.
std::string NarrateHeader(const v1::Scene& scene, const std::string& player);
std::string Narrate(const v1::Scene::Member& member, int64_t now_ms);

// The system prompt and the user prompt for a demeanour after a turn. They leave out the rules'
// words, which the model would only repeat, and the player's id.
extern const char* const kDemeanourInstructions;
std::string NarrateTurn(const v1::Npc& npc, const v1::Feelings& before,
                        const v1::Relationship& after);

}  // namespace belfry::social
