#include "render/frame.hpp"

namespace myriad::render {
namespace {

OutputKey output_of(const Canvas& canvas, const SceneMirror& mirror) {
  FrameUniforms lights;
  mirror.lights.describe(lights);
  OutputKey output = canvas.output();
  output.lamps = lights.lamp_count > 0;
  return output;
}

bool may_occlude(const ViewSettings& settings, const Canvas& canvas) {
  // Through a wireframe, hidden objects show.
  return settings.occlusion && settings.culling && !settings.plain && canvas.depth_is_readable() &&
         settings.debug != DebugView::wireframe;
}

class Frame : FrameInputs {
 public:
  explicit Frame(const FrameInputs& inputs)
      : FrameInputs{inputs},
        memory_{view.memory},
        canvas_{destination, settings, workshop.context.capabilities()},
        output_{output_of(canvas_, resources.mirror)},
        uniforms_{viewpoint.uniforms} {}

  std::shared_ptr<FrameReport> record() {
    begin();
    sort_blended();
    cull(Phase::first);
    if (occlusion_.occludes) {
      draw("opaque", true, false);
      build_pyramid();
      cull(Phase::second);
    }
    draw("forward", !occlusion_.occludes, true);
    if (canvas_.is_aside()) {
      timeline.begin("composite");
      canvas_.finish(workshop.kit, commands);
    }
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

    const Rect& area = canvas_.viewport();
    const Color& background = canvas_.background();
    uniforms_.viewport = {area.x, area.y, area.width, area.height};
    uniforms_.background = {background.r, background.g, background.b, background.a};
    uniforms_.ambient = {scene.ambient.r, scene.ambient.g, scene.ambient.b};
    uniforms_.sample_reach = output_.multisampled ? 0.5F : 0;
    uniforms_.batch_shift = resources.visibility.batch_shift();
    resources.mirror.lights.describe(uniforms_);
    choose_culling();
    commands.write(workshop.kit.frame_uniforms(), uniforms_);

    if (settings.statistics) {
      if (!resources.notes || resources.notes_version != resources.mirror.appearance_version) {
        resources.notes_version = resources.mirror.appearance_version;
        resources.notes = std::make_shared<const BatchNotes>(scene, resources.mirror);
      }
      report_ = std::make_shared<FrameReport>(scene, resources.notes);
    }
  }

  void choose_culling() {
    const bool replays = settings.freeze_culling && memory_.frozen;
    if (!replays) {
      memory_.frozen = settings.freeze_culling ? std::optional{viewpoint} : std::nullopt;
    }
    if (on_gpu_ && !replays && may_occlude(settings, canvas_)) {
      occlusion_ = memory_.occlusion->decide(memory_.frames);
      // A hand-made occluder may change the picture, so it must not come and go.
      occlusion_.occludes =
          (occlusion_.occludes || !scene.occluders.empty()) && workshop.pyramid.plan(uniforms_, commands);
    }
    const bool every_state_is_read = settings.statistics || settings.freeze_culling;
    uniforms_.options |= (occlusion_.occludes ? option::occludes : 0) | (replays ? option::replays : 0) |
                         (settings.culling && !every_state_is_read ? option::skips_chunks : 0);
  }

  void sort_blended() {
    timeline.begin("sort");
    memory_.sorted.build(scene, resources.mirror, memory_.frozen ? *memory_.frozen : viewpoint, viewpoint,
                         settings.plain, uniforms_.batch_shift);
    memory_.sorted.upload(commands);
  }

  void cull(Phase phase) {
    if (!on_gpu_) {
      return;
    }
    timeline.begin(phase == Phase::first ? "cull" : "cull_again");
    resources.visibility.run(phase, workshop.pyramid.buffer(), memory_.history, commands);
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

  void draw(std::string_view name, bool first, bool last) {
    timeline.begin(name);
    ForwardPass& forward = resources.forward;
    gpu::RenderPass pass = commands.render(name, canvas_.pass(first, last));
    forward.begin(pass);
    if (first && canvas_.needs_background()) {
      forward.draw_background(pass, output_);
    }
    const auto draw_list = [&](const auto& list) {
      forward.draw(pass, output_, list);
      if (output_.debug == DebugView::bounds) {
        forward.draw_bounds(pass, output_, list);
      }
    };
    if (on_gpu_) {
      draw_list(resources.visibility.lists());
    }
    if (last) {
      draw_list(memory_.sorted);
    }
  }

  void build_pyramid() {
    const gpu::Texture* occluders = nullptr;
    if (!scene.occluders.empty()) {
      timeline.begin("occluders");
      const Rect& area = canvas_.viewport();
      occluders = &workshop.targets.take({{area.width, area.height}, gpu::Format::depth32}, targets);
      workshop.occluders.draw(scene, viewpoint, *occluders, commands);
    }
    timeline.begin("pyramid");
    workshop.pyramid.build(canvas_.depth(), occluders, uniforms_, commands);
  }

  void end() {
    if (occlusion_.wants_counts) {
      const OcclusionPolicy::Counts known{.occluded = occlusion_.occludes,
                                          .pixels = std::uint64_t{uniforms_.viewport.z} * uniforms_.viewport.w};
      commands.when_done([policy = memory_.occlusion, work = std::move(work_), counts = known]() mutable {
        for (const auto& [total, pages] :
             {std::pair{&counts.candidates, &work[0]}, std::pair{&counts.hidden, &work[1]}}) {
          for (const gpu::Readback& page : *pages) {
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
      report_->close(view.frames, memory_use(), timeline.end());
    }
  }

  [[nodiscard]] MemoryUse memory_use() const {
    const SceneMirror& mirror = resources.mirror;
    MemoryUse use{.objects = mirror.objects.bytes() + mirror.appearances.bytes() + mirror.lights.buffer().size,
                  .geometry = mirror.geometry.bytes(),
                  .textures = mirror.materials.texture_bytes(),
                  .visibility = resources.visibility.bytes() + workshop.pyramid.buffer().size +
                                memory_.sorted.item_buffer().size + memory_.sorted.draw_buffer().size,
                  .staging = workshop.staging.bytes()};
    for (const PageHistory& page : memory_.history) {
      use.visibility += page.states.size;
    }
    for (const PooledTexture& texture : targets) {
      use.targets += texture->desc.bytes();
    }
    return use;
  }

  ViewState::Memory& memory_;
  Canvas canvas_;
  OutputKey output_;
  FrameUniforms uniforms_;
  bool on_gpu_ = false;
  OcclusionPolicy::Decision occlusion_;
  std::array<std::vector<gpu::Readback>, 2> work_;  // for each phase and page
  std::shared_ptr<FrameReport> report_;
};

}  // namespace

std::shared_ptr<FrameReport> record_frame(const FrameInputs& inputs) { return Frame{inputs}.record(); }

void build_pipelines(Workshop& workshop, SceneResources& resources, const ViewSettings& settings,
                     const Destination& destination) {
  const Canvas canvas{destination, settings, workshop.context.capabilities()};
  const OutputKey output = output_of(canvas, resources.mirror);
  canvas.build_pipelines(workshop.kit);
  resources.forward.build_pipelines(output, canvas.needs_background());
  resources.visibility.build_pipelines();
  if (may_occlude(settings, canvas)) {
    workshop.pyramid.build_pipelines(output.samples());
  }
}

}  // namespace myriad::render
