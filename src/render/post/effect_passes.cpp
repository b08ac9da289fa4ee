#include "render/post/effect_passes.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <glm/matrix.hpp>
#include <mutex>
#include <set>

#include "base/fail.hpp"
#include "render/forward/output_key.hpp"

namespace myriad::render {
namespace {

Size shrunk(Size size, std::uint32_t divisor) {
  return {divide_up(size.width, divisor), divide_up(size.height, divisor)};
}

/// Takes white to another white of the same luminance, by scaling Bradford's cone responses. Temperature moves it along
/// the CIE's daylight locus, and tint across.
Mat3 white_balance(float temperature, float tint) {
  const Mat3 xyz_from_rgb{0.4124F, 0.2126F, 0.0193F, 0.3576F, 0.7152F, 0.1192F, 0.1805F, 0.0722F, 0.9505F};
  const Mat3 cones_from_xyz{0.8951F, -0.7502F, 0.0389F, 0.2664F, 1.7135F, -0.0685F, -0.1614F, 0.0367F, 1.0296F};
  const auto cones_of = [&](float along, float across) {
    const float x = 0.3127F + (0.06F * along);
    const float y = (-3 * x * x) + (2.87F * x) - 0.275F - (0.05F * across);
    return cones_from_xyz * Vec3{x / y, 1, (1 - x - y) / y};
  };
  const Vec3 gain = cones_of(temperature, tint) / cones_of(0, 0);
  const Mat3 cones_from_rgb = cones_from_xyz * xyz_from_rgb;
  return glm::inverse(cones_from_rgb) * Mat3{gain.x, 0, 0, 0, gain.y, 0, 0, 0, gain.z} * cones_from_rgb;
}

/// The share of the glow that each halving of the picture gives. Five octaves of blur share it equally, and they are
/// placed by the radius, so the glow has one shape at every resolution.
std::vector<float> bloom_weights(float radius_pixels) {
  constexpr float octaves = 5;
  constexpr float reach_in_texels = 2.5F;  // two standard deviations of a level's blur
  const float widest = std::max(1.0F, std::log2(radius_pixels / reach_in_texels));
  std::vector<float> weights;
  for (float shared = 0; shared < 1;) {
    const float level_end = static_cast<float>(weights.size()) + 1.5F;
    const float so_far = std::clamp(1 + ((level_end - widest) / octaves), 0.0F, 1.0F);
    weights.push_back(so_far - std::exchange(shared, so_far));
  }
  return weights;
}

class BuiltIns {
 public:
  BuiltIns(const ViewSettings& settings, Size size) : settings_{settings}, effects_{settings.effects}, size_{size} {}

  std::vector<PostPass> list(const TemporalFrame& temporal) {
    add_compose();
    if (effects_.taa) {
      add_taa(temporal);
    }
    if (effects_.fxaa) {
      add("fxaa", "fxaa.wgsl", image::color).read("color", image::color);
    }
    return std::move(passes_);
  }

 private:
  PostPass& add(std::string_view name, std::string_view file, std::string writes, gpu::Defines defines = {}) {
    return passes_.emplace_back(PostPass{.node = {.name = name, .writes = std::move(writes), .size = size_},
                                         .file = file,
                                         .defines = std::move(defines)});
  }

  /// Everything that works on one pixel at a time is one pass. compose.wgsl names its parameters.
  void add_compose() {
    PostPass compose{.node = {.name = "compose", .writes = image::color, .size = size_}, .file = "compose.wgsl"};
    if (effects_.hdr || effects_.bloom) {
      compose.read("light", image::light).defines = {"HDR", curve_define(settings_.tone_map)};
    }
    if (effects_.ambient_occlusion || effects_.outline) {
      compose.read("surface", image::surface);
    }
    if (effects_.ambient_occlusion) {
      add_occlusion(*effects_.ambient_occlusion, compose);
    }
    if (effects_.bloom) {
      add_bloom(*effects_.bloom, compose);
    }
    if (grades(effects_)) {
      add_grade(*effects_.grade, compose);
    }
    if (effects_.outline) {
      add_outline(*effects_.outline, compose);
    }
    if (!compose.defines.empty()) {
      // Anything more than the curve is quicker as a kernel and a copy than as a fragment shader.
      compose.draws_directly = compose.variables.size() == 1 && !grades(effects_);
      passes_.push_back(std::move(compose.read("color", image::color)));
    }
  }

  void add_occlusion(const AmbientOcclusion& occlusion, PostPass& compose) {
    const auto add_step = [&](std::string_view file) -> PostPass& {
      return add("ambient_occlusion", file, "occlusion.share").read("", image::depth);
    };
    add_step("ambient_occlusion.wgsl").parameters[0].x = occlusion.radius;
    // The first blur cancels the noise's pattern, and the second the mottle around small objects.
    for (int blur = 0; blur < 2; ++blur) {
      add_step("occlusion_blur.wgsl").read("occlusion", "occlusion.share");
    }
    compose.read("", image::depth).read("occlusion", "occlusion.share").defines.emplace_back("OCCLUSION");
    compose.parameters[0].x = occlusion.strength;
  }

  void add_bloom(const Bloom& bloom, PostPass& compose) {
    const std::vector<float> weights = bloom_weights(bloom.radius * static_cast<float>(size_.height));
    const auto image_of = [](std::size_t level) { return "bloom." + std::to_string(level); };
    const auto add_level = [&](std::size_t level, std::string_view step, Vec4 parameters) -> PostPass& {
      PostPass& pass = add("bloom", "bloom.wgsl", image_of(level), {step});
      pass.node.size = shrunk(size_, 2U << level);
      pass.parameters[0] = parameters;
      return pass;
    };
    add_level(0, "BRIGHT", {bloom.threshold, bloom.knee, bloom.limit, 0}).read("light", image::light);
    for (std::size_t level = 1; level < weights.size(); ++level) {
      add_level(level, "DOWN", Vec4{0}).read("finer", image_of(level - 1));
    }
    float coarser_weight = weights.back();
    for (std::size_t level = weights.size() - 1; level-- > 0;) {
      add_level(level, "UP", {weights[level], std::exchange(coarser_weight, 1), 0, 0})
          .read("own", image_of(level))
          .read("coarser", image_of(level + 1));
    }
    compose.read("glow", image_of(0)).defines.emplace_back("BLOOM");
    compose.parameters[0].y = bloom.intensity;
  }

  static void add_grade(const ColorGrade& grade, PostPass& compose) {
    const Mat3 balance = white_balance(grade.temperature, grade.tint) * grade.exposure;
    compose.defines.emplace_back("GRADE");
    compose.parameters[2] = {balance[0], grade.contrast};
    compose.parameters[3] = {balance[1], grade.saturation};
    compose.parameters[4] = {balance[2], 0};
    compose.parameters[5] = {grade.lift, 0};
    compose.parameters[6] = {grade.gain, 0};
    compose.parameters[7] = {1.0F / grade.gamma, 0};
  }

  void add_outline(const Outline& outline, PostPass& compose) {
    add("outline", "outline_rows.wgsl", "outline.rows").read("surface", image::surface).parameters[0].x = outline.width;
    compose.read("rows", "outline.rows").defines.emplace_back("OUTLINE");
    compose.parameters[0].z = outline.width;
    compose.parameters[1] = {outline.color.r, outline.color.g, outline.color.b, outline.color.a};
  }

  void add_taa(const TemporalFrame& temporal) {
    const auto add_kept = [&](std::string_view file, std::string writes, const gpu::Texture* target) -> PostPass& {
      PostPass& pass = add("taa", file, std::move(writes));
      pass.node.has_own_target = true;
      pass.target = target;
      return pass;
    };
    const Mat4& matrix = temporal.last_pixel_from_pixel;
    add_kept("taa_motion.wgsl", "taa.motion", temporal.motion)
        .read("", image::depth)
        .read("surface", image::surface)
        .read("last_motion", image::last_motion)
        .parameters = {matrix[0], matrix[1], matrix[2], matrix[3], Vec4{temporal.jitter, temporal.least_share, 0}};
    add_kept("taa.wgsl", image::color, temporal.color)
        .read("color", image::color)
        .read("motion", "taa.motion")
        .read("last_color", image::last_color)
        .parameters[0]
        .x = temporal.least_share;
  }

  const ViewSettings& settings_;
  const Effects& effects_;
  Size size_;
  std::vector<PostPass> passes_;
};

constexpr std::array<std::string_view, 2> given_to_users{image::color, image::depth};

/// A copy that is never freed, since a frame's timings may be read after its settings and its renderer are gone.
std::string_view lasting(const std::string& name) {
  constexpr std::size_t most_names = 4096;
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock{mutex};
  return names.size() < most_names || names.contains(name) ? std::string_view{*names.insert(name).first} : "user_pass";
}

bool is_identifier(std::string_view name) {
  return !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

void check(const EffectPass& pass, std::string_view name, std::span<const EffectPass> all) {
  constexpr std::size_t most_reads = 8;
  const auto require = [&](bool holds, std::string_view rule) {
    if (!holds) {
      fail(ErrorCode::invalid_argument, R"(pass "{}", which writes "{}": {})", name, pass.writes, rule);
    }
  };
  const bool writes_color = pass.writes == image::color;
  require(is_identifier(pass.writes), "an image's name is a letter, then letters, digits and underscores");
  require(pass.writes != image::depth, "depth can only be read");
  require(writes_color || std::ranges::count(all, pass.writes, &EffectPass::writes) == 1, "another pass writes it too");
  require(pass.reads.size() <= most_reads, "it may read 8 images at most");
  for (const std::string& read : pass.reads) {
    require(std::ranges::count(pass.reads, read) == 1, "it lists an image twice among its reads");
  }
  require(pass.shrink >= 1 && pass.shrink <= 65536, "shrink must be from 1 to 65536");
  require(pass.shrink == 1 || !writes_color, "only a new image can shrink");
  const auto [narrow, wide] = std::minmax(pass.workgroup.width, pass.workgroup.height);
  require(narrow >= 1 && wide <= 65536, "a workgroup's sides must be from 1 to 65536");
}

}  // namespace

std::vector<PostPass> built_in_passes(const ViewSettings& settings, Size size, const TemporalFrame& temporal) {
  return BuiltIns{settings, size}.list(temporal);
}

std::vector<PostPass> user_passes(const Effects& effects, Size size) {
  if (effects.passes.size() > max_effect_passes) {
    fail(ErrorCode::invalid_argument, "the view has {} passes, and may have {}", effects.passes.size(),
         max_effect_passes);
  }
  std::vector<PostPass> passes;
  for (const EffectPass& user : effects.passes) {
    const std::string_view name =
        lasting(user.name.empty() ? "passes[" + std::to_string(passes.size()) + "]" : user.name);
    check(user, name, effects.passes);
    const bool draws = user.kind == PassKind::full_screen;
    passes.push_back({.node = {name, user.reads, user.writes, shrunk(size, user.shrink)},
                      .variables = {user.reads.begin(), user.reads.end()},
                      .defines = draws ? gpu::Defines{} : gpu::Defines{"OWN_MAIN"},
                      .parameters = user.parameters,
                      .drawn = draws ? post_format : gpu::Format::none,
                      .draws_directly = draws,
                      .user = &user});
  }
  std::ignore = plan_color(passes, given_to_users);  // for its errors, which so name none of our own images
  return passes;
}

void drop_starved(std::vector<PostPass>& passes) {
  const auto is_missing = [&](const std::string& name) {
    return std::ranges::count(given_to_users, name) == 0 &&
           std::ranges::none_of(passes, [&](const PostPass& pass) { return pass.node.writes == name; });
  };
  const auto is_starved = [&](const PostPass& pass) {
    return pass.user != nullptr && std::ranges::any_of(pass.node.reads, is_missing);
  };
  for (auto pass = std::ranges::find_if(passes, is_starved); pass != passes.end();) {
    passes.erase(pass);
    pass = std::ranges::find_if(passes, is_starved);
  }
}

}  // namespace myriad::render
