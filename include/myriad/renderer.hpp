#pragma once

#include <functional>
#include <memory>
#include <myriad/captures.hpp>
#include <myriad/device.hpp>
#include <myriad/scene.hpp>
#include <myriad/target.hpp>
#include <myriad/view.hpp>

struct WGPUCommandEncoderImpl;

namespace myriad {

/// Draws scenes. It keeps a copy of each on the GPU, and uploads only what changed. Any number of renderers can draw
/// one scene. It follows its device's rule for threads.
class Renderer {
 public:
  explicit Renderer(const Device& device);
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Optional: works out the lighting tables that all renderers share, which the first frame does otherwise. It needs
  /// no device, and any thread may call it, so it can run while `Device::create` waits for the driver.
  static void warm_up();

  [[nodiscard]] const Device& device() const;

  /// Draws one frame and returns before the GPU has; it waits only while three frames are unfinished.
  /// Given an encoder, it records into that and does not submit it. That frame carries the scene's changes, so submit
  /// the encoder before this renderer draws with any other.
  void render(const Scene& scene, const Camera& camera, View& view, const Target& target,
              WGPUCommandEncoderImpl* encoder = nullptr);
  /// Draws into a texture of this or another scene, all of it. This renderer shows the result wherever a material
  /// uses the texture, until it is set or drawn into again; `Texture::image` stays as it was.
  void render(const Scene& scene, const Camera& camera, View& view, Texture target,
              WGPUCommandEncoderImpl* encoder = nullptr);
  /// Optional: says that every encoder given to `render` has been submitted. Without it, the renderer finds that out
  /// for itself a few frames later, so statistics come later and it holds more upload buffers.
  void submitted();

  /// Lets each frame and pick upload only about this many bytes of new meshes and textures, in about 10 ms for each
  /// 32 MiB; 0, the default, is no limit. Objects show once theirs have arrived. A new kind of object, light or emitter
  /// shows once its pipelines are built. Other edits never wait, and captures, `prepare` and frames into a Texture
  /// upload everything.
  void set_upload_budget(std::uint64_t bytes);

  /// For drawing on demand: whether `render` could now give another picture than the view's last, on the same target.
  [[nodiscard]] bool needs_frame(const Scene& scene, const Camera& camera, const View& view);
  /// Whether `needs_frame` may turn true, or a callback be due, by time alone: something plays, or work is under way.
  /// While it is, keep calling `Scene::advance` and `Device::poll`.
  [[nodiscard]] bool busy(const Scene& scene) const;

  /// Does now what would slow the first frames: uploads the scene, builds its pipelines for such a view and target,
  /// and waits for its automatic detail levels. With no target, it prepares for captures and render textures.
  void prepare(const Scene& scene, const ViewSettings& settings = {}, const Target& target = {});

  /// A picture that depends on no earlier frame. Blocks until it is there.
  [[nodiscard]] Capture capture(const Scene& scene, const Camera& camera, Size size,
                                const CaptureOptions& options = {});
  /// The same, of the scene as it is now, without waiting. `done` runs in a later `render`, `Device::poll` or
  /// `Device::wait`, and never in the middle of a frame: it may draw, and change or destroy anything, this renderer
  /// too.
  void capture(const Scene& scene, const Camera& camera, Size size, const CaptureOptions& options,
               std::function<void(Result<Capture>)> done);

  /// A capture for each camera, all in one array for each channel. It returns before the GPU has drawn them, and waits
  /// only while three frames are unfinished. The scene may be changed at once.
  [[nodiscard]] Captures render_views(const Scene& scene, std::span<const Camera> cameras, Size size,
                                      const CaptureOptions& options = {}, const ViewsOptions& views = {});
  /// The same. `done` runs as a capture's does, once they are ready.
  void render_views(const Scene& scene, std::span<const Camera> cameras, Size size, const CaptureOptions& options,
                    const ViewsOptions& views, std::function<void(Result<Captures>)> done);

  /// Finds the objects that show in `area` of a picture of size `picture`, nearest first, without waiting.
  /// `done` runs as a capture's does. Objects removed by then are left out.
  void pick(const Scene& scene, const Camera& camera, const ViewSettings& settings, Size picture, Rect area,
            std::function<void(Result<std::vector<PickHit>>)> done);
  void pick(const Scene& scene, const Camera& camera, const ViewSettings& settings, Size picture, Rect area,
            const PickOptions& options, std::function<void(Result<std::vector<PickHit>>)> done);

  /// What drawing had to work around since the last call, each once: a mistake in a shader, a material's dropped
  /// maps, or lights with no room for their shadows.
  [[nodiscard]] std::vector<std::string> take_warnings();

  /// The time that `render` has spent waiting for the GPU so far.
  [[nodiscard]] double waited_seconds() const;

 private:
  struct State;
  std::shared_ptr<State> state_;  // shared only with a call that runs callbacks
};

}  // namespace myriad
