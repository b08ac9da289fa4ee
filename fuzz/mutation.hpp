#pragma once

#include <random>
#include <span>
#include <string>

namespace myriad::fuzz {

/// libFuzzer's own changes to bytes, which may grow by a little.
void mutate_bytes(std::string& bytes);

/// Replaces or removes a value, or repeats it, so that the text most often stays JSON. Changes to bytes seldom do, and
/// would test little but the JSON library.
void mutate_json(std::string& text, std::minstd_rand& random);

/// Puts the result where libFuzzer wants it, cut to fit, and returns its size.
std::size_t hand_back(std::string_view result, std::span<char> room);

}  // namespace myriad::fuzz
