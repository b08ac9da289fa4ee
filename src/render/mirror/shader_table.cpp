#include "render/mirror/shader_table.hpp"

#include <myriad/error.hpp>

#include "gpu/user_wgsl.hpp"
#include "render/mirror/batch_rules.hpp"
#include "render/shader_clock.hpp"

namespace myriad::render {

void ShaderTable::sync(const detail::SceneState& scene, const detail::Changes& changes) {
  changes.shaders.for_each([&](std::uint32_t index) {
    const detail::ShaderAsset* asset = scene.shaders.find(index);
    grown_to(shaders_, index) = asset != nullptr ? compile(asset->desc) : Compiled{};
  });
}

ShaderTable::Compiled ShaderTable::compile(const ShaderDesc& desc) {
  const std::string subject = "shader \"" + desc.name + "\": ";
  const std::uint32_t features = features_of(desc);
  const bool displaces = (features & feature::displaces) != 0;
  auto program = std::make_unique<Program>(cache_, desc.wgsl);
  try {
    // With no function found, compiling as if there were one shows the syntax error that hid it.
    const PipelineKey key{.alpha_mode = AlphaMode::masked,
                          .features = features != 0 ? features : feature::own_surface,
                          .maps = map_bit(&MaterialDesc::custom_color_map0),
                          .format = {.normals = true, .uv0 = true}};
    // A shadow pass declares the least, so what compiles there leans on no name of ours that another pass lacks.
    program->pipeline(key, {.purpose = Purpose::shadow, .depth = gpu::Format::depth32});
  } catch (const Error& error) {
    const std::string mistake = gpu::describe_mistake(error.what(), desc.wgsl);
    const bool lacks_both =
        features == 0 && (mistake.find("`surface`") != std::string::npos || !mistake.starts_with("line "));
    cache_.warn(subject + (lacks_both ? "it defines neither `displace` nor `surface`" : mistake));
    return {};
  }
  if (displaces && desc.max_displacement == 0) {
    cache_.warn(subject + "it has a `displace`, but its max_displacement is 0, so no vertex moves");
  }
  return {std::move(program), features, displaces ? desc.max_displacement : 0, reads_clock(desc.wgsl)};
}

}  // namespace myriad::render
