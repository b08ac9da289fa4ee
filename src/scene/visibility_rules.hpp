#pragma once

#include <myriad/section.hpp>
#include <span>
#include <string_view>

// The rules of visibility that views, picks and rays share.
namespace myriad::detail {

/// A blended surface that is less opaque than this changes no 8-bit pixel.
inline constexpr float least_visible_opacity = 0.5F / 255;

/// `whose` begins an error's message, as in "the view's".
void check_sections(std::string_view whose, std::span<const SectionPlane> sections);
void check_min_opacity(float min_opacity);

}  // namespace myriad::detail
