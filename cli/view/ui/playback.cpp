#include <algorithm>

#include "view/ui/panels.hpp"
#include "view/ui/widgets.hpp"

namespace myriad::viewer {
namespace {

std::string name_of(const std::vector<ClipInfo>& clips, std::size_t index) {
  return clips[index].name.empty() ? "Clip " + std::to_string(index) : clips[index].name;
}

void show_clips(Scene& scene, Player player, const std::vector<ClipInfo>& clips) {
  constexpr const char* stored = "Rest pose";
  const std::optional<std::size_t> current = player.clip();
  if (!ImGui::BeginCombo("##clip", current ? name_of(clips, *current).c_str() : stored)) {
    return;
  }
  if (ImGui::Selectable(stored, !current)) {
    player.stop();
  }
  for (std::size_t index = 0; index < clips.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    if (ImGui::Selectable(name_of(clips, index).c_str(), current == index)) {
      player.play(index);
      scene.set_paused(false);
    }
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

}  // namespace

Player current_player(const Editor& editor) {
  const std::vector<Node>& animated = editor.animated();
  if (animated.empty()) {
    return {};
  }
  for (Node node = editor.primary(); node; node = node.parent()) {
    if (const Player player = node.player(); player && !player.clips().empty()) {
      return player;
    }
  }
  const auto first = std::ranges::find_if(animated, [&](Node node) { return editor.exists(node); });
  return first == animated.end() ? Player{} : first->player();
}

void toggle_playing(const Editor& editor) {
  Scene& scene = editor.scene();
  const Player player = current_player(editor);
  if (player && (!player.clip() || player.finished())) {
    player.play(player.clip().value_or(0), {.loop = !player.clip()});
    scene.set_paused(false);
  } else {
    scene.set_paused(!scene.paused());
  }
}

void show_playback(const Editor& editor, Player player) {
  Scene& scene = editor.scene();
  const float font = ImGui::GetFontSize();
  const bool playing = player.clip() && !player.finished() && !scene.paused();
  if (ImGui::Button(playing ? "Pause###play" : "Play###play", {font * 4, 0})) {
    toggle_playing(editor);
  }
  const std::vector<ClipInfo> clips = player.clips();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(font * 8);
  show_clips(scene, player, clips);

  const std::optional<std::size_t> clip = player.clip();
  ImGui::BeginDisabled(!clip);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - (font * 9), font * 4));
  // Short of the end, which a clip that loops would take for its start.
  const auto end = static_cast<float>(clips[clip.value_or(0)].duration * 0.9999);
  if (auto time = static_cast<float>(clip ? player.time() : 0);
      ImGui::SliderFloat("##time", &time, 0, end, "%.2f s", ImGuiSliderFlags_AlwaysClamp)) {
    scene.set_paused(true);
    player.seek(time);
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(font * 3.6F);
  if (auto speed = static_cast<float>(scene.time_scale());
      ImGui::DragFloat("##speed", &speed, 0.01F, 0.05F, 8, "%.2fx", ImGuiSliderFlags_AlwaysClamp)) {
    scene.set_time_scale(speed);
  }
  ImGui::SameLine();
  if (bool loop = !clip || player.loop(); ImGui::Checkbox("Loop", &loop)) {
    player.set_loop(loop);
  }
  ImGui::EndDisabled();
}

}  // namespace myriad::viewer
