#include "render/frame.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "base/in_use.hpp"
#include "render/forward/glass_copy.hpp"
#include "render/frame_plan.hpp"
#include "render/sections/cap_pass.hpp"
#include "render/shadows/shadow_pass.hpp"
#include "render/visibility/flat_depth.hpp"

namespace myriad::render {
namespace {

class Frame : FrameInputs {
 public:
  explicit Frame(const FrameInputs& inputs)
      : FrameInputs{inputs},
        memory_{view.memory},
        plan_{scene, resources.mirror, settings, destination, workshop.context.capabilities()},
        canvas_{plan_.canvas},
        output_{plan_.output},
        drawn_from_{viewpoint},
        uniforms_{drawn_from_.uniforms} {}

  std::shared_ptr<FrameReport> record() {
    begin();
    pose();
    prepare_light();
    sort();
    cull(Phase::first);
    if (occlusion_.occludes) {
      draw("opaque", false, false, [&](ForwardPass& pass) { draw_opaque(pass); });
      build_pyramid();
      cull(Phase::second);
    }
    draw_the_rest();
    post_process();
    end();
    return report_;
  }

 private:
  void begin() {
    timeline.begin("setup");
    if (memory_.scene_serial != resources.serial) {
      memory_ = {.scene_serial = resources.serial};
    }
    ++memory_.frames;
    canvas_.take_textures(workshop.targets, targets);
    on_gpu_ = !settings.plain && !resources.mirror.objects.pages().empty();
    resources.visibility.begin(memory_.history, commands);
    track_motion();

    const Rect& area = canvas_.viewport();
    const Color& background = canvas_.background();
    const LightTable& lights = resources.mirror.lights;
    uniforms_.viewport = {area.x, area.y, area.width, area.height};
    uniforms_.background = {rgb(background), background.a};
    uniforms_.ambient = rgb(scene.ambient);
    uniforms_.sample_reach = output_.multisampled ? 0.5F : 0;
    uniforms_.batch_shift = resources.visibility.batch_shift();
    uniforms_.toward_sun = lights.sun().toward_light;
    uniforms_.sun_color = lights.sun().color;
    uniforms_.lamp_count = output_.clusters ? lights.ranged().first : lights.ranged().end();
    uniforms_.time = static_cast<float>(scene.time);
    uniforms_.clock = ShaderClock::at(scene.time);
    uniforms_.dither = settings.dither && gpu::is_srgb(output_.color) && output_.debug == DebugView::none ? 1 : 0;
    uniforms_.sprite_clocks = Vec2{clocks_of(scene) - epochs_of(scene)};
    uniforms_.metres_per_unit = static_cast<float>(scene.options.metres_per_unit);
    choose_culling();

    if (settings.statistics) {
      if (!resources.notes || resources.notes_version != resources.mirror.appearance_version) {
        resources.notes_version = resources.mirror.appearance_version;
        resources.notes = std::make_shared<const BatchNotes>(scene, resources.mirror);
      }
      report_ = std::make_shared<FrameReport>(scene, resources.notes);
    }
  }

  /// Under TAA, jitters the view, finds where it was, and makes room for where the objects were.
  void track_motion() {
    if (!output_.motion) {
      for (PageHistory& page : memory_.history) {
        page.previous_objects = {};
      }
      return;
    }
    drawn_from_ = viewpoint.jittered(PostChain::jitter(memory_.post), canvas_.picture());
    const Viewpoint& before = memory_.previous ? *memory_.previous : viewpoint;
    previous_clip_from_eye_ = glm::translate(glm::inverse(before.eye_from_clip), viewpoint.origin - before.origin);
    uniforms_.previous_clip_from_eye = Mat4{previous_clip_from_eye_};
    for (std::size_t page = 0; page < memory_.history.size(); ++page) {
      gpu::Buffer& kept = memory_.history[page].previous_objects;
      memory_.history[page].previous_version *= kept.handle ? 1 : 0;
      commands.grow(kept, resources.mirror.objects.pages()[page].objects.size, gpu::use::storage, "the last poses",
                    kept.size);
    }
  }

  void choose_culling() {
    const bool replays = settings.freeze_culling && memory_.frozen;
    if (!replays) {
      memory_.frozen = settings.freeze_culling ? std::optional{viewpoint} : std::nullopt;
    }
    if (on_gpu_ && !replays && plan_.may_occlude) {
      occlusion_ = memory_.occlusion->decide(memory_.frames);
      // A hand-made occluder may change the picture, so it must not come and go.
      occlusion_.occludes =
          (occlusion_.occludes || !scene.occluders.empty()) && workshop.pyramid.plan(uniforms_, commands);
    }
    const bool every_state_is_read = settings.statistics || settings.freeze_culling;
    const std::optional<Viewpoint> before = std::exchange(memory_.previous, viewpoint);
    const bool moved =
        !before || before->origin != viewpoint.origin || before->eye_from_clip != viewpoint.eye_from_clip;
    uniforms_.eye_travel = before ? static_cast<float>(glm::distance(before->origin, viewpoint.origin)) : 0;
    // A seed would show for a frame behind a hand-made occluder.
    uniforms_.options |= moved && scene.occluders.empty() ? option::seeds : 0;
    uniforms_.options |= (occlusion_.occludes ? option::occludes : 0) | (replays ? option::replays : 0) |
                         (settings.culling && !every_state_is_read ? option::skips_chunks : 0);
  }

  void sort() {
    std::vector<float> emitter_depths;
    if (output_.purpose == Purpose::color) {
      emitter_depths = resources.particles.prepare(*this, drawn_from_);
    }
    timeline.begin("sort");
    memory_.sorted.build({scene, resources.mirror, memory_.frozen ? *memory_.frozen : viewpoint, viewpoint,
                          settings.plain, plan_.order_independent, uniforms_.batch_shift, emitter_depths});
    memory_.sorted.upload(commands);
  }

  /// Plans the shadow maps, and poses the deformed nodes that they or the camera are about to see.
  void pose() {
    PoseTable::Sight sight{viewpoint.origin, settings.layers,
                           (uniforms_.options & option::culls) == 0 || settings.freeze_culling};
    if (output_.sun_shadows || output_.lamp_shadows) {
      sight.volumes = plan_shadows(*this);
    } else if (output_.purpose == Purpose::color) {
      memory_.shadows = {};
    }
    if (in_use::rigs && resources.mirror.poses.any_outdated()) {
      timeline.begin("pose");
      sight.volumes.insert(sight.volumes.begin(), uniforms_.planes);
      resources.mirror.poses.update(scene, resources.mirror.appearances, sight, commands);
    }
  }

  void prepare_light() {
    if (output_.sun_shadows || output_.lamp_shadows) {
      timeline.begin("shadows");
      shadow_draws_ = draw_shadows(*this, uniforms_);
    }
    commands.write(workshop.kit.frame_uniforms(), uniforms_);
    if (output_.clusters) {
      timeline.begin("lamps");
      const LightTable& lights = resources.mirror.lights;
      workshop.clusters.build(drawn_from_, canvas_.picture(), lights.buffer(), lights.ranged(), commands);
    }
    if (plan_.caps && !memory_.history.empty()) {
      timeline.begin("caps");
      cap_inputs_ = count_cut_solids(*this, canvas_);
    }
  }

  void cull(Phase phase) {
    if (!on_gpu_) {
      return;
    }
    const std::string_view name = phase == Phase::first ? "cull" : "cull_again";
    timeline.begin(name);
    resources.visibility.run(phase, name, workshop.pyramid.buffer(), memory_.history, commands);
    if (report_) {
      report_->add_lists(resources.visibility.lists(), commands);
    }
    if (occlusion_.wants_counts) {
      for (const PageLists& lists : resources.visibility.lists()) {
        work_[static_cast<std::size_t>(phase)].push_back(
            commands.read(lists.counters, (counter::work + 1) * sizeof(std::uint32_t)));
      }
    }
  }

  const gpu::BindGroup& frame_group() {
    Kit& kit = workshop.kit;
    SceneMirror& mirror = resources.mirror;
    const ShadowMaps& shadows = memory_.shadows;
    const bool shadowed = !shadows.maps().empty();
    return kit.group(memory_.frame_groups[behind_glass_ != nullptr ? 1 : 0], frame_layout,
                     {kit.frame_uniforms(), mirror.materials.rows().buffer(), mirror.materials.data(),
                      mirror.lights.buffer(), kit.brdf_table().view, kit.mip_sampler(), mirror.surroundings.uniforms(),
                      mirror.surroundings.reflections(), mirror.surroundings.backdrop(), workshop.clusters.buffer(),
                      shadowed ? shadows.uniforms() : workshop.no_shadows,
                      (shadowed ? shadows.texture() : workshop.no_shadow_maps).view, kit.shadow_sampler(),
                      behind_glass_ != nullptr ? behind_glass_->view : kit.placeholder()});
  }

  /// A pass on the canvas. `resolves` makes its picture readable.
  template <class Record>
  void draw(std::string_view name, bool resolves, bool last, const Record& record_draws) {
    timeline.begin(name);
    const bool first = !std::exchange(begun_, true);
    gpu::RenderPass pass = commands.render(name, canvas_.pass(first, resolves || last, last));
    ForwardPass forward{sources(), pass, output_, frame_group()};
    if (first && canvas_.needs_background()) {
      forward.fill(fill_pipeline(workshop.kit, Fill::background, output_));
    }
    record_draws(forward);
  }

  void draw_lists(ForwardPass& pass) const {
    if (on_gpu_) {
      pass.draw(resources.mirror.appearances.batches(), resources.visibility.lists());
    }
  }

  void draw_opaque(ForwardPass& pass) const {
    draw_lists(pass);
    if (on_gpu_ && output_.debug == DebugView::bounds) {
      pass.draw_bounds(resources.visibility.lists());
    }
  }

  void draw_the_rest() {
    Kit& kit = workshop.kit;
    const SortedList& sorted = memory_.sorted;
    const bool copies = sorted.transmits() && canvas_.is_aside();
    const bool averages = plan_.order_independent && !sorted.runs(Stage::blended).empty();
    const auto draw_blended = [&](ForwardPass& pass) {
      if (!averages) {
        pass.draw(sorted, Stage::blended, &resources.particles);
      }
      pass.draw(sorted, Stage::added, &resources.particles);
      if (output_.debug == DebugView::bounds) {
        pass.draw_bounds(sorted);
      }
    };
    const auto draw_glass = [&](ForwardPass& pass) {
      pass.draw(sorted, Stage::transmissive);
      if (!averages) {
        draw_blended(pass);
      }
    };

    draw("forward", copies, !copies && !averages, [&](ForwardPass& pass) {
      draw_opaque(pass);
      pass.draw(sorted, Stage::opaque);
      if (plan_.sky) {
        pass.fill(fill_pipeline(kit, *plan_.sky, output_));
      }
      if (cap_inputs_) {
        pass.fill(fill_pipeline(kit, Fill::caps, output_), &cap_inputs_);
      }
      if (!copies) {
        draw_glass(pass);
      }
    });
    if (copies) {
      timeline.begin("glass_copy");
      behind_glass_ = &copy_for_glass(*this, canvas_);
      draw("glass", false, !averages, draw_glass);
    }
    if (averages) {
      const gpu::BindGroup sums = sum_blended();
      draw("average", false, true, [&](ForwardPass& pass) {
        pass.fill(fill_pipeline(kit, Fill::average, output_), &sums);
        draw_blended(pass);
      });
    }
  }

  /// Returns group 1 of Fill::average.
  gpu::BindGroup sum_blended() {
    timeline.begin("weighted");
    const Canvas::Layer sum = canvas_.take_layer(light_format);
    const Canvas::Layer revealed = canvas_.take_layer(revealed_format);
    gpu::RenderPassDesc desc = canvas_.pass(false, false, false);
    desc.colors = {sum.attachment(Color::transparent(), true, true), revealed.attachment(Color{}, true, true)};
    if (output_.surface) {
      desc.colors.push_back(canvas_.surface().attachment({}, false, false));
    }
    gpu::RenderPass pass = commands.render("weighted", desc);
    ForwardPass{sources(), pass, plan_.weighted_output(), frame_group()}.draw(memory_.sorted, Stage::blended);
    gpu::CachedBindGroup group;
    return workshop.kit.group(group, average_layout, {sum.flat->view, revealed.flat->view});
  }

  void build_pyramid() {
    const gpu::Texture* occluders = nullptr;
    if (!scene.occluders.empty() && !output_.sections) {  // a cut may open what was promised to be solid
      timeline.begin("occluders");
      occluders = &workshop.targets.take({canvas_.picture(), gpu::Format::depth32}, targets);
      workshop.occluders.draw(scene, drawn_from_, *occluders, commands);
    }
    timeline.begin("pyramid");
    if (canvas_.needs_flat_depth()) {
      flat_depth_.emplace(static_cast<const FrameInputs&>(*this), canvas_);
      flat_depth_->add([&](ForwardPass& pass) { draw_lists(pass); });
    }
    workshop.pyramid.build(flat_depth_ ? flat_depth_->lower_bound() : canvas_.depth(), occluders, uniforms_, commands);
  }

  const gpu::Texture& depth_for_effects() {
    if (!canvas_.needs_flat_depth()) {
      return canvas_.depth();
    }
    FlatDepth& flat = flat_depth_ ? *flat_depth_ : flat_depth_.emplace(static_cast<const FrameInputs&>(*this), canvas_);
    flat.add([&](ForwardPass& pass) {
      draw_lists(pass);
      pass.draw(memory_.sorted, Stage::opaque);
      pass.draw(memory_.sorted, Stage::transmissive);
    });
    return flat.texture();
  }

  void post_process() {
    if (!canvas_.post().any) {
      memory_.post = {};
    }
    if (!canvas_.is_aside()) {
      return;
    }
    const gpu::Texture* picture = canvas_.cropped(canvas_.color(), commands);
    if (canvas_.post().any) {
      picture = workshop.post.run(
          {settings, drawn_from_, *picture, canvas_.cropped(canvas_.light(), commands),
           canvas_.cropped(canvas_.surface(), commands), canvas_.post().depth ? &depth_for_effects() : nullptr,
           canvas_.viewport(), previous_clip_from_eye_, scene.options.metres_per_unit, scene.time, repeat,
           canvas_.direct()},
          memory_.post, targets, timeline, commands);
    }
    if (picture != nullptr) {
      timeline.begin("composite");
      canvas_.finish(workshop.kit, *picture, commands);
    }
  }

  void end() {
    for (std::size_t index = 0; output_.motion && index < memory_.history.size(); ++index) {
      const ObjectPages::Page& page = resources.mirror.objects.pages()[index];
      if (std::exchange(memory_.history[index].previous_version, page.version) != page.version) {
        commands.copy(page.objects, memory_.history[index].previous_objects, page.objects.size);
      }
    }
    if (occlusion_.wants_counts) {
      const OcclusionPolicy::Counts known{.occluded = occlusion_.occludes,
                                          .pixels = std::uint64_t{uniforms_.viewport.z} * uniforms_.viewport.w};
      commands.when_done([policy = memory_.occlusion, work = std::move(work_), counts = known]() mutable {
        for (const auto& [total, pages] :
             {std::pair{&counts.candidates, &work[0]}, std::pair{&counts.hidden, &work[1]}}) {
          for (const gpu::Readback& page : *pages) {
            if (!page->mapped()) {
              return;  // the device is lost, as the next frame will say
            }
            *total += page->as<std::uint32_t>()[counter::work];
          }
        }
        policy->observe(counts);
      });
    }
    ++view.frames;
    if (report_) {
      if (on_gpu_) {
        report_->add_states(resources.visibility.lists(), memory_.history, commands);
      }
      report_->add_sorted(memory_.sorted);
      report_->close({.frame = view.frames, .draws = {.shadow = std::move(shadow_draws_)}, .memory = memory_use()},
                     timeline.end());
    }
  }

  [[nodiscard]] MemoryUse memory_use() const {
    const SceneMirror& mirror = resources.mirror;
    MemoryUse use{.objects = mirror.objects.bytes() + mirror.appearances.bytes() + mirror.lights.buffer().size,
                  .geometry = mirror.geometry.bytes(),
                  .textures = mirror.materials.texture_bytes() + mirror.surroundings.bytes(),
                  .visibility = resources.visibility.bytes() + resources.depth_visibility.bytes() +
                                workshop.clusters.buffer().size + resources.particles.bytes() +
                                workshop.pyramid.buffer().size + memory_.sorted.item_buffer().size +
                                memory_.sorted.draw_buffer().size,
                  .targets = one_off ? 0 : memory_.shadows.bytes(),
                  .staging = workshop.staging.bytes()};
    for (const PageHistory& page : memory_.history) {
      use.visibility += page.states.size + page.previous_objects.size;
    }
    for (const PostHistory::Images& images : memory_.post.images) {
      use.targets += images.color.desc.bytes() + images.motion.desc.bytes();
    }
    for (const PooledTexture& texture : targets) {
      use.targets += texture->desc.bytes();
    }
    return use;
  }

  ViewState::Memory& memory_;
  FramePlan plan_;
  Canvas& canvas_;
  const OutputKey& output_;
  Viewpoint drawn_from_;  // with the jitter
  FrameUniforms& uniforms_;
  DMat4 previous_clip_from_eye_{1};
  bool on_gpu_ = false;
  bool begun_ = false;
  OcclusionPolicy::Decision occlusion_;
  std::array<std::vector<gpu::Readback>, 2> work_;  // for each phase and page
  std::optional<FlatDepth> flat_depth_;
  gpu::BindGroup cap_inputs_;
  const gpu::Texture* behind_glass_ = nullptr;
  std::vector<std::uint64_t> shadow_draws_;
  std::shared_ptr<FrameReport> report_;
};

}  // namespace

std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs) { return Frame{inputs}.record(); }

}  // namespace myriad::render
