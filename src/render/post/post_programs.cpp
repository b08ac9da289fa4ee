#include "render/post/post_programs.hpp"

#include <myriad/error.hpp>

#include "gpu/user_wgsl.hpp"

namespace myriad::render {

using gpu::Slot;

const PostProgram* PostPrograms::get(const PostPass& pass, bool multisampled_depth) {
  std::string key{pass.file};
  key.push_back(static_cast<char>(pass.drawn));
  for (const std::string_view define : pass.defines) {
    key.append(" ").append(define);
  }
  for (std::size_t index = 0; index < pass.variables.size(); ++index) {
    key.append(multisampled_depth && pass.node.reads[index] == image::depth ? "*" : ",").append(pass.variables[index]);
  }
  if (pass.user != nullptr) {
    key.append("\n").append(pass.node.name).append("\n").append(pass.user->wgsl);
  }
  auto& entries = pass.user != nullptr ? users_ : built_in_;
  auto found = entries.find(key);
  if (found == entries.end()) {
    found = entries.emplace(std::move(key), Entry{compile_or_warn(pass, multisampled_depth)}).first;
  }
  Entry& entry = found->second;
  entry.last_frame = frame_;
  return entry.program ? &*entry.program : nullptr;
}

void PostPrograms::end_frame() {
  // Each view's frame counts, so patience must outlast a round of many views.
  constexpr std::uint64_t patience = 128;
  constexpr std::size_t always_kept = 64;
  if (users_.size() > always_kept) {
    std::erase_if(users_, [&](const auto& entry) { return entry.second.last_frame + patience < frame_; });
  }
  ++frame_;
}

std::optional<PostProgram> PostPrograms::compile_or_warn(const PostPass& pass, bool multisampled_depth) const {
  if (pass.user == nullptr) {
    return compile(pass, multisampled_depth);
  }
  const gpu::BackgroundCompiler::Scope here{cache_.context().background(), false};
  const bool computes = pass.user->kind == PassKind::compute;
  std::string mistake = computes ? "a compute pass must define `@compute fn main`"
                                 : "a full-screen pass must define `fn shade(pixel: Pixel) -> vec4f`";
  if (gpu::declares(pass.user->wgsl, computes ? "main" : "shade")) {
    try {
      return compile(pass, multisampled_depth);
    } catch (const Error& error) {
      mistake = gpu::describe_mistake(error.what(), pass.user->wgsl);
    }
  }
  cache_.warn("pass \"" + std::string{pass.node.name} + "\" is skipped: " + mistake);
  return std::nullopt;
}

PostProgram PostPrograms::compile(const PostPass& pass, bool multisampled_depth) const {
  const bool draws = pass.drawn != gpu::Format::none;
  const gpu::Stage stage = draws ? gpu::Stage::fragment : gpu::Stage::compute;
  Layout entries{{Slot::uniform, stage}, {Slot::sampler, stage}, {draws ? Slot::unused : Slot::rgba16_float_output}};
  gpu::Defines defines = pass.defines;
  if (draws) {
    defines.emplace_back("DRAWN");
  }
  std::string images;
  for (std::size_t index = 0; index < pass.variables.size(); ++index) {
    const bool is_depth = pass.node.reads[index] == image::depth;
    const bool multisampled = is_depth && multisampled_depth;
    images.append("@group(0) @binding(" + std::to_string(entries.size()) + ") var ")
        .append(is_depth ? "effect_depth" : pass.variables[index])
        .append(multisampled ? ": texture_multisampled_2d<f32>;\n" : ": texture_2d<f32>;\n");
    entries.push_back({multisampled ? Slot::multisampled_texels : is_depth ? Slot::texels : Slot::texture, stage});
    if (is_depth) {
      std::ranges::copy(defines_where({{"DEPTH", true}, {"MULTISAMPLED", multisampled}}), std::back_inserter(defines));
    }
  }

  gpu::Context& context = cache_.context();
  const std::string_view theirs = pass.user != nullptr ? std::string_view{pass.user->wgsl} : std::string_view{};
  const gpu::Shader shader = gpu::create_shader(
      context, pass.file, gpu::join_shaders(theirs, gpu::assemble_shader(shader_files(), pass.file, defines) + images));
  PostProgram program{.layout = gpu::create_layout(context, entries)};
  if (draws) {
    program.drawing =
        gpu::create_render_pipeline(context, {.shader = shader, .layouts = {program.layout}, .color = pass.drawn});
  } else {
    program.kernel = gpu::create_compute_pipeline(context, shader, "main", {program.layout});
  }
  return program;
}

}  // namespace myriad::render
