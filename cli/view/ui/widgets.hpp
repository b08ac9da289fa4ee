#pragma once

#include <imgui.h>

#include <cstdint>
#include <myriad/color.hpp>
#include <string>
#include <utility>

// Rows of a panel: a label on the left, and a control that fills the rest. Each returns whether it was changed.
namespace myriad::viewer {

inline constexpr ImVec4 warning_color{1, 0.78F, 0.35F, 1};
inline constexpr ImVec4 error_color{1, 0.48F, 0.44F, 1};

/// 1234567 as "1,234,567".
[[nodiscard]] std::string grouped(std::uint64_t count);

/// Writes the label, and gives the name for the control that follows it.
[[nodiscard]] std::string row(const char* label);
[[nodiscard]] bool section(const char* title);

bool tick_box(const char* label, bool& value);
/// A typed value is kept in range too.
bool slider(const char* label, float& value, float least, float most, const char* format = "%.2f");
/// From 0 up, in steps that suit its size.
bool amount(const char* label, float& value, const char* format = "%.4g");
/// Shown in sRGB. Its alpha stays.
bool color_box(const char* label, Color& color);
bool choice(const char* label, int& index, std::initializer_list<const char*> names);
template <class Enum>
bool enum_choice(const char* label, Enum& value, std::initializer_list<const char*> names) {
  int index = static_cast<int>(value);
  const bool changed = choice(label, index, names);
  value = static_cast<Enum>(index);
  return changed;
}
/// A tick box for whether an optional has a value.
template <class Optional>
bool option_box(const char* label, Optional& optional) {
  bool present = optional.has_value();
  const bool changed = tick_box(label, present);
  if (changed) {
    optional = present ? Optional{std::in_place} : Optional{};
  }
  return changed;
}

/// Opens a window with no title that stays where it is put: `pivot`, in parts of its size, lies at `place`.
void begin_fixed(const char* name, ImVec2 place, ImVec2 pivot, ImGuiWindowFlags flags = 0);

}  // namespace myriad::viewer
