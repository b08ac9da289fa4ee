#include "view/ui/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace myriad::viewer {

std::string grouped(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string row(const char* label) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label);
  ImGui::SameLine(std::max(ImGui::GetFontSize() * 8.6F, ImGui::GetWindowWidth() * 0.33F));
  ImGui::SetNextItemWidth(-FLT_MIN);
  return std::string{"##"} + label;
}

bool section(const char* title) { return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen); }

bool tick_box(const char* label, bool& value) { return ImGui::Checkbox(row(label).c_str(), &value); }

bool slider(const char* label, float& value, float least, float most, const char* format) {
  return ImGui::SliderFloat(row(label).c_str(), &value, least, most, format, ImGuiSliderFlags_AlwaysClamp);
}

bool amount(const char* label, float& value, const char* format) {
  return ImGui::DragFloat(row(label).c_str(), &value, std::max(value * 0.01F, 0.001F), 0, 1e12F, format,
                          ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool color_box(const char* label, Color& color) {
  const float gain = std::max({color.r, color.g, color.b, 1.0F});
  std::array shown{srgb_from_linear(color.r / gain), srgb_from_linear(color.g / gain),
                   srgb_from_linear(color.b / gain)};
  if (!ImGui::ColorEdit3(row(label).c_str(), shown.data(), ImGuiColorEditFlags_DisplayHex)) {
    return false;
  }
  const Color chosen = Color::srgb(shown[0], shown[1], shown[2]);
  color = {chosen.r * gain, chosen.g * gain, chosen.b * gain, color.a};
  return true;
}

bool choice(const char* label, int& index, std::initializer_list<const char*> names) {
  return ImGui::Combo(row(label).c_str(), &index, names.begin(), static_cast<int>(names.size()));
}

void begin_fixed(const char* name, ImVec2 place, ImVec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

}  // namespace myriad::viewer
