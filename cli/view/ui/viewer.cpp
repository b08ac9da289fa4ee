#include "view/ui/viewer.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <myriad/text.hpp>
#include <utility>

#include "shared.hpp"
#include "view/ui/widgets.hpp"

namespace myriad::viewer {
namespace {

using Intent = Session::Intent;
using Message = Session::Message;

constexpr float list_width = 220;
constexpr float inspector_width = 310;
constexpr ImGuiWindowFlags docked = ImGuiWindowFlags_NoBringToFrontOnFocus;
constexpr ImGuiWindowFlags bar = docked | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoScrollWithMouse;
constexpr ImGuiWindowFlags floating = ImGuiWindowFlags_AlwaysAutoResize;

/// The picture's size once the panels show.
Size first_picture(const Tick& tick) {
  const auto panels = static_cast<std::uint32_t>((list_width + inspector_width) * tick.scale);
  return {std::max(tick.size.width, 2 * panels) - panels, tick.size.height};
}

/// A model that is seen whole is orbited about its middle, which the camera need not point at.
std::optional<DVec3> first_target(const Camera& camera, const Bounds& bounds) {
  if (bounds.empty()) {
    return std::nullopt;
  }
  const DVec3 seen = camera.project(bounds.center(), {1, 1});
  const bool whole = seen.z > glm::length(bounds.size()) / 2 && glm::distance(DVec2{seen}, DVec2{0.5}) < 0.25;
  return whole ? std::optional{bounds.center()} : std::nullopt;
}

/// Opens a panel at one side of the room between `corner` and `end`, whose inner edge can be dragged.
void begin_side(const char* name, bool right, float width, ImVec2& corner, ImVec2& end) {
  const float most = ImGui::GetIO().DisplaySize.x * 0.4F;
  ImGui::SetNextWindowSize({width, 0}, ImGuiCond_Once);
  ImGui::SetNextWindowSizeConstraints({std::min(140.0F, most), end.y - corner.y}, {most, end.y - corner.y});
  begin_fixed(name, {right ? end.x : corner.x, corner.y}, {right ? 1.0F : 0.0F, 0}, docked);
  (right ? end.x : corner.x) += right ? -ImGui::GetWindowWidth() : ImGui::GetWindowWidth();
}

/// Opens a bar along the bottom of that room.
void begin_bar(const char* name, float height, const ImVec2& corner, ImVec2& end) {
  ImGui::SetNextWindowSize({end.x - corner.x, height});
  begin_fixed(name, {corner.x, end.y}, {0, 1}, bar);
  end.y -= height;
}

ImVec4 color_of(const Message& message) {
  const ImVec4 colors[]{ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), warning_color, error_color};
  return colors[static_cast<int>(message.kind)];
}

}  // namespace

Viewer::Viewer(const cli::ViewArguments& arguments, const Tick& tick)
    : session_{tick.scene, arguments, first_picture(tick), tick.wake} {}

Viewer::~Viewer() {
  if (std::uncaught_exceptions() > 0 && session_.work().editor.history().modified()) {
    session_.dismiss();
    session_.save(unused_name(".scene.json"));
  }
}

bool Viewer::may_close() {
  session_.request({Intent::Kind::quit});
  return session_.quitting();
}

void Viewer::attempt(const std::function<void()>& action) {
  ImGuiErrorRecoveryState open_widgets;
  ImGui::ErrorRecoveryStoreState(&open_widgets);
  try {
    action();
  } catch (const std::exception& error) {
    if (const auto* ours = dynamic_cast<const Error*>(&error);
        ours != nullptr && ours->code() == ErrorCode::device_lost) {
      throw;
    }
    ImGui::ErrorRecoveryTryToRecoverState(&open_widgets);
    session_.tell(Message::Kind::error, cli::message_of(error));
  }
}

void Viewer::show_status() {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {8, 4});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  begin_bar("status", ImGui::GetFontSize() + 8, corner_, end_);
  ImGui::PopStyleVar(2);
  const std::size_t nodes = session_.work().editor.node_count();
  ImGui::Text("%s node%s", grouped(nodes).c_str(), nodes == 1 ? "" : "s");
  const std::vector<Message>& messages = session_.messages();
  if (const auto warnings = std::ranges::count(messages, Message::Kind::warning, &Message::kind); warnings > 0) {
    ImGui::SameLine(0, 20);
    ImGui::TextColored(warning_color, "%d warning%s", static_cast<int>(warnings), warnings == 1 ? "" : "s");
  }
  if (!messages.empty()) {
    ImGui::SameLine(0, 20);
    ImGui::TextColored(color_of(messages.back()), "%s", messages.back().text.c_str());
  }
  messages_ = messages_ != (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left));
  ImGui::End();
}

void Viewer::show_panels(const Tick& tick) {
  Work& work = session_.work();
  corner_ = {0, ImGui::GetFrameHeight()};
  end_ = ImGui::GetIO().DisplaySize;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  show_status();
  if (panels_) {
    begin_side("hierarchy", false, list_width, corner_, end_);
    if (hierarchy_.show(work)) {
      frame_bounds(tick, work.editor.selection_bounds());
    }
    ImGui::End();
    if (work.hierarchy.searching()) {
      tick.wake();
    }

    begin_side("inspector", true, inspector_width, corner_, end_);
    if (ImGui::BeginTabBar("tabs")) {
      if (ImGui::BeginTabItem("Object")) {
        attempt([&] { inspector_.show(work); });
        ImGui::EndTabItem();
      }
      if (ImGui::BeginTabItem("World")) {
        bool wants_file = false;
        attempt([&] { wants_file = world_.show(work, tick.view.settings); });
        if (wants_file) {
          chooser_.open({"Open a panorama", session_.file(), "", [this](const std::filesystem::path& file) {
                           attempt([&] { world_.set_panorama(session_.work(), session_.open_panorama(file)); });
                         }});
        }
        ImGui::EndTabItem();
      }
      ImGui::EndTabBar();
    }
    ImGui::End();
  }
  if (const Player player = current_player(work.editor)) {
    begin_bar("playback", ImGui::GetFrameHeight() + (2 * ImGui::GetStyle().WindowPadding.y), corner_, end_);
    show_playback(work.editor, player);
    ImGui::End();
  }
  ImGui::PopStyleVar();

  const auto pixels = [&](float units) { return static_cast<std::uint32_t>(std::max(units * tick.scale, 0.0F)); };
  area_ = {pixels(corner_.x), pixels(corner_.y), pixels(end_.x - corner_.x) + 1, pixels(end_.y - corner_.y) + 1};
  tick.view.settings.viewport = area_;
}

void Viewer::show_notices() {
  const ImVec2 middle{(corner_.x + end_.x) / 2, (corner_.y + end_.y) / 2};
  const float width = std::clamp(end_.x - corner_.x - 40, 100.0F, 460.0F);
  if (const Loading* loading = session_.loading()) {
    begin_fixed("loading", {middle.x, end_.y - 12}, {0.5F, 1}, floating);
    ImGui::Text("Opening %s", utf8(loading->arguments().model.file.filename()).c_str());
    ImGui::ProgressBar(loading->progress(), {width - 80, 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) {
      session_.cancel_loading();
    }
    ImGui::End();
  } else if (session_.file().empty() && session_.work().editor.history().state() == 0) {
    constexpr const char* hint = "Drop a file here, or press Ctrl+O";
    ImGui::GetBackgroundDrawList()->AddText({middle.x - (ImGui::CalcTextSize(hint).x / 2), middle.y},
                                            ImGui::GetColorU32(ImGuiCol_TextDisabled), hint);
  }
  if (!session_.error.empty()) {
    begin_fixed("error", {middle.x, corner_.y + 12}, {0.5F, 0}, floating);
    ImGui::PushTextWrapPos(width);
    ImGui::TextColored(error_color, "%s", session_.error.c_str());
    ImGui::PopTextWrapPos();
    if (ImGui::Button("Close")) {
      session_.error.clear();
    }
    ImGui::End();
  }
  if (messages_) {
    ImGui::SetNextWindowPos(middle, ImGuiCond_Appearing, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({width, 240}, ImGuiCond_Appearing);
    if (ImGui::Begin("Messages", &messages_)) {
      ImGui::PushTextWrapPos();
      for (const Message& message : session_.messages()) {
        ImGui::TextColored(color_of(message), "%s", message.text.c_str());
      }
      ImGui::PopTextWrapPos();
    }
    ImGui::End();
  }
}

void Viewer::show_question() {
  constexpr const char* title = "Unsaved changes";
  const bool asking = session_.question() && !chooser_.is_open();
  if (asking && !ImGui::IsPopupOpen(title)) {
    ImGui::OpenPopup(title);
  }
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
    return;
  }
  bool saving = false;
  if (asking) {
    const bool reload = session_.question()->kind == Intent::Kind::reload;
    const bool entered = !ImGui::IsWindowAppearing() && ImGui::IsKeyPressed(ImGuiKey_Enter, false);
    ImGui::TextUnformatted(reload ? "Reload the file from disk, and lose your changes?" : "Save your changes first?");
    ImGui::Spacing();
    if (!reload) {
      saving = ImGui::Button("Save") || entered;
      ImGui::SameLine();
    }
    if (ImGui::Button(reload ? "Reload" : "Discard")) {
      session_.proceed();
    }
    ImGui::SameLine();
    if (ImGui::Button(reload ? "Keep mine" : "Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
      session_.dismiss();
    }
  }
  if (saving || !asking || !session_.question()) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  if (saving) {
    save(false);
  }
}

void Viewer::follow_camera(const Tick& tick) {
  Work& work = session_.work();
  Editor& editor = work.editor;
  if (!ImGui::IsAnyItemActive() && !viewport_.dragging()) {
    editor.history().close();
    if (editor.history().state() != std::exchange(fitted_state_, editor.history().state())) {
      const Node ground = work.stage.ground();
      const auto show_ground = [&](bool shown) { ground ? ground.set_visible(shown) : void(); };
      show_ground(false);
      work.stage.fit(tick.scene.bounds());
      show_ground(true);
    }
  }
  for (const Node node : work.stage.nodes()) {
    world_.light_follows = world_.light_follows && !editor.is_selected(node);
  }
  light_rotation_ = world_.light_follows ? tick.camera.rotation : light_rotation_;
  work.stage.follow(tick.scene, {.position = tick.camera.position, .rotation = light_rotation_},
                    tick.view.settings.shadows);

  // An orthographic view shows the whole scene's depth, wherever the eye is.
  const Bounds& bounds = work.stage.bounds();
  if (auto* lens = std::get_if<OrthographicLens>(&tick.camera.lens); lens != nullptr && !bounds.empty()) {
    const double depth = tick.camera.project(bounds.center(), picture()).z;
    const double reach = glm::length(bounds.size()) + lens->height;
    lens->near_plane = depth - reach;
    lens->far_plane = depth + reach;
  }
}

void Viewer::frame(const Tick& tick) {
  if (std::optional<Session::InitialView> initial_view =
          session_.update(area_.width > 0 ? picture() : first_picture(tick))) {
    tick.camera = initial_view->camera;
    tick.controls.target = first_target(tick.camera, session_.work().stage.bounds());
    tick.view.settings = std::move(initial_view->view);
    world_ = {};
  }
  Work& work = session_.work();
  if (!tick.input.dropped().empty()) {
    session_.request({Intent::Kind::open, path_of(tick.input.dropped().front().path)});
  }

  show_menus(tick);
  if (viewport_.dragging() && tick.input.pressed(Key::escape)) {
    viewport_.cancel_drag(work.editor);
  }
  show_panels(tick);
  viewport_.update(tick, work, area_);
  show_notices();
  show_question();
  chooser_.show();
  follow_camera(tick);

  std::optional<Outline>& outline = tick.view.settings.effects.outline;
  outline = work.editor.tops().empty() ? std::nullopt : std::optional{Outline{.width = 2 * tick.scale}};
  if (const std::filesystem::path file = std::exchange(picture_file_, {}); !file.empty()) {
    attempt([&] { save_picture(tick, file); });
  }
  for (const std::string& warning : tick.renderer.take_warnings()) {
    session_.tell(Message::Kind::warning, warning);
  }
  tick.title = session_.title();
  if (session_.quitting()) {
    tick.quit();
  }
}

}  // namespace myriad::viewer
