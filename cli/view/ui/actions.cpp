// The viewer's menus and keys.
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <glm/geometric.hpp>

#include "view/ui/viewer.hpp"

namespace myriad::viewer {
namespace {

using Intent = Session::Intent;

constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord ctrl_shift = ImGuiMod_Ctrl | ImGuiMod_Shift;
constexpr float usual_fov = FramingOptions{}.fov;

DVec3 target_of(const Tick& tick) {
  tick.controls.orbit(tick.scene, tick.camera, DVec2{0});  // which finds one, if there is none
  return *tick.controls.target;
}

/// How much of the world shows from top to bottom, at the target.
double height_at_target(const Tick& tick) {
  const double depth = tick.camera.project(target_of(tick), {1, 1}).z;
  return glm::distance(tick.camera.unproject({0, 0, depth}, {1, 1}), tick.camera.unproject({0, 1, depth}, {1, 1}));
}

/// `direction` and `up` are for a scene with +Y up.
void look_along(const Tick& tick, DVec3 direction, DVec3 up) {
  const auto upright = [&](DVec3 v) { return tick.scene.options().up == UpAxis::z ? DVec3{v.x, -v.z, v.y} : v; };
  const DVec3 target = target_of(tick);
  tick.camera.position = target - upright(direction) * glm::distance(target, tick.camera.position);
  tick.camera.rotation = look_rotation(upright(direction), upright(up));
}

/// What is at the target keeps its size.
void switch_lens(const Tick& tick) {
  const double height = height_at_target(tick);
  if (std::holds_alternative<OrthographicLens>(tick.camera.lens)) {
    const double depth = height / (2 * std::tan(usual_fov / 2));
    tick.camera.position = target_of(tick) + DVec3{tick.camera.world_from_view()[2]} * depth;
    tick.camera.lens = PerspectiveLens{.fov = usual_fov, .near_plane = depth / 1000};
  } else {
    tick.camera.lens = OrthographicLens{.height = height};
  }
}

}  // namespace

std::filesystem::path Viewer::named(const std::string& ending) const {
  std::filesystem::path stem = session_.file().empty() ? "untitled" : session_.file().stem();
  stem = stem.extension() == ".scene" ? stem.stem() : stem;
  return session_.file().parent_path() / (stem += ending);
}

std::filesystem::path Viewer::unused_name(const std::string& ending) const {
  for (int number = 1;; ++number) {
    std::filesystem::path name = named(fmt::format("-{:03}{}", number, ending)).filename();
    if (std::error_code unreadable; !std::filesystem::exists(name, unreadable)) {
      return name;
    }
  }
}

void Viewer::save(bool elsewhere) {
  if (session_.has_document() && !elsewhere) {
    session_.save(std::filesystem::path{session_.file()});
  } else {
    chooser_.open({"Save the scene", named(".scene.json"), ".scene.json",
                   [this](const std::filesystem::path& file) { session_.save(file); }});
  }
}

void Viewer::save_picture(const Tick& tick, const std::filesystem::path& file) {
  CaptureOptions options{.view = tick.view.settings};
  options.view.effects.outline.reset();
  options.view.statistics = false;
  tick.renderer.capture(tick.scene, tick.camera, picture(), options, [this, file](Result<Capture> capture) {
    attempt([&] { session_.save_picture(capture.get().color, file); });
  });
}

void Viewer::add(const Tick& tick, Addition kind) {
  // A round size, of about a fifth of the view.
  const double wanted = height_at_target(tick) / 5;
  const double decade = std::pow(10, std::floor(std::log10(wanted)));
  const double size = decade * (wanted < 2 * decade ? 1 : (wanted < 5 * decade ? 2 : 5));
  // On what is in the middle of the view, as the target is often inside a model.
  const std::optional<RayHit> hit =
      tick.scene.cast_ray(tick.camera.ray({0.5, 0.5}, {1, 1}), ray_options(tick.view.settings, tick.camera));
  const DVec3 place = hit ? hit->point + DVec3{hit->normal} * (size / 2) : target_of(tick);
  const DVec3 lift = kind >= Addition::point_light ? tick.scene.up() * size : DVec3{0};
  const double grid = decade / 10;
  session_.work().editor.add(kind, glm::round((place + lift) / grid) * grid, size);
}

void Viewer::frame_bounds(const Tick& tick, const Bounds& bounds) {
  // Something with no size, such as a light, is shown among what is around it.
  const Bounds& all = session_.work().stage.bounds();
  const double around = all.empty() ? 4 / tick.scene.options().metres_per_unit : glm::length(all.size());
  const double reach = bounds.min == bounds.max ? around / 8 : 0;
  tick.controls.frame(tick.camera, {bounds.min - reach, bounds.max + reach}, picture());
  if (auto* lens = std::get_if<PerspectiveLens>(&tick.camera.lens)) {
    lens->far_plane = no_far_plane;  // the rest of the scene is still to show
  }
}

Viewer::Menu Viewer::file_menu() {
  const auto request = [this](Intent::Kind kind) { return [this, kind] { session_.request({kind}); }; };
  const auto open = [this] {
    chooser_.open({"Open a model or a scene", session_.file(), "",
                   [this](const std::filesystem::path& file) { session_.request({Intent::Kind::open, file}); }});
  };
  const auto picture_as = [this] {
    chooser_.open({"Save the picture", named(".png"), ".png",
                   [this](const std::filesystem::path& file) { picture_file_ = file; }});
  };
  return {"File",
          {{"New", ctrl | ImGuiKey_N, request(Intent::Kind::open)},
           {"Open...", ctrl | ImGuiKey_O, open},
           {"Reload", ImGuiKey_F5, request(Intent::Kind::reload), !session_.file().empty()},
           {},
           {"Save", ctrl | ImGuiKey_S, [this] { save(false); }},
           {"Save as...", ctrl_shift | ImGuiKey_S, [this] { save(true); }},
           {},
           {"Screenshot", ImGuiKey_F12, [this] { picture_file_ = unused_name(".png"); }},
           {"Screenshot as...", ImGuiKey_None, picture_as},
           {},
           {"Quit", ctrl | ImGuiKey_Q, request(Intent::Kind::quit)}}};
}

Viewer::Menu Viewer::view_menu(const Tick& tick) {
  Editor& editor = session_.work().editor;
  const bool flying = tick.controls.mode == ControlMode::fly;
  const auto frame_all = [this, &tick] { frame_bounds(tick, session_.work().stage.bounds()); };
  const auto frame_selection = [this, &tick, &editor, frame_all] {
    editor.tops().empty() ? frame_all() : frame_bounds(tick, editor.selection_bounds());
  };
  const auto look = [&tick](DVec3 direction, DVec3 up) { return [=, &tick] { look_along(tick, direction, up); }; };
  Menu menu{"View",
            {{"Frame the selection", ImGuiKey_F, frame_selection},
             {"Frame all", ImGuiKey_Home, frame_all},
             {"From the front", ImGuiKey_1, look({0, 0, -1}, {0, 1, 0})},
             {"From the right", ImGuiKey_3, look({-1, 0, 0}, {0, 1, 0})},
             {"From above", ImGuiKey_7, look({0, -1, 0}, {0, 0, -1})},
             {"Orthographic", ImGuiKey_5, [&tick] { switch_lens(tick); }, true,
              std::holds_alternative<OrthographicLens>(tick.camera.lens)},
             {"Drag to look around", ImGuiKey_L,
              [&tick, flying] { tick.controls.mode = flying ? ControlMode::orbit : ControlMode::fly; }, true, flying},
             {},
             {"Play or pause", ImGuiKey_Space, [&editor] { toggle_playing(editor); }},
             {},
             {"Statistics", ImGuiKey_F2, [&tick] { tick.overlay = !tick.overlay; }, true, tick.overlay},
             {"Panels", ImGuiKey_F3, [this] { panels_ = !panels_; }, true, panels_},
             {"Messages", ImGuiKey_None, [this] { messages_ = !messages_; }, true, messages_}}};
  for (const Camera& camera : session_.work().cameras) {
    if (editor.exists(camera.node)) {
      const auto look_through = [&tick, camera] {
        tick.camera = {camera.lens, camera.node.world_position(), camera.node.world_rotation()};
        tick.controls.target.reset();
      };
      menu.actions.push_back({"Through " + label_of(camera.node), ImGuiKey_None, look_through});
    }
  }
  return menu;
}

std::vector<Viewer::Menu> Viewer::menus(const Tick& tick) {
  Editor& editor = session_.work().editor;
  History& history = editor.history();
  const bool any = !editor.tops().empty();
  const auto step = [](const char* verb, const std::string* name) {
    return verb + (name != nullptr ? " " + *name : "");
  };
  const auto tool = [this](const char* label, ImGuiKey key, Tool which) {
    return Action{label, key, [this, which] { viewport_.tool = which; }, true, viewport_.tool == which};
  };
  const auto adding = [this, &tick](const char* label, Addition kind) {
    return Action{label, ImGuiKey_None, [this, &tick, kind] { add(tick, kind); }};
  };
  const auto find = [this] {
    panels_ = true;
    hierarchy_.focus_search();
  };
  return {
      file_menu(),
      {"Edit",
       {{step("Undo", history.undo_name()), ctrl | ImGuiKey_Z, [&] { history.undo(); }, history.undo_name() != nullptr},
        {step("Redo", history.redo_name()), ctrl | ImGuiKey_Y, [&] { history.redo(); }, history.redo_name() != nullptr},
        {},
        {"Duplicate", ctrl | ImGuiKey_D, [&] { editor.duplicate(); }, any},
        {"Delete", ImGuiKey_Delete, [&] { editor.remove(); }, any},
        {},
        {"Find", ctrl | ImGuiKey_F, find},
        {"Select nothing", ImGuiKey_Escape, [&] { editor.select({}); }, any},
        {},
        tool("Move", ImGuiKey_G, Tool::move),
        tool("Turn", ImGuiKey_R, Tool::turn)}},
      {"Add",
       {adding("Cube", Addition::cube),
        adding("Sphere", Addition::sphere),
        adding("Plane", Addition::plane),
        {},
        adding("Point light", Addition::point_light),
        adding("Spot light", Addition::spot_light),
        adding("Sun", Addition::sun)}},
      view_menu(tick)};
}

void Viewer::show_menus(const Tick& tick) {
  const bool keys_are_free =
      !ImGui::GetIO().WantCaptureKeyboard && !viewport_.dragging() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const auto pressed = [&](ImGuiKeyChord chord) {
    return chord != ImGuiKey_None && chord != ImGuiKey_F2 &&  // the loop has F2
           (ImGui::IsKeyChordPressed(chord) ||
            (chord == (ctrl | ImGuiKey_Y) && ImGui::IsKeyChordPressed(ctrl_shift | ImGuiKey_Z)));
  };
  std::function<void()> chosen;
  const bool shown = ImGui::BeginMainMenuBar();
  for (const Menu& menu : menus(tick)) {
    const bool open = shown && ImGui::BeginMenu(menu.title);
    for (const Action& action : menu.actions) {
      const char* keys = open && action.chord != ImGuiKey_None ? ImGui::GetKeyChordName(action.chord) : nullptr;
      ImGui::PushID(static_cast<int>(&action - menu.actions.data()));
      if (open && action.label.empty()) {
        ImGui::Separator();
      } else if ((open && ImGui::MenuItem(action.label.c_str(), keys, action.ticked, action.enabled)) ||
                 (keys_are_free && action.enabled && pressed(action.chord))) {
        chosen = action.run;
      }
      ImGui::PopID();
    }
    if (open) {
      ImGui::EndMenu();
    }
  }
  if (shown) {
    ImGui::EndMainMenuBar();
  }
  if (chosen) {
    attempt(chosen);
  }
}

}  // namespace myriad::viewer
