#include "render/post/post_chain.hpp"

#include <algorithm>
#include <glm/ext/vector_int2.hpp>
#include <glm/matrix.hpp>

namespace myriad::render {
namespace {

/// Shared with WGSL.
struct EffectUniforms {
  std::array<Vec4, 8> parameters{};
  Mat4 point_from_pixel{1};  ///< To metres from the camera, along the world's axes.
  Vec3 forward{0};
  float perspective = 0;
  Vec2 size{0};  ///< Of the image being written.
  Vec2 picture_size{0};
  glm::ivec2 depth_corner{0};
  float time = 0;
  float dither = 0;
  ShaderClock clock;
  Vec2 padding{0};
};

constexpr Size built_in_workgroup{16, 8};
constexpr std::array<std::string_view, 6> given_images{image::color,   image::depth,      image::light,
                                                       image::surface, image::last_color, image::last_motion};

gpu::TextureDesc target_desc(Size size) { return {.size = size, .format = post_format, .storage = true}; }

DMat4 clip_from_pixel(Size size) {
  DMat4 matrix{1};
  matrix[0][0] = 2.0 / size.width;
  matrix[1][1] = -2.0 / size.height;
  matrix[3] = {-1, 1, 0, 1};
  return matrix;
}

/// Moves the history on by a frame.
TemporalFrame advance(PostHistory& history, const PostInputs& inputs, gpu::Context& context) {
  const Size size = inputs.color.desc.size;
  if (history.images.back().motion.desc.size != size) {
    history = {.frames = history.frames};
    for (PostHistory::Images& images : history.images) {
      images.color = context.create_texture(target_desc(size), "TAA's history");
      images.motion = context.create_texture(target_desc(size), "TAA's history");
    }
  }
  std::swap(history.images.front(), history.images.back());
  const Vec2 jitter = PostChain::jitter(history);
  const DMat4 to_clip = clip_from_pixel(size);
  return {.last_pixel_from_pixel =
              Mat4{glm::inverse(to_clip) * inputs.previous_clip_from_eye * inputs.viewpoint.eye_from_clip * to_clip},
          .jitter = jitter,
          .least_share = history.count_frame(inputs.repeat),
          .color = &history.images.front().color,
          .motion = &history.images.front().motion};
}

std::vector<PostPass> all_passes(const ViewSettings& settings, Size size, const TemporalFrame& temporal) {
  std::vector<PostPass> passes = built_in_passes(settings, size, temporal);
  std::ranges::move(user_passes(settings.effects, size), std::back_inserter(passes));
  return passes;
}

/// A step, ready to record.
struct Work {
  const PostPass* pass = nullptr;
  const PostProgram* program = nullptr;
  const gpu::Texture* target = nullptr;
  gpu::BindGroup group{};
};

void record(std::span<const Work> steps, Timeline& timeline, gpu::Commands& commands) {
  for (auto step = steps.begin(); step != steps.end();) {
    const std::string_view name = step->pass->node.name;
    timeline.begin(name);
    if (step->program->drawing) {
      gpu::RenderPass pass =
          commands.render(name, {.colors = {{.view = &step->target->view, .clear = Color::transparent()}}});
      pass.use(step->program->drawing);
      pass.bind(0, step->group);
      pass.draw(3);
      ++step;
      continue;
    }
    gpu::ComputePass pass = commands.compute(name);
    for (; step != steps.end() && step->program->kernel && step->pass->node.name == name; ++step) {
      const Size size = step->pass->node.size;
      const Size group = step->pass->user != nullptr ? step->pass->user->workgroup : built_in_workgroup;
      pass.bind(0, step->group);
      pass.dispatch(step->program->kernel, divide_up(size.width, group.width), divide_up(size.height, group.height));
    }
  }
}

}  // namespace

// A lattice with one point in each of 16 rows and 16 columns, so that a whole round weighs upright and level edges
// evenly. Each frame's point is far from the last, so the first few are spread well too.
Vec2 PostChain::jitter(const PostHistory& history) {
  const Vec2 cell{((history.frames * 7) + 8) % jitter_frames, ((history.frames * 3) + 7) % jitter_frames};
  return ((cell + 0.5F) / static_cast<float>(jitter_frames)) - 0.5F;
}

PassPlan PostChain::plan_working(std::vector<PostPass>& passes, gpu::Format direct, bool multisampled_depth) {
  for (;;) {
    const auto last = std::ranges::find_if(passes.rbegin(), passes.rend(),
                                           [](const PostPass& pass) { return pass.node.writes == image::color; });
    if (last != passes.rend() && last->draws_directly && direct != gpu::Format::none) {
      last->drawn = direct;
      last->node.has_own_target = true;
    }
    PassPlan plan = plan_color(passes, given_images);
    std::vector<const EffectPass*> broken;
    for (const PassPlan::Step& step : plan.steps) {
      if (programs_.get(passes[step.pass], multisampled_depth) == nullptr) {
        broken.push_back(passes[step.pass].user);
      }
    }
    if (broken.empty()) {
      return plan;
    }
    // The next plan may need passes whose colour a broken one would have painted over.
    std::erase_if(passes, [&](const PostPass& pass) { return std::ranges::count(broken, pass.user) > 0; });
    drop_starved(passes);
  }
}

void PostChain::build_pipelines(const ViewSettings& settings, gpu::Format direct, std::uint32_t depth_samples) {
  constexpr Size large{4096, 4096};  // so that bloom has every kind of step
  std::vector<PostPass> passes = all_passes(settings, large, {});
  plan_working(passes, direct, depth_samples > 1);
}

void PostChain::upload_uniforms(const PostInputs& inputs, std::span<const PostPass> passes, const PassPlan& plan,
                                gpu::Commands& commands) {
  const Size size = inputs.color.desc.size;
  DMat4 metres_from_eye{inputs.metres_per_unit};
  metres_from_eye[3][3] = 1;
  EffectUniforms uniforms{
      .point_from_pixel = Mat4{metres_from_eye * inputs.viewpoint.eye_from_clip * clip_from_pixel(size)},
      .forward = inputs.viewpoint.uniforms.forward,
      .perspective = inputs.viewpoint.uniforms.perspective,
      .picture_size = {size.width, size.height},
      .depth_corner = {inputs.viewport.x, inputs.viewport.y},
      .time = static_cast<float>(inputs.time),
      .dither = inputs.viewpoint.uniforms.dither,
      .clock = ShaderClock::at(inputs.time)};
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    if (index == uniforms_.size()) {
      uniforms_.push_back(cache_.context().create_buffer(sizeof uniforms, gpu::use::uniform, "an effect's uniforms"));
    }
    const PostPass& pass = passes[plan.steps[index].pass];
    uniforms.parameters = pass.parameters;
    uniforms.size = {pass.node.size.width, pass.node.size.height};
    commands.write(uniforms_[index], uniforms);
  }
}

const gpu::Texture* PostChain::run(const PostInputs& inputs, PostHistory& history, const FrameTargets& pooled,
                                   Timeline& timeline, gpu::Commands& commands) {
  timeline.begin("plan_effects");
  gpu::Context& context = cache_.context();
  TemporalFrame temporal;
  if (inputs.settings.effects.taa) {
    temporal = advance(history, inputs, context);
  } else {
    history = {};
  }
  const bool multisampled = inputs.depth != nullptr && inputs.depth->desc.samples > 1;
  const gpu::Format direct = inputs.direct != nullptr ? inputs.direct->desc.format : gpu::Format::none;
  std::vector<PostPass> passes = all_passes(inputs.settings, inputs.color.desc.size, temporal);
  const PassPlan plan = plan_working(passes, direct, multisampled);
  upload_uniforms(inputs, passes, plan, commands);

  std::vector<const gpu::Texture*> targets;
  targets.reserve(plan.targets.size());
  for (const Size size : plan.targets) {
    targets.push_back(&pooled.take(target_desc(size)));
  }
  const gpu::TextureView depth = inputs.depth != nullptr ? context.depth_view(*inputs.depth) : gpu::TextureView{};
  const auto view_of = [&](const gpu::Texture* texture) { return texture != nullptr ? &texture->view : nullptr; };
  const PostHistory::Images& last = history.images.back();
  const std::array<const gpu::TextureView*, given_images.size()> given{
      &inputs.color.view, &depth, view_of(inputs.light), view_of(inputs.surface), &last.color.view, &last.motion.view};

  std::vector<const gpu::Texture*> written(passes.size());
  std::vector<Work> work;
  for (const PassPlan::Step& step : plan.steps) {
    const PostPass& pass = passes[step.pass];
    const PostProgram& program = *programs_.get(pass, multisampled);
    const gpu::Texture* own = pass.target != nullptr ? pass.target : inputs.direct;
    const gpu::Texture* target = written[step.pass] = step.target ? targets[*step.target] : own;
    std::vector<gpu::Binding> bindings{uniforms_[work.size()], cache_.smooth_sampler(),
                                       program.kernel ? gpu::Binding{target->view} : gpu::Binding{}};
    for (std::size_t read = 0; read < step.sources.size(); ++read) {
      const auto place = std::ranges::find(given_images, pass.node.reads[read]) - given_images.begin();
      bindings.emplace_back(step.sources[read] ? written[*step.sources[read]]->view
                                               : *given.at(static_cast<std::size_t>(place)));
    }
    // Not kept, or it would keep targets alive after their view.
    work.push_back({&pass, &program, target, gpu::CachedBindGroup{}.get(context, program.layout, bindings)});
  }
  record(work, timeline, commands);
  programs_.end_frame();
  const gpu::Texture* result = work.empty() ? &inputs.color : work.back().target;
  return result == inputs.direct ? nullptr : result;
}

}  // namespace myriad::render
