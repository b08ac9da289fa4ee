#pragma once

#include <memory>
#include <myriad/effects.hpp>
#include <myriad/node.hpp>
#include <myriad/query.hpp>
#include <myriad/section.hpp>
#include <myriad/stats.hpp>
#include <optional>

namespace myriad {

namespace render {
struct ViewState;
}

enum class ToneMap : std::uint8_t { neutral, aces, agx, none };

enum class DebugView : std::uint8_t {
  none,
  level,       ///< White at full detail, then green, yellow, red and blue as levels coarsen.
  batch,       ///< A colour for each batch.
  overdraw,    ///< Brighter for each time that a pixel is shaded.
  bounds,      ///< The picture, and the box that each drawn object is culled by.
  rasteriser,  ///< Green where compute shaders draw, and orange where the hardware does.
  wireframe,   ///< The edges of the triangles that are drawn.
};

/// What draws opaque and masked objects. The pictures are the same, but for rounding.
enum class Rasteriser : std::uint8_t {
  automatic,  ///< The faster one, by a short measurement of the device.
  hardware,
  compute,  ///< Compute shaders, for all that they can draw on this device.
};

/// For the lights that cast shadows. Biases follow from these, and need no tuning.
struct ShadowSettings {
  bool enabled = true;
  /// 1 to 4: the sun's maps up to `distance`. With no distance, those of the first 100 metres, and more may follow.
  std::uint32_t cascades = 4;
  /// Where the sun's shadows fade out, in scene units. With none, they reach all that is in view.
  std::optional<double> distance{};
  std::uint32_t map_size = 2048;  ///< Texels a side of each cascade, and of each page of lamps' maps.
  /// The budget for point and spot lights: up to 64 maps of full size, of which a spot light takes 1 and a point light
  /// 6. Past it, the lights that matter least get smaller maps, and at last none, with a warning.
  std::uint32_t lamp_maps = 24;
  float softness = 1;  ///< 0 to 4: how wide edges are. At 1, about three texels.
  bool operator==(const ShadowSettings&) const = default;
};

struct ViewSettings {
  std::optional<Rect> viewport{};  ///< With none, the whole target.
  std::uint32_t layers = all_layers;
  Color background = Color::srgb(0x1e2126);  ///< Written as given: no exposure or tone curve. It may be transparent.
  bool sky = true;                           ///< Shows the scene's sky, if it has one, in place of `background`.
  bool fog = true;                           ///< Off, the scene's fog does not show.
  float exposure = 1;
  ToneMap tone_map = ToneMap::neutral;
  bool msaa = true;    ///< Four samples a pixel.
  bool dither = true;  ///< Hides bands in lit colour and skies, by noise of half an 8-bit step.
  ShadowSettings shadows{};
  /// Blends by a weighted average instead of sorting: right where surfaces cross, and approximate where they are nearly
  /// opaque.
  bool order_independent = false;
  std::vector<SectionPlane> sections{};
  bool section_caps = true;  ///< Fills the cut faces of closed, opaque meshes, in their base colour.
  Effects effects{};

  bool culling = true;    ///< Off, everything is drawn, hidden behind others or not.
  bool occlusion = true;  ///< It changes no pixel, and rests by itself while it hides little.
  bool levels = true;     ///< Off, everything is drawn at its finest level.
  float level_error = 1;  ///< How many pixels an automatic level may be off by.
  float level_bias = 1;   ///< Levels of every kind are chosen as if objects were this many times as far.
  float level_hysteresis = 0.1F;
  float min_pixels = 0;                     ///< Parts whose bounding sphere is fewer pixels across are not drawn.
  std::optional<Frustum> culling_volume{};  ///< In world space, in place of the camera's frustum.
  std::optional<DVec3> level_point{};       ///< Levels are chosen by the distance from here, not from the camera.

  bool statistics = false;  ///< Feeds `View::stats` and `View::status`. Off, they cost nothing.
  DebugView debug = DebugView::none;
  /// Keeps drawing what was drawn in the frame when this was set, at the same levels, while the camera moves on.
  bool freeze_culling = false;
  /// One draw for each part, with no culling: slow, and the reference that the fast path is tested against.
  bool plain = false;
  Rasteriser rasteriser = Rasteriser::automatic;
  bool operator==(const ViewSettings&) const = default;
};

/// For a ray of `camera` that is to hit what a view with these settings shows there, as `Renderer::pick` does.
[[nodiscard]] RayOptions ray_options(const ViewSettings& settings, const Camera& camera);

enum class Outcome : std::uint8_t { absent, unresolved, frustum_culled, too_small, occluded, drawn };

struct ObjectStatus {
  Outcome outcome = Outcome::absent;  ///< Absent: hidden, on other layers, with no part, or newer than the frame.
  int level = 0;                      ///< If drawn: 0 is the finest.
};

/// One picture of a scene over time: its settings, and what it remembers from frame to frame.
/// Keep one for each viewport. It follows its renderer's rule for threads.
class View {
 public:
  explicit View(ViewSettings initial = {});
  View(View&& other) noexcept;
  View& operator=(View&& other) noexcept;
  ~View();

  ViewSettings settings;  ///< Change them at any frame.

  /// Of the newest frame with `statistics` that the GPU has finished. Never waits; `Device::wait` makes it current.
  [[nodiscard]] std::optional<FrameStats> stats() const;
  /// What became of an object in that same frame. Never waits.
  [[nodiscard]] ObjectStatus status(Node node) const;

 private:
  friend class Renderer;
  std::shared_ptr<render::ViewState> state_;
};

}  // namespace myriad
