#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <myriad/flatten.hpp>

#include "shared.hpp"
#include "view/ui/panels.hpp"
#include "view/ui/widgets.hpp"

namespace myriad::viewer {
namespace {

bool three(const char* label, Vec3& values, float step, const char* format) {
  return ImGui::DragFloat3(row(label).c_str(), &values.x, step, 0, 0, format, ImGuiSliderFlags_NoRoundToFormat);
}

template <class Value>
auto constant(Value value) {
  return [value](const auto& /*subject*/, const auto& /*old*/) { return value; };
}

/// The node itself if it draws, or else the first below it that does.
Node first_object(const Editor& editor, Node top) {
  Node first;
  top.traverse([&](Node node) { first = !first && editor.exists(node) && !node.parts().empty() ? node : first; });
  return first;
}

MaterialDesc desc_of(const Part& part) {
  const Material material = finest_level(part).material;
  return material.alive() ? material.desc() : MaterialDesc{};
}

std::vector<Node> selected_objects(const Editor& editor) {
  std::vector<Node> nodes = editor.selected_trees();
  std::erase_if(nodes, [](Node node) { return node.parts().empty(); });
  return nodes;
}

template <class Field, class Value>
void override_field(Editor& editor, const char* name, Field field, Value value) {
  editor.change(
      name, selected_objects(editor), &Node::material_override,
      [](Node node, const MaterialOverride& changes) { node.set_material_override(changes); },
      [&](Node, MaterialOverride changes) {
        changes.*field = value;
        return changes;
      });
}

/// For every selected object, and all below it.
template <class Value, class Widget>
void property(Editor& editor, Node shown, const char* label, Value (Node::*get)() const,
              void (Node::*set)(Value, Reach) const, const Widget& widget) {
  if (Value value = (shown.*get)(); widget(label, value)) {
    editor.change(
        label, selected_objects(editor), get, [set](Node node, Value to) { (node.*set)(to, Reach::node); },
        constant(value));
  }
}

void show_drawing(Editor& editor, Node object) {
  const MaterialDesc material = desc_of(object.parts().front());
  const MaterialOverride changes = object.material_override();
  if (bool blended = changes.alpha_mode.value_or(material.alpha_mode) >= AlphaMode::blended;
      tick_box("Transparent", blended)) {
    const bool as_material = blended == (material.alpha_mode >= AlphaMode::blended);
    override_field(editor, "Transparent", &MaterialOverride::alpha_mode,
                   as_material ? material.alpha_mode : (blended ? AlphaMode::blended : AlphaMode::opaque));
  }
  property(editor, object, "Opacity", &Node::opacity, &Node::set_opacity,
           [](const char* label, float& value) { return slider(label, value, 0, 1); });
  if (CullMode cull = changes.cull.value_or(material.cull); enum_choice("Cull mode", cull, {"None", "Back", "Front"})) {
    override_field(editor, "Cull mode", &MaterialOverride::cull, cull);
  }
  property(editor, object, "Casts shadows", &Node::casts_shadows, &Node::set_casts_shadows, tick_box);
  property(editor, object, "Gets shadows", &Node::receives_shadows, &Node::set_receives_shadows, tick_box);
  property(editor, object, "Pin detail", &Node::detail_pinned, &Node::set_detail_pinned, tick_box);
  ImGui::SetItemTooltip("Always draw the finest level");
}

void show_own_factors(Editor& editor, const MaterialDesc& material, const MaterialOverride& changes) {
  if (Color color = changes.base_color.value_or(material.base_color); color_box("Base colour", color)) {
    override_field(editor, "Base colour", &MaterialOverride::base_color, color);
  }
  if (Color color = changes.base_color.value_or(material.base_color); slider("Alpha", color.a, 0, 1)) {
    override_field(editor, "Alpha", &MaterialOverride::base_color, color);
  }
  if (float value = changes.metallic.value_or(material.metallic); slider("Metallic", value, 0, 1)) {
    override_field(editor, "Metallic", &MaterialOverride::metallic, value);
  }
  if (float value = changes.roughness.value_or(material.roughness); slider("Roughness", value, 0, 1)) {
    override_field(editor, "Roughness", &MaterialOverride::roughness, value);
  }
  if (Color color = changes.emissive.value_or(material.emissive); color_box("Emissive", color)) {
    override_field(editor, "Emissive", &MaterialOverride::emissive, color);
  }
  if (changes != MaterialOverride{} && ImGui::Button("Follow the material again")) {
    editor.change(
        "Follow the material", selected_objects(editor), &Node::material_override,
        [](Node node, const MaterialOverride& to) { node.set_material_override(to); }, constant(MaterialOverride{}));
  }
}

void show_shared_factors(Editor& editor, Material material) {
  const MaterialDesc before = material.desc();
  MaterialDesc desc = before;
  color_box("Base colour", desc.base_color);
  slider("Alpha", desc.base_color.a, 0, 1);
  slider("Metallic", desc.metallic, 0, 1);
  slider("Roughness", desc.roughness, 0, 1);
  color_box("Emissive", desc.emissive);
  slider("Transmission", desc.transmission, 0, 1);
  slider("Refraction", desc.ior, 1, 3);
  slider("Clear coat", desc.clearcoat, 0, 1);
  tick_box("Unlit", desc.unlit);
  if (desc != before) {
    editor.change("Material", std::vector{material}, &Material::desc, &Material::set, constant(desc));
  }
}

void direction(const char* label, Vec3& value) {
  if (Vec3 typed = value; three(label, typed, 0.01F, "%.2f") && glm::length(typed) > 1e-6F) {
    value = typed;
  }
}

void show_light(Editor& editor, Node node) {
  const Light before = *node.light();
  Light light = before;
  const auto fields = [](auto& any) {
    color_box("Colour", any.color);
    if constexpr (requires { any.range; }) {
      amount("Intensity", any.intensity, "%.4g cd");
      amount("Range", any.range, any.range == 0 ? "no limit" : "%.4g");
    } else {
      amount("Intensity", any.intensity, "%.4g lx");
      direction("Toward", any.toward_light);
    }
    if constexpr (requires { any.outer_angle; }) {
      direction("Direction", any.direction);
      if (float outer = glm::degrees(any.outer_angle); slider("Outer angle", outer, 1, 89, "%.0f°")) {
        any.outer_angle = degrees(outer);
        any.inner_angle = std::min(any.inner_angle, degrees(outer - 1));
      }
      if (float inner = glm::degrees(any.inner_angle); slider("Inner angle", inner, 0, 88, "%.0f°")) {
        any.inner_angle = std::min(degrees(inner), any.outer_angle * 0.99F);
      }
    }
    tick_box("Shadows", any.casts_shadows);
  };
  std::visit(fields, light);
  if (light != before) {
    editor.change("Light", std::vector{node}, &Node::light, &Node::set_light, constant(std::optional{light}));
  }
}

}  // namespace

void Inspector::show_pose(Work& work, Node node) {
  Editor& editor = work.editor;
  const Bounds& bounds = work.stage.bounds();
  const double metre = 1 / editor.scene().options().metres_per_unit;
  const double extent = bounds.empty() ? 0 : glm::length(bounds.size());
  const auto step = static_cast<float>((extent > 0 ? extent : 5 * metre) / 500);
  const char* format = metre < 1 ? "%.6f" : "%.3f";  // millimetres show in kilometres too
  if (DVec3 position = node.position();
      ImGui::DragScalarN(row("Position").c_str(), ImGuiDataType_Double, &position.x, 3, step, nullptr, nullptr, format,
                         ImGuiSliderFlags_NoRoundToFormat)) {
    editor.change(
        "Position", std::vector{node}, &Node::position, [](Node moved, DVec3 to) { moved.set_position(to); },
        constant(position));
  }
  if (of_rotation_ != node.rotation()) {
    degrees_ = glm::degrees(node.euler()) + 0.0F;  // with no -0
  }
  if (three("Rotation", degrees_, 0.5F, "%.1f°")) {
    of_rotation_.reset();
    editor.change("Rotation", std::vector{node}, &Node::rotation, &Node::set_rotation,
                  constant(from_euler(glm::radians(degrees_))));
  }
  of_rotation_ = node.rotation();
  if (Vec3 scale = node.scale(); three("Scale", scale, std::max(glm::length(scale) / 300, 1e-4F), "%.3f")) {
    editor.set_scale(node, scale);
  }
}

void Inspector::show_material(Editor& editor, Node node) {
  const std::vector<Part> parts = node.parts();
  const int last = static_cast<int>(parts.size()) - 1;
  part_ = std::min(part_, last);
  if (last > 0) {
    ImGui::SliderInt(row("Part").c_str(), &part_, 0, last, "%d", ImGuiSliderFlags_AlwaysClamp);
  }
  const Part part = finest_level(parts[part_]);
  const MaterialDesc desc = desc_of(part);
  if (part.material.alive()) {
    if (!desc.name.empty()) {
      ImGui::TextDisabled("%s", desc.name.c_str());
    }
    const std::string all = "All " + grouped(part.material.usage().users) + " users";
    int scope = shared_ ? 1 : 0;
    choice("Change for", scope, {"The selection", all.c_str()});
    shared_ = scope == 1;
  }
  if (shared_ && part.material.alive()) {
    show_shared_factors(editor, part.material);
  } else {
    show_own_factors(editor, desc, node.material_override());
  }
}

void Inspector::show_properties(const Editor& editor, Node node) {
  const Node of_this_scene = editor.scene().node_with_id(1);
  if (const std::tuple key{node, of_this_scene, editor.structure(), part_}; key != properties_of_) {
    properties_of_ = key;
    const std::vector<Part> parts = node ? node.parts() : std::vector<Part>{};
    const Part part = parts.empty() ? Part{} : finest_level(parts[std::min<std::size_t>(part_, parts.size() - 1)]);
    properties_ = node ? property_rows(node, part) : property_rows(editor.scene());
  }
  if (properties_.empty() || !section(node ? "Properties" : "The file") ||
      !ImGui::BeginTable("properties", 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame)) {
    return;
  }
  for (const auto& [key, value] : properties_) {
    ImGui::TableNextColumn();
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(value ? ImGuiCol_Text : ImGuiCol_TextDisabled));
    ImGui::TextWrapped("%s", key.c_str());
    ImGui::PopStyleColor();
    ImGui::TableNextColumn();
    ImGui::TextWrapped("%s", value ? value->c_str() : "");
  }
  ImGui::EndTable();
}

void Inspector::show(Work& work) {
  Editor& editor = work.editor;
  const Node node = editor.primary();
  if (!node) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    ImGui::TextWrapped("Click an object, in the view or in the list.");
    ImGui::PopStyleColor();
    show_properties(editor, node);
    return;
  }
  ImGui::PushID(static_cast<int>(node.id()));  // so that text being typed never lands on another node
  if (editor.selection().size() > 1) {
    ImGui::TextDisabled("%s selected", grouped(editor.selection().size()).c_str());
  }
  if (std::string name = node.name(); ImGui::InputTextWithHint(row("Name").c_str(), label_of(node).c_str(), &name)) {
    editor.rename(node, name);
  }
  if (bool visible = node.visible(); tick_box("Visible", visible)) {
    editor.change("Visible", editor.selection(), &Node::visible, &Node::set_visible, constant(visible));
  }
  if (section("Pose")) {
    show_pose(work, node);
  }
  show_properties(editor, node);
  if (node.light() && section("Light")) {
    show_light(editor, node);
  }
  if (const std::pair key{node, editor.structure()}; key != object_of_) {
    object_of_ = key;
    object_ = first_object(editor, node);
  }
  if (object_ && section("Drawing")) {
    show_drawing(editor, object_);
  }
  if (object_ && section("Material")) {
    show_material(editor, object_);
  }
  ImGui::PopID();
}

}  // namespace myriad::viewer
