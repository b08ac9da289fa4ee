#pragma once

#include <tuple>

#include "render/forward/draw_encoder.hpp"
#include "render/frame_plan.hpp"
#include "render/post/post_history.hpp"

namespace myriad::render {

/// By Lifetime.
using Stores = std::array<ResourceStore*, 4>;

/// Calls functions, and finds each argument by its type. It is one of `Given`; or a resource, which has a `lifetime`
/// and is made when it is first asked for; or else made anew for each call. A type is made by its static function
/// `make`, which is called in this same way; or from the PipelineCache; or from nothing.
template <Lifetime Shortest, class... Given>
struct Scope {
  Stores stores;
  std::tuple<Given*...> given;

  template <class Type>
  static constexpr bool gives = (std::is_same_v<Type, std::remove_const_t<Given>> || ...);

  template <class Result, class... Arguments>
  Result call(Result (*function)(Arguments...)) {
    return function(get<std::remove_cvref_t<Arguments>>()...);
  }

  template <class Type>
  decltype(auto) get() {
    if constexpr (gives<Type>) {
      return *std::get<std::conditional_t<(std::is_same_v<Type, Given> || ...), Type*, const Type*>>(given);
    } else if constexpr (requires { Type::lifetime; }) {
      static_assert(Type::lifetime >= Shortest, "pipelines are built with no frame and no view");
      return stores[static_cast<std::size_t>(Type::lifetime)]->template get<Type>([this] { return make<Type>(); });
    } else {
      return call(Type::make);
    }
  }

 private:
  template <class Type>
  Type make() {
    if constexpr (requires { Type::make; }) {
      return call(Type::make);
    } else if constexpr (!std::is_aggregate_v<Type> && std::is_constructible_v<Type, PipelineCache&>) {
      return Type{get<PipelineCache>()};
    } else {
      return Type{};
    }
  }
};

struct FrameInfo {
  std::uint64_t number = 0;  ///< Of its view, from 1.
  Repeat repeat = Repeat::no;
  bool one_off = false;  ///< The view ends with these commands, so even its shadow maps can be borrowed.
};

struct Schedule {
  std::function<bool()> any_pass_draws;  ///< Whether one with a `draw` has work, as things stand.
};

/// What `prepare` knows.
using Setup = Scope<Lifetime::scene, PipelineCache, SceneMirror, const ViewSettings, const FramePlan>;
/// What a frame does. The Viewpoint has no jitter, and the DrawEncoder is only for `Pass::draw`.
using Frame = Scope<Lifetime::frame, PipelineCache, SceneMirror, const ViewSettings, const FramePlan, const LightTable,
                    const SceneGlobals, const Viewpoint, const FrameInfo, const Schedule, const FrameTargets,
                    const Stores, const gpu::Staging, Timeline, gpu::Commands, DrawEncoder>;

/// A parameter that the scope does not give. By reference to const it is read, and by plain reference written.
struct ResourceUse {
  ResourceId id = nullptr;
  bool writes = false;
};

/// A function of a pass, or a lambda that captures nothing. Its parameters say what it reads and writes.
template <class From, class Result = void>
class Step {
 public:
  Step() = default;
  // NOLINTBEGIN(google-explicit-constructor): a pass is written as a list of its functions
  template <class... Arguments>
  Step(Result (*function)(Arguments...))
      : function_{reinterpret_cast<void (*)()>(function)}, call_{[](void (*erased)(), From& from) {
          return from.call(reinterpret_cast<Result (*)(Arguments...)>(erased));
        }} {
    static constexpr std::array<ResourceUse, sizeof...(Arguments)> all{use_of<Arguments>()...};
    uses_ = all;
  }
  template <class Lambda>
    requires requires(Lambda lambda) { +lambda; }
  Step(Lambda lambda) : Step{+lambda} {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return call_ != nullptr; }
  Result operator()(From& from) const { return call_(function_, from); }
  /// One for each parameter, with no id for one that is given.
  [[nodiscard]] std::span<const ResourceUse> uses() const { return uses_; }

 private:
  template <class Argument, class Type = std::remove_cvref_t<Argument>>
  static constexpr ResourceUse use_of() {
    return {From::template gives<Type> ? nullptr : resource_id<Type>, std::is_same_v<Argument, Type&>};
  }

  void (*function_)() = nullptr;
  Result (*call_)(void (*)(), From&) = nullptr;
  std::span<const ResourceUse> uses_;
};

/// One step of a frame. It has `record` or `draw`; the other functions may be left out.
struct Pass {
  std::string_view name;  ///< In the statistics. With none, its time counts for the step before.
  /// Whether such frames ever need it. It follows what the scene holds, and not what is in sight.
  Step<Setup, bool> planned{};
  Step<Setup> build_pipelines{};
  /// Whether this frame does. Passes that draw ask it of all later ones, which must know by then if they draw, or read
  /// ResolvedColor or StoredDepth.
  Step<Frame, bool> has_work{};
  /// For a pass that opens its own passes on the GPU, or none.
  Step<Frame> record{};
  /// For one that draws into the frame's attachments, with the DrawEncoder. Neighbours of this kind share a render
  /// pass, named by the first.
  Step<Frame> draw{};
};

/// The frame's colour so far, with one sample. It is resolved only for a pass that asks for this.
struct ResolvedColor {
  const Attachment& color;
  const Attachment& light;  ///< Only with HDR.
  static ResolvedColor make(const FramePlan& plan) { return {plan.attachments.color_, plan.attachments.light_}; }
};

/// Its depth so far, which is stored only for a pass that asks for this.
struct StoredDepth {
  const gpu::Texture& texture;
  static StoredDepth make(const FramePlan& plan) { return {*plan.attachments.depth_}; }
};

/// In the order of recording.
[[nodiscard]] std::span<const Pass* const> frame_passes();

}  // namespace myriad::render
