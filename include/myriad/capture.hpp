#pragma once

#include <memory>
#include <myriad/image.hpp>
#include <myriad/result.hpp>
#include <myriad/view.hpp>
#include <optional>

namespace myriad {

namespace render {
struct PreviousStep;
}

/// Where the objects and the cameras were in the last capture that it was given to. Keep one for each list of cameras.
/// It follows its renderer's rule for threads.
class FlowHistory {
 public:
  FlowHistory() = default;
  FlowHistory(FlowHistory&&) noexcept = default;
  FlowHistory& operator=(FlowHistory&&) noexcept = default;

  /// The next flow is 0, as the first is: for the start of an episode.
  void reset() { step_.reset(); }

 private:
  friend struct render::PreviousStep;
  std::shared_ptr<render::PreviousStep> step_;
};

struct CaptureOptions {
  ViewSettings view{};  ///< Its viewport is not used. With `statistics`, the capture reports the view's third frame.
  bool color = true;
  // All other channels are taken at each pixel's centre, and never mixed by anti-aliasing. A blended surface counts
  // wherever it is not wholly clear; an additive one does not count. The background is 0 in all of them.
  bool depth = false;
  bool normals = false;
  bool ids = false;
  bool labels = false;
  /// Uses automatic levels as a view does, and waits until they are made. Otherwise a capture with any other
  /// channel is at full detail, and one of colour alone coarsens only cooked meshes and objects of a few pixels.
  bool automatic_levels = false;
  bool linear_color = false;     ///< Gives the colour as floats, in place of `color`.
  bool depth_along_ray = false;  ///< Makes `depth` the distance from the camera.
  bool base_color = false;
  bool positions = false;
  bool objects = false;
  FlowHistory* flow = nullptr;  ///< Asks for optical flow since its last capture. It is used during the call alone.
  bool operator==(const CaptureOptions&) const = default;
};

/// An object that shows in a picture.
struct SeenObject {
  std::uint32_t id = 0;  ///< `Node::id`.
  std::uint32_t pixels = 0;
  Rect box{};  ///< Around those.
  bool operator==(const SeenObject&) const = default;
};

struct PickOptions {
  /// Surfaces that are less opaque than this are passed through: 1 passes through all that is ghosted. Those that are
  /// wholly clear always are.
  float min_opacity = 0;
  bool automatic_levels = false;  ///< Uses those that are ready, as a view does, in place of full detail.
};

/// Channels that were not asked for are empty.
struct Capture {
  Image color{};                    ///< sRGB, with straight alpha.
  ImageOf<float> depth{};           ///< In metres, and as `Camera::project` measures it.
  ImageOf<Vec3> normals{};          ///< In world space, with normal maps applied.
  ImageOf<std::uint32_t> ids{};     ///< `Node::id`.
  ImageOf<std::uint32_t> labels{};  ///< `Node::label`.
  std::optional<FrameStats> stats{};
  /// With premultiplied alpha, and not clamped. With ToneMap::none it is the radiance times the exposure.
  ImageOf<Vec4> linear_color{};
  Image base_color{};                 ///< sRGB and unlit, with the surface's opacity.
  ImageOf<Vec3> positions{};          ///< In the world, in scene units.
  ImageOf<Vec2> flow{};               ///< How many pixels right and down the point that each pixel shows has come.
  std::vector<SeenObject> objects{};  ///< By rising id.
};

/// An object that shows in a picked pixel or rectangle, and its nearest point there.
struct PickHit {
  Node node{};
  std::uint32_t label = 0;
  DVec3 point{0};
  Vec3 normal{0};
  std::uint32_t pixels = 0;  ///< How many it covers.
};

}  // namespace myriad
