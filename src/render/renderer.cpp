#include <chrono>
#include <deque>
#include <glm/gtc/quaternion.hpp>
#include <myriad/renderer.hpp>

#include "base/fail.hpp"
#include "render/frame_pipelines.hpp"
#include "render/snapshot.hpp"
#include "render/views/many_views.hpp"
#include "scene/visibility_rules.hpp"

namespace myriad {
namespace {

using namespace render;

constexpr std::size_t frames_in_flight = 3;
/// Up to this many, setting up an ordinary frame takes longer than drawing it, on any device.
constexpr std::uint64_t pixels_of_a_small_view = 1U << 16U;

/// The part of `wanted` inside a picture, which may be empty.
Rect clip(const Rect& wanted, Size picture) {
  return {wanted.x, wanted.y, std::min(wanted.width, picture.width - std::min(wanted.x, picture.width)),
          std::min(wanted.height, picture.height - std::min(wanted.y, picture.height))};
}

bool is_empty(const Rect& area) { return area.width == 0 || area.height == 0; }

StillRequest still_for(Size size, const CaptureOptions& options) {
  if (size.width == 0 || size.height == 0) {
    fail(ErrorCode::invalid_argument, "a capture cannot be {}x{} pixels", size.width, size.height);
  }
  const Detail of_channels = has_data(options) ? Detail::full : Detail::coarse_specks;
  return {options.view, size, options.automatic_levels ? Detail::as_a_view : of_channels};
}

SnapshotRequest request_for(Size size, const CaptureOptions& options) {
  return {still_for(size, options), {0, 0, size.width, size.height}, options.color, has_data(options)};
}

ViewsRequest request_for(Size size, const CaptureOptions& options, const ViewsOptions& views) {
  ViewsRequest request{still_for(size, options), options, views.on_gpu};
  if (ViewSettings& settings = request.settings; !views.as_captures) {
    settings.shadows.map_size = std::min(settings.shadows.map_size, shadow_map_size_for(size));
    request.prefers_atlas = std::uint64_t{size.width} * size.height <= pixels_of_a_small_view;
  }
  return request;
}

/// Whether a capture needs what only `render_views` has.
bool needs_arrays(const Camera& camera, const CaptureOptions& options) {
  return is_curved(camera.lens) || options.linear_color || (options.depth && options.depth_along_ray) ||
         options.base_color || options.positions || options.objects || options.flow != nullptr;
}

constexpr ViewsOptions as_a_capture{.as_captures = true};

Capture capture_of(const Snapshot& snapshot, const CaptureOptions& options, const SceneOptions& scene) {
  Capture capture;
  if (snapshot.color) {
    capture.color = straight_image(*snapshot.color, *scene.jobs);
  }
  if (snapshot.data) {
    read_channels(*snapshot.data, options, scene, capture);
  }
  if (snapshot.report) {
    capture.stats = snapshot.report->stats();
  }
  return capture;
}

template <class Make>
auto result_of(const Make& make) {
  using Made = Result<decltype(make())>;
  try {
    return Made{make()};
  } catch (const Error& error) {
    return Made{error};
  }
}

std::vector<PickSample> pick_samples(const Captures& seen, const Camera& camera, Rect area, double metres_per_unit) {
  return nearest_of_each({area.width, area.height}, [&, ids = seen.ids(), depth = seen.depth()](
                                                        std::uint32_t across, std::uint32_t down, bool whole) {
    const std::uint32_t x = area.x + across;
    const std::uint32_t y = area.y + down;
    PickSample sample{ids.at(0, x, y), depth.at(0, x, y)};
    if (whole) {
      sample.hit = {{},
                    seen.labels().at(0, x, y),
                    camera.unproject({x + 0.5, y + 0.5, sample.depth / metres_per_unit}, seen.size()),
                    seen.normals().at(0, x, y)};
    }
    return sample;
  });
}

std::vector<PickHit> hits_of(std::vector<PickSample> samples, const std::function<Node(std::uint32_t)>& node_of) {
  std::vector<PickHit> hits;
  for (PickSample& sample : samples) {
    sample.hit.node = node_of(sample.id);
    if (sample.hit.node) {
      hits.push_back(sample.hit);
    }
  }
  return hits;
}

}  // namespace

struct Renderer::State {
  explicit State(Device given) : device{std::move(given)} {}

  /// Starts afresh if the device has found, too late, that what it was given was void.
  void follow_mistakes() {
    if (const std::uint32_t found = context.late_mistakes(); found != mistakes) {
      capture_targets.clear();
      pick_targets.clear();
      views_targets.clear();
      replaceable.emplace(context);
      mistakes = found;
    }
  }

  /// For the callback of a capture or pick that is recorded now.
  [[nodiscard]] auto check_not_void() const {
    return [&gpu = context, before = mistakes] {
      if (gpu.late_mistakes() != before) {
        fail(ErrorCode::device, "the GPU refused this picture; ask again, and a warning or an error will say why");
      }
    };
  }

  void wait_for_room() {
    const auto start = std::chrono::steady_clock::now();
    for (; submissions.size() >= frames_in_flight; submissions.pop_front()) {
      shared.context.advance(submissions.front());
    }
    waited += std::chrono::steady_clock::now() - start;
    context.advance();
    shared.handed_over.follow_stamps();
    context.collect();
  }

  /// Calls `record(scene_id, camera, settings, view)`, and runs users' callbacks, which may destroy any of those or the
  /// renderer. They run after the frame; but before one in a caller's encoder, as a capture must not overtake that.
  template <class Record>
  static void frame(const Renderer& renderer, const Scene& scene, const Camera& camera, const View& view,
                    WGPUCommandEncoderImpl* encoder, const Record& record) {
    State& state = of(renderer);
    if (!view.state_) {
      fail(ErrorCode::invalid_argument, "the View was moved from");
    }
    const std::shared_ptr<State> kept = renderer.state_;
    const std::uint32_t scene_id = id_of(scene);
    const Camera own_camera = camera;
    const ViewSettings own_settings = view.settings;
    const std::shared_ptr<ViewState> own_view = view.state_;
    state.wait_for_room();
    if (encoder != nullptr && !state.shared.handed_over.is_last(encoder)) {
      state.context.run_callbacks();
    }
    if (is_alive(scene_id)) {
      record(scene_id, own_camera, own_settings, own_view);
    }
    if (encoder == nullptr) {
      state.context.run_callbacks();
    }
  }

  /// `then` records what must follow the frame.
  void draw(std::uint32_t scene_id, const Camera& camera, const ViewSettings& settings,
            const std::shared_ptr<ViewState>& view, Destination destination, std::vector<PooledTexture> targets,
            WGPUCommandEncoderImpl* encoder,
            const std::function<void(std::vector<PooledTexture>&, gpu::Commands&)>& then) {
    const Rect viewport = settings.viewport.value_or(destination.area);
    destination.area = clip(viewport, destination.color.desc.size);
    if (is_empty(destination.area)) {
      return;
    }
    check_settings(settings);
    const Size picture{viewport.width, viewport.height};
    const auto viewpoint_for = [&](const ViewSettings& own) {
      Viewpoint made = make_viewpoint(camera, own, picture, {0, 0, destination.area.width, destination.area.height});
      made.uniforms.world = world_seen_by(scene_id, camera);
      return made;
    };
    Viewpoint viewpoint = viewpoint_for(settings);
    std::optional<ManyViews> curved;
    if (viewpoint.is_curved) {
      ViewsRequest request{{settings, picture, Detail::as_a_view, false},
                           {.linear_color = true},
                           true,
                           destination.color.desc.format != gpu::Format::rgba16_float};
      request.settings.statistics = false;
      request.settings.sky = settings.sky && !destination.keep;
      request.settings.background = destination.keep ? Color::transparent() : settings.background;
      curved.emplace(shared, scene_id, std::span{&camera, 1}, std::move(request));
    }
    const auto work = [&](SceneMirror& mirror, Timeline& timeline, gpu::Commands& commands) {
      if (settings.levels) {
        mirror.start_level_requests();
      }
      const std::uint32_t world = viewpoint.uniforms.world;
      const ViewSettings* earlier =
          curved ? nullptr : settings_while_compiling({shared, mirror, settings, destination, world}, *view);
      const ViewSettings& drawn = earlier != nullptr ? *earlier : settings;
      Repeat repeat = view->redraws.note(mirror, camera, drawn);
      if (earlier != nullptr) {
        viewpoint = viewpoint_for(drawn);
        view->redraws.note_unfinished();
      }
      repeat = repeat == Repeat::exact && destination.depth ? Repeat::likely : repeat;  // the caller's may have changed
      if (curved) {
        std::vector<PooledTexture> kept;
        show(*curved->record(mirror, kept, commands), destination, shared, targets, commands);
        keep_textures(targets, kept);
        mirror.awaited.note_started();  // an atlas starts none, and builds its pipelines as it draws
      } else if (auto report = record_frame({{shared, mirror, drawn, destination, world},
                                             viewpoint,
                                             *view,
                                             targets,
                                             timeline,
                                             commands,
                                             repeat})) {
        commands.when_done([report, weak = std::weak_ptr{view}] {
          if (const auto living = weak.lock()) {
            living->report = report;
          }
        });
      }
      if (then) {
        then(targets, commands);
      }
      view->targets = std::move(targets);
      if (encoder == nullptr) {
        submissions.push_back(commands.submit());
      } else {
        shared.handed_over.add(commands, encoder);
      }
    };
    // A texture keeps its picture, so nothing may be missing from it.
    shared.record(scene_id, then ? UploadBudget::unlimited : upload_budget, encoder, settings.statistics, work);
  }

  void draw_into(Texture target, std::uint32_t scene_id, const Camera& camera, ViewSettings settings,
                 const std::shared_ptr<ViewState>& view, WGPUCommandEncoderImpl* encoder) {
    if (is_compressed(target.format())) {
      fail(ErrorCode::invalid_argument, "a view cannot be drawn into the texture \"{}\", which is {}", target.name(),
           to_string(target.format()));
    }
    const Size size = target.size();
    settings.viewport.reset();
    // Drawn off screen and copied, so that the view may see its own last picture.
    std::vector<PooledTexture> held;
    const gpu::Texture& picture = shared.targets.take({size, gpu::Format::rgba8_srgb}, held);
    const auto copy_over = [&](std::vector<PooledTexture>& targets, gpu::Commands& commands) {
      Timeline untimed{false, commands};
      shared.mirrors.update(detail::Access::scene(target), UploadBudget::unlimited, untimed, commands)
          .overwrite(target, picture, std::bind_front(&FrameTargets::take, FrameTargets{shared.targets, targets}),
                     commands);
    };
    draw(scene_id, camera, settings, view, {.color = picture, .area = {0, 0, size.width, size.height}}, held, encoder,
         copy_over);
    view->redraws.note_into_texture();
  }

  /// `done`, if there is one, runs as the device's callbacks do.
  Captures draw_views(std::uint32_t scene_id, std::span<const Camera> cameras, const ViewsRequest& request,
                      std::function<void(Result<Captures>)> done) {
    ManyViews views{shared, scene_id, cameras, request};
    wait_for_room();
    std::shared_ptr<ViewResults> results;
    std::vector<PooledTexture> kept;
    shared.record(scene_id, request.upload_budget, nullptr, false,
                  [&](SceneMirror& mirror, Timeline&, gpu::Commands& commands) {
                    results = views.record(mirror, kept, commands);
                    if (done) {
                      commands.when_done([&gpu = context, results, callback = std::move(done)]() mutable {
                        gpu.defer([&gpu, arrived = std::move(results), call = std::move(callback)] {
                          call(result_of([&] {
                            arrived->context = gpu.shared_from_this();
                            arrived->take_arrived();
                            return ViewResults::wrap(arrived);
                          }));
                        });
                      });
                    } else {
                      results->context = context.shared_from_this();
                    }
                    submissions.push_back(results->submission = commands.submit());
                  });
    views_targets = std::move(kept);
    return ViewResults::wrap(results);
  }

  static State& of(const Renderer& renderer) {
    if (!renderer.state_) {
      fail(ErrorCode::invalid_argument, "the Renderer was moved from");
    }
    renderer.state_->follow_mistakes();
    return *renderer.state_;
  }

  Device device;
  gpu::Context& context = gpu::Context::of(device);
  std::uint32_t mistakes = context.late_mistakes();
  std::optional<RendererResources> replaceable{std::in_place, context};
  RendererResources& shared = *replaceable;
  std::deque<std::uint64_t> submissions;
  std::vector<PooledTexture> capture_targets;
  std::vector<PooledTexture> pick_targets;
  std::vector<PooledTexture> views_targets;
  std::chrono::duration<double> waited{0};
  std::uint64_t upload_budget = UploadBudget::unlimited;
};

Renderer::Renderer(const Device& device) : state_{std::make_shared<State>(device)} {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

const Device& Renderer::device() const { return State::of(*this).device; }

std::vector<std::string> Renderer::take_warnings() { return State::of(*this).shared.cache.take_warnings(); }

double Renderer::waited_seconds() const { return State::of(*this).waited.count(); }

void Renderer::render(const Scene& scene, const Camera& camera, View& view, const Target& target,
                      WGPUCommandEncoderImpl* encoder) {
  State& state = State::of(*this);
  const std::optional<Destination> destination = wrap_target(state.context, target);  // it holds the textures
  State::frame(*this, scene, camera, view, encoder, [&](auto&&... arguments) {
    if (destination) {
      state.draw(arguments..., *destination, {}, encoder, {});
    }
  });
}

void Renderer::render(const Scene& scene, const Camera& camera, View& view, Texture target,
                      WGPUCommandEncoderImpl* encoder) {
  State& state = State::of(*this);
  State::frame(*this, scene, camera, view, encoder,
               [&](auto&&... arguments) { state.draw_into(target, arguments..., encoder); });
}

bool Renderer::needs_frame(const Scene& scene, const Camera& camera, const View& view) {
  const SceneMirror* mirror = State::of(*this).shared.mirrors.find(id_of(scene));
  if (mirror == nullptr || !view.state_ || view.state_->redraws.needs_frame(*mirror, camera, view.settings)) {
    return true;
  }
  const auto* history = view.state_->kept.find<PostHistory>();
  return history != nullptr && history->is_settling();
}

bool Renderer::busy(const Scene& scene) const {
  const RendererResources& shared = State::of(*this).shared;
  const SceneMirror* mirror = shared.mirrors.find(id_of(scene));
  return shared.context.has_callbacks() || mirror == nullptr || mirror->is_busy();
}

void Renderer::set_upload_budget(std::uint64_t bytes) {
  State::of(*this).upload_budget = bytes > 0 ? std::min(bytes, UploadBudget::unlimited / 2) : UploadBudget::unlimited;
}

void Renderer::submitted() {
  State& state = State::of(*this);
  state.shared.handed_over.follow_all();
}

void Renderer::prepare(const Scene& scene, const ViewSettings& settings, const Target& target) {
  RendererResources& shared = State::of(*this).shared;
  check_settings(settings);
  const std::uint32_t scene_id = id_of(scene);
  Destination destination{.color = {.desc = {{1, 1}, gpu::Format::rgba8_srgb}}, .area = {0, 0, 1, 1}};
  if (std::optional<Destination> wrapped = wrap_target(shared.context, target)) {
    destination = *std::move(wrapped);
    destination.area = settings.viewport.value_or(destination.area);
  }
  if (settings.levels) {
    LevelRequests::finish_all(scene_id);
  }
  shared.record(scene_id, UploadBudget::unlimited, nullptr, false,
                [&](SceneMirror& mirror, Timeline&, gpu::Commands& commands) {
                  commands.submit();
                  build_pipelines({shared, mirror, settings, destination});
                });
}

Capture Renderer::capture(const Scene& scene, const Camera& camera, Size size, const CaptureOptions& options) {
  if (needs_arrays(camera, options)) {
    return render_views(scene, {&camera, 1}, size, options, as_a_capture).capture(0);
  }
  State& state = State::of(*this);
  const Snapshot snapshot =
      take_snapshot(state.shared, id_of(scene), camera, request_for(size, options), state.capture_targets, {});
  state.shared.context.advance(snapshot.submission);
  state.context.collect();
  return capture_of(snapshot, options, scene.options());
}

void Renderer::capture(const Scene& scene, const Camera& camera, Size size, const CaptureOptions& options,
                       std::function<void(Result<Capture>)> done) {
  State& state = State::of(*this);
  if (!done) {
    fail(ErrorCode::invalid_argument, "capture was given no callback");
  }
  if (needs_arrays(camera, options)) {
    render_views(scene, {&camera, 1}, size, options, as_a_capture, [callback = std::move(done)](Result<Captures> all) {
      callback(result_of([&] { return all.get().capture(0); }));
    });
    return;
  }
  take_snapshot(state.shared, id_of(scene), camera, request_for(size, options), state.capture_targets,
                [options, of_scene = scene.options(), check = state.check_not_void(),
                 callback = std::move(done)](const Snapshot& snapshot) {
                  callback(result_of([&] {
                    check();
                    return capture_of(snapshot, options, of_scene);
                  }));
                });
}

Captures Renderer::render_views(const Scene& scene, std::span<const Camera> cameras, Size size,
                                const CaptureOptions& options, const ViewsOptions& views) {
  return State::of(*this).draw_views(id_of(scene), cameras, request_for(size, options, views), {});
}

void Renderer::render_views(const Scene& scene, std::span<const Camera> cameras, Size size,
                            const CaptureOptions& options, const ViewsOptions& views,
                            std::function<void(Result<Captures>)> done) {
  State& state = State::of(*this);
  if (!done) {
    fail(ErrorCode::invalid_argument, "render_views was given no callback");
  }
  state.draw_views(id_of(scene), cameras, request_for(size, options, views), std::move(done));
}

void Renderer::pick(const Scene& scene, const Camera& camera, const ViewSettings& settings, Size picture, Rect area,
                    std::function<void(Result<std::vector<PickHit>>)> done) {
  pick(scene, camera, settings, picture, area, {}, std::move(done));
}

void Renderer::pick(const Scene& scene, const Camera& camera, const ViewSettings& settings, Size picture, Rect area,
                    const PickOptions& options, std::function<void(Result<std::vector<PickHit>>)> done) {
  State& state = State::of(*this);
  detail::check_min_opacity(options.min_opacity);
  if (!done) {
    fail(ErrorCode::invalid_argument, "pick was given no callback");
  }
  const Detail detail = options.automatic_levels ? Detail::as_a_view : Detail::full;
  SnapshotRequest request{
      {settings, picture, detail, false, options.min_opacity, state.upload_budget}, clip(area, picture), false, true};
  request.settings.statistics = false;
  if (is_empty(request.crop)) {
    state.context.when_mapped({}, [&gpu = state.context, callback = std::move(done)] {
      gpu.defer([callback] { callback(Result<std::vector<PickHit>>{std::vector<PickHit>{}}); });
    });
    return;
  }
  if (is_curved(camera.lens)) {
    const DMat4 pose = camera.world_from_view();
    const Camera fixed{camera.lens, pose[3], Quat{glm::quat_cast(pose)}};
    state.draw_views(
        id_of(scene), {&camera, 1},
        {request, {.color = false, .depth = true, .normals = true, .ids = true, .labels = true}},
        [fixed, crop = request.crop, unit = scene.options().metres_per_unit, node_of = node_finder(id_of(scene)),
         callback = std::move(done)](Result<Captures> seen) {
          callback(result_of([&] { return hits_of(pick_samples(seen.get(), fixed, crop, unit), node_of); }));
        });
    return;
  }
  take_snapshot(state.shared, id_of(scene), camera, request, state.pick_targets,
                [node_of = node_finder(id_of(scene)), check = state.check_not_void(),
                 callback = std::move(done)](const Snapshot& snapshot) {
                  callback(result_of([&] {
                    check();
                    return hits_of(read_pick_samples(*snapshot.data, snapshot.viewpoint), node_of);
                  }));
                });
}

}  // namespace myriad
