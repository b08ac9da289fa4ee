#include "view/ui/viewport.hpp"

#include <imgui.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

namespace myriad::viewer {
namespace {

using Kind = Gizmo::Grip::Kind;

constexpr double gizmo_radius = 78;  // these two in the desktop's units
constexpr float lamp_radius = 6;
constexpr std::size_t most_lamp_marks = 200;
constexpr double snap_angle = std::numbers::pi / 12;
constexpr ImU32 axis_colors[]{IM_COL32(238, 82, 83, 255), IM_COL32(120, 205, 80, 255), IM_COL32(74, 144, 255, 255)};
constexpr ImU32 edge_color = IM_COL32(0, 0, 0, 130);  // so that a grip shows on an object of its own colour
constexpr ImU32 active_color = IM_COL32(255, 226, 90, 255);

/// From the picture's pixels to Dear ImGui's units.
struct Screen {
  DVec2 corner;
  double scale;
  ImVec2 operator()(DVec2 pixel) const {
    const Vec2 place{(corner + pixel) / scale};
    return {place.x, place.y};
  }
};

void draw(const Gizmo::Shape& shape, bool active, const Screen& screen) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const Kind kind = shape.grip.kind;
  const ImU32 color = active ? active_color : (kind == Kind::middle ? IM_COL32_WHITE : axis_colors[shape.grip.axis]);
  std::vector<ImVec2> points(shape.points.size());
  std::ranges::transform(shape.points, points.begin(), screen);
  if (kind == Kind::plane || kind == Kind::middle) {
    list.AddQuadFilled(points[0], points[1], points[2], points[3], ImGui::GetColorU32(color, 0.4F));
    list.AddQuad(points[0], points[1], points[2], points[3], color);
    return;
  }
  for (const auto& [stroke, width] : {std::pair{edge_color, 4.5F}, std::pair{color, 2.5F}}) {
    for (std::size_t index = 1; index < points.size(); ++index) {
      list.AddLine(points[index - 1], points[index], stroke, width);
    }
  }
  if (kind == Kind::arrow) {
    const DVec2 tip = shape.points[1];
    const DVec2 along = glm::normalize(tip - shape.points[0]) * (5 * screen.scale);
    const DVec2 across{-along.y, along.x};
    list.AddTriangleFilled(screen(tip + along * 1.5), screen(tip - along + across), screen(tip - along - across),
                           color);
  }
}

/// Where the point and spot lights show, which have nothing else to click on.
std::vector<std::pair<Node, DVec2>> lamp_marks(const Editor& editor, const Camera& camera, Size picture) {
  std::vector<std::pair<Node, DVec2>> marks;
  for (const Node node : editor.lights().size() <= most_lamp_marks ? editor.lights() : editor.selection()) {
    const std::optional<Light> light = editor.exists(node) ? node.light() : std::nullopt;
    if (light && !std::holds_alternative<DirectionalLight>(*light) && node.visible_in_world()) {
      if (const DVec3 seen = camera.project(node.world_position(), picture); seen.z > 0) {
        marks.emplace_back(node, DVec2{seen});
      }
    }
    if (marks.size() == most_lamp_marks) {
      break;
    }
  }
  return marks;
}

void choose(Editor& editor, Node node, bool toggles) {
  if (toggles && node) {
    editor.toggle(node);
  } else if (!toggles) {
    editor.select({node});
  }
}

}  // namespace

void Viewport::cancel_drag(Editor& editor) {
  if (editor.history().state() != drag_->state) {
    editor.history().undo();
  }
  drag_.reset();
}

void Viewport::follow_drag(const Input& input, Editor& editor, DVec2 corner) {
  if (input.drag() == DVec2{0}) {
    return;
  }
  Drag& drag = *drag_;
  const DVec2 from = input.press_point() - corner;
  const DVec2 to = input.pointer() - corner;
  const bool snaps = input.down(Key::control);
  if (drag.grip.kind == Kind::ring) {
    double angle = drag.gizmo.angle(drag.grip, from, to);
    angle = snaps ? std::round(angle / snap_angle) * snap_angle : angle;
    editor.turn(drag.gizmo.pivot,
                glm::angleAxis(static_cast<float>(angle - drag.turned), Vec3{unit_axis(drag.grip.axis)}));
    drag.turned = angle;
  } else if (std::optional<DVec3> offset = drag.gizmo.offset(drag.grip, from, to)) {
    if (snaps) {
      const double step = std::pow(10, std::round(std::log10(drag.gizmo.size() / 5)));
      offset = glm::round(*offset / step) * step;
    }
    editor.move(*offset - drag.moved);
    drag.moved = *offset;
  }
}

void Viewport::click(const Tick& tick, Editor& editor, Rect area) {
  const Size picture{area.width, area.height};
  const DVec2 pixel = tick.input.pointer() - DVec2{area.x, area.y};
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= area.width || pixel.y >= area.height) {
    return;
  }
  const bool toggles = tick.input.down(Key::control) || tick.input.down(Key::meta) || tick.input.down(Key::shift);
  for (const auto& [node, place] : lamp_marks(editor, tick.camera, picture)) {
    if (glm::distance(place, pixel) < 1.5 * lamp_radius * tick.scale) {
      choose(editor, node, toggles);
      return;
    }
  }
  const auto slack = static_cast<std::uint32_t>(2 * tick.scale);  // so that lines and points can be hit
  const auto start = [slack](double at) { return static_cast<std::uint32_t>(std::max(at - slack, 0.0)); };
  pick_ = std::make_shared<Pick>(Pick{toggles, ImGui::GetIO().MouseClickedLastCount[ImGuiMouseButton_Left] == 2});
  tick.renderer.pick(tick.scene, tick.camera, tick.view.settings, picture,
                     {start(pixel.x), start(pixel.y), (2 * slack) + 1, (2 * slack) + 1},
                     [pick = pick_](Result<std::vector<PickHit>> hits) { pick->hits = std::move(hits.get()); });
}

void Viewport::take_pick(const Tick& tick, Editor& editor, Size picture) {
  const Pick pick = *std::exchange(pick_, {});
  std::vector<PickHit> hits = *pick.hits;
  std::erase_if(hits, [&](const PickHit& hit) { return !editor.exists(hit.node); });
  const PickHit hit = hits.empty() ? PickHit{} : std::ranges::max(hits, {}, &PickHit::pixels);
  choose(editor, hit.node, pick.toggles);
  if (pick.centres && !pick.toggles && hit.node) {
    tick.controls.target = hit.point;
    const DVec2 middle = DVec2{picture.width, picture.height} / 2.0;
    tick.controls.pan(tick.scene, tick.camera, picture, middle - DVec2{tick.camera.project(hit.point, picture)});
    tick.controls.target = hit.point;
  }
}

void Viewport::update(const Tick& tick, Work& work, Rect area) {
  Editor& editor = work.editor;
  const Input& input = tick.input;
  const Size picture{area.width, area.height};
  const Screen screen{{area.x, area.y}, tick.scale};
  if (pick_ && pick_->hits) {
    take_pick(tick, editor, picture);
  }
  if (editor.tops().empty() || (drag_ && editor.tops() != pivot_of_)) {
    drag_.reset();
  }
  if (drag_) {
    follow_drag(input, editor, screen.corner);
  }
  for (const auto& [node, place] : lamp_marks(editor, tick.camera, picture)) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircleFilled(screen(place), lamp_radius / 2, active_color);
    list.AddCircle(screen(place), lamp_radius, editor.is_selected(node) ? active_color : IM_COL32_WHITE);
  }

  if (!editor.tops().empty()) {
    // The middle of the selection costs O(its nodes), so it is kept until there is an edit.
    const DVec3 origin = editor.tops().front().world_position();
    if (!drag_ && (editor.tops() != pivot_of_ || editor.history().state() != pivot_state_)) {
      pivot_of_ = editor.tops();
      pivot_state_ = editor.history().state();
      pivot_ = editor.selection_bounds().center() - origin;
    }
    const Gizmo gizmo{tick.camera, picture, drag_ ? drag_->gizmo.pivot + drag_->moved : origin + pivot_,
                      gizmo_radius * tick.scale};
    if (const auto grip =
            input.pressed(Button::left) ? gizmo.grip_at(tool, input.press_point() - screen.corner) : std::nullopt) {
      editor.history().close();
      drag_ = {gizmo, *grip, editor.history().state()};
      tick.controls.enabled = false;
    }
    const bool idle = !input.down(Button::left) && !ImGui::GetIO().WantCaptureMouse;
    const auto hovered = idle ? gizmo.grip_at(tool, input.pointer() - screen.corner) : std::nullopt;
    for (const Gizmo::Shape& shape : gizmo.shapes(tool)) {
      draw(shape, drag_ ? shape.grip == drag_->grip : shape.grip == hovered, screen);
    }
  }

  if (!input.down(Button::left)) {
    drag_.reset();
    tick.controls.enabled = true;  // only now, so that a cancelled drag does not go on as an orbit
  }
  if (input.clicked()) {
    click(tick, editor, area);
  }
}

}  // namespace myriad::viewer
