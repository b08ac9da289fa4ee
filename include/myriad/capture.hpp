#pragma once

#include <memory>
#include <myriad/error.hpp>
#include <myriad/image.hpp>
#include <myriad/view.hpp>
#include <optional>
#include <variant>

namespace myriad {

struct CaptureOptions {
  ViewSettings view{};  ///< Its viewport is not used. With `statistics`, the capture reports the view's third frame.
  bool color = true;
  // These four are taken at each pixel's centre, and never mixed by anti-aliasing. A blended surface counts wherever
  // it is not wholly clear; an additive one does not count. The background is 0 in all of them.
  bool depth = false;
  bool normals = false;
  bool ids = false;
  bool labels = false;
};

/// Channels that were not asked for are empty.
struct Capture {
  Image color{};                    ///< sRGB, with straight alpha.
  ImageOf<float> depth{};           ///< Metres along the view's axis.
  ImageOf<Vec3> normals{};          ///< In world space, with normal maps applied.
  ImageOf<std::uint32_t> ids{};     ///< `Node::id`.
  ImageOf<std::uint32_t> labels{};  ///< `Node::label`.
  std::optional<FrameStats> stats{};
};

/// An object that shows in a picked pixel or rectangle, and its nearest point there.
struct PickHit {
  Node node{};
  std::uint32_t label = 0;
  DVec3 point{0};
  Vec3 normal{0};
  std::uint32_t pixels = 0;  ///< How many it covers.
};

/// What a call that does not block hands to its callback.
template <class Value>
class Result {
 public:
  explicit Result(std::variant<Value, Error> outcome) : outcome_{std::move(outcome)} {}
  [[nodiscard]] bool ok() const { return std::holds_alternative<Value>(outcome_); }
  /// The value; raises the error if there is none.
  [[nodiscard]] Value& get() {
    if (!ok()) {
      throw Error{std::get<Error>(outcome_)};
    }
    return std::get<Value>(outcome_);
  }

 private:
  std::variant<Value, Error> outcome_;
};

}  // namespace myriad
