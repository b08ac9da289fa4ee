#include <algorithm>
#include <glm/trigonometric.hpp>

#include "view/gizmo.hpp"
#include "view/ui/panels.hpp"
#include "view/ui/widgets.hpp"

namespace myriad::viewer {
namespace {

template <class Get, class Set, class Value>
void change_scene(Editor& editor, const char* name, Get get, Set set, const Value& value) {
  editor.change(name, std::vector{&editor.scene()}, get, set, [&](Scene*, const Value&) { return value; });
}

void show_sky(Editor& editor, ViewSettings& view) {
  std::optional<Sky> sky = editor.scene().sky();
  bool changed = false;
  if (int kind = sky && view.sky ? static_cast<int>(sky->index()) + 1 : 0;
      choice("Background", kind, {"Colour", "Gradient sky", "Environment"})) {
    const std::optional<Sky> kinds[]{std::nullopt, GradientSky{}, EnvironmentSky{}};
    sky = kinds[kind];
    changed = view.sky = true;
  }
  if (!sky || !view.sky) {
    color_box("Colour", view.background);
  } else if (auto* gradient = std::get_if<GradientSky>(&*sky)) {
    changed |= color_box("Horizon", gradient->horizon);
    changed |= color_box("Zenith", gradient->zenith);
  } else {
    changed |= slider("Blur", std::get<EnvironmentSky>(*sky).blur, 0, 1);
  }
  if (changed) {
    change_scene(editor, "Sky", &Scene::sky, &Scene::set_sky, sky);
  }
}

void show_effects(const Stage& stage, ViewSettings& view) {
  Effects& effects = view.effects;
  if (float stops = std::log2(view.exposure); slider("Exposure", stops, -6, 6, "%+.1f stops")) {
    view.exposure = std::exp2(stops);
  }
  enum_choice("Tone curve", view.tone_map, {"Neutral", "ACES", "AgX", "None"});
  const int smoothing = effects.taa ? 3 : (effects.fxaa ? 2 : static_cast<int>(view.msaa));
  if (int chosen = smoothing; choice("Anti-aliasing", chosen, {"None", "MSAA", "FXAA", "TAA"})) {
    view.msaa = chosen == 1;
    effects.fxaa = chosen == 2;
    effects.taa = chosen == 3;
  }
  tick_box("Shadows", view.shadows.enabled);
  if (option_box("Occlusion", effects.ambient_occlusion) && effects.ambient_occlusion) {
    effects.ambient_occlusion->radius = stage.occlusion_radius();
  }
  ImGui::SetItemTooltip("Ambient occlusion: darkens creases");
  if (effects.ambient_occlusion) {
    slider("  Strength", effects.ambient_occlusion->strength, 0, 1);
  }
  option_box("Bloom", effects.bloom);
  if (effects.bloom) {
    slider("  Glow", effects.bloom->intensity, 0, 1);
    slider("  Threshold", effects.bloom->threshold, 0, 4);
  }
  option_box("Grade", effects.grade);
  if (effects.grade) {
    slider("  Warmth", effects.grade->temperature, -1, 1);
    slider("  Contrast", effects.grade->contrast, 0.5F, 2);
    slider("  Saturation", effects.grade->saturation, 0, 2);
  }
}

}  // namespace

void WorldPanel::set_panorama(Work& work, const Panorama& panorama) {
  light_follows = false;
  change_scene(work.editor, "Environment", &Scene::environment, &Scene::set_environment,
               std::optional{Environment{.panorama = panorama}});
}

bool WorldPanel::show_surroundings(Work& work, ViewSettings& view) {
  Editor& editor = work.editor;
  std::optional<Environment> environment = editor.scene().environment();
  int kind = !environment ? 0 : (environment->panorama == Panorama::studio() ? 1 : 2);
  const bool chosen = choice("Environment", kind, {"None", "Studio", "From a file..."});
  bool changed = chosen && kind < 2;
  if (changed) {
    environment = kind == 1 ? std::optional{Environment{}} : std::nullopt;
  }
  if (environment) {
    changed |= amount("  Intensity", environment->intensity, "%.2f");
    if (float turn = glm::degrees(environment->rotation); slider("  Rotation", turn, -180, 180, "%.0f°")) {
      environment->rotation = degrees(turn);
      light_follows = false;
      changed = true;
    }
  }
  if (changed) {
    change_scene(editor, "Environment", &Scene::environment, &Scene::set_environment, environment);
  }
  if (Color ambient = editor.scene().ambient(); color_box("Ambient", ambient)) {
    change_scene(editor, "Ambient light", &Scene::ambient, &Scene::set_ambient, ambient);
  }
  if (!work.stage.nodes().empty()) {
    tick_box("Follow camera", light_follows);
    ImGui::SetItemTooltip("Turn the studio and the key light with the camera");
  }
  show_sky(editor, view);
  return chosen && kind == 2;
}

void WorldPanel::show_section(const Bounds& bounds, ViewSettings& view) {
  bool cutting = !view.sections.empty();
  bool changed = tick_box("Cut", cutting);
  if (cutting) {
    changed |= choice("Across", axis_, {"X", "Y", "Z"});
    changed |= slider("At", place_, 0, 1, "%.3f");
    changed |= tick_box("Flip", flipped_);
    tick_box("Fill the cut", view.section_caps);
  }
  if (changed) {
    view.sections.clear();
    if (cutting) {
      view.sections.push_back({bounds.empty() ? DVec3{0} : bounds.min + bounds.size() * double{place_},
                               Vec3{unit_axis(axis_)} * (flipped_ ? -1.0F : 1.0F)});
    }
  }
}

bool WorldPanel::show(Work& work, ViewSettings& view) {
  if (section("Section plane")) {
    show_section(work.stage.bounds(), view);
  }
  const bool wants_file = section("Surroundings") && show_surroundings(work, view);
  if (section("Effects")) {
    show_effects(work.stage, view);
  }
  return wants_file;
}

}  // namespace myriad::viewer
