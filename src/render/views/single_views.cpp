// Views that an atlas cannot take. A curved lens's is pieced together from the faces of a cube.
#include <glm/gtc/quaternion.hpp>
#include <myriad/interrupt.hpp>

#include "math/orientation.hpp"
#include "render/views/views_job.hpp"

namespace myriad::render {
namespace {

/// How many pixels of a face there are along one of the picture. The nearest is then within a tenth of a pixel.
constexpr float data_density = 7.1F;
constexpr float color_density = 1.5F;
constexpr std::uint32_t largest_face = 2040;
constexpr std::uint32_t border = 2;
/// What has been recorded holds each frame's buffers until it is submitted.
constexpr std::size_t frames_in_a_submission = 16;

struct ViewRows {
  gpu::Buffer buffer;
};

/// -X, +X, -Y, +Y, -Z and +Z.
std::uint32_t side_of(Vec3 ray) {
  const Vec3 reach = glm::abs(ray);
  const int axis = reach.x > std::max(reach.y, reach.z) ? 0 : (reach.y > reach.z ? 1 : 2);
  return static_cast<std::uint32_t>(2 * axis) + (ray[axis] > 0 ? 1 : 0);
}

glm::dmat3 view_from_face(std::uint32_t side) {
  DVec3 along{0};
  along[static_cast<int>(side / 2)] = side % 2 == 0 ? -1 : 1;
  return look_axes(along, side / 2 == 1 ? DVec3{0, 0, 1} : DVec3{0, 1, 0});
}

struct Face {
  GpuFace placed;
  Size size;
};

/// Where a lens's rays cross one face of the cube.
struct Crossing {
  Vec2 low{2};
  Vec2 high{-2};
  float least_step = 1;
};

std::array<Crossing, 6> crossings_of(const LensRays::Table& rays) {
  std::array<Mat3, 6> face_from_view{};
  for (std::uint32_t side = 0; side < face_from_view.size(); ++side) {
    face_from_view.at(side) = glm::transpose(view_from_face(side));
  }
  std::array<Crossing, 6> crossings;
  for (std::uint32_t y = 0; y < rays.size.height; ++y) {
    for (std::uint32_t x = 0; x < rays.size.width; ++x) {
      const std::uint32_t side = side_of(rays.at(x, y));
      const auto on_face = [&](Vec3 ray) {
        const Vec3 along = face_from_view.at(side) * ray;
        return Vec2{along.x, -along.y} / std::max(-along.z, 0.1F);
      };
      Crossing& crossing = crossings.at(side);
      const Vec2 point = on_face(rays.at(x, y));
      crossing.low = glm::min(crossing.low, point);
      crossing.high = glm::max(crossing.high, point);
      if (rays.at(x, y).w * rays.at(x + 1, y).w * rays.at(x, y + 1).w != 0) {
        const float across = glm::distance(point, on_face(rays.at(x + 1, y)));
        const float down = glm::distance(point, on_face(rays.at(x, y + 1)));
        // Toward a panorama's poles, pixels have no width.
        crossing.least_step =
            std::min(crossing.least_step, std::max(std::min(across, down), std::max(across, down) / 2));
      }
    }
  }
  return crossings;
}

std::vector<Face> faces_of(const std::array<Crossing, 6>& crossings, float density) {
  std::vector<Face> faces;
  for (std::uint32_t side = 0; side < crossings.size(); ++side) {
    const auto& [low, high, least_step] = crossings.at(side);
    if (low.x > high.x) {
      continue;
    }
    const float own_density = density / std::max(least_step, 1e-6F);
    const glm::uvec2 pixels = glm::uvec2{(high - low) * own_density} + 1U;
    const glm::uvec2 parts = (pixels + largest_face - 1U) / largest_face;
    const glm::uvec2 each = (pixels + parts - 1U) / parts;
    const auto edge = [&, start = low](glm::uvec2 part) { return start + (Vec2{part * each} / own_density); };
    for (std::uint32_t index = 0; index < parts.x * parts.y; ++index) {
      const glm::uvec2 part{index % parts.x, index / parts.x};
      const Vec4 owned{glm::mix(edge(part), Vec2{-4}, glm::equal(part, glm::uvec2{0})),
                       glm::mix(edge(part + 1U), Vec2{4}, glm::equal(part + 1U, parts))};
      faces.push_back({{glm::mat3x4{glm::transpose(view_from_face(side))}, owned, edge(part) - (border / own_density),
                        own_density, side},
                       {each.x + (2 * border), each.y + (2 * border)}});
    }
  }
  return faces;
}

/// Levels are chosen as for the whole picture.
Viewpoint viewpoint_of(const Face& face, const Viewpoint& whole, const ViewSettings& settings) {
  const FrameUniforms& from = whole.uniforms;
  const double density = face.placed.density;
  const Camera camera{
      .lens = PinholeLens{DVec2{density}, DVec2{face.placed.corner} * -density, face.size, from.near_depth,
                          whole.far_depth},
      .position = whole.origin,
      .rotation = Quat{glm::quat_cast(glm::dmat3{whole.eye_from_clip} * view_from_face(face.placed.side))}};
  Viewpoint own = make_viewpoint(camera, settings, face.size, {0, 0, face.size.width, face.size.height});
  FrameUniforms& to = own.uniforms;
  to.world = from.world;
  to.options = from.options;
  to.min_opacity = from.min_opacity;
  to.pixel_size = from.pixel_size;
  to.picture_height = from.picture_height;
  to.previous_clip_from_eye = from.previous_clip_from_eye;
  to.previous_time = from.previous_time;
  to.previous_clock = from.previous_clock;
  return own;
}

std::shared_ptr<FrameReport> draw_face(const ViewsJob& job, const OutputKey& output, const Viewpoint& viewpoint,
                                       const Face& face, const gpu::BindGroup& rows) {
  std::vector<PooledTexture> held;
  const Destination destination{.color = job.shared.targets.take({face.size, output.color}, held),
                                .area = {0, 0, face.size.width, face.size.height},
                                .more_data = output.more_data,
                                .flow = output.motion};
  ViewState view{.mirror_serial = job.mirror.serial};
  auto& history = view.kept.get<ViewHistory>([] { return ViewHistory{}; });
  for (const PageHistory& page : job.previous_objects) {
    history.pages.push_back({.previous_objects = page.previous_objects});
  }
  auto report = record_still({job.shared, job.mirror, job.request.settings, destination}, viewpoint, view, held,
                             job.kept, job.commands);
  job.arrays.store_frame(output, rows, destination.color, face.placed, job.commands);
  return report;
}

}  // namespace

std::shared_ptr<FrameReport> draw_singly(const ViewsJob& job, std::span<const OutputKey> outputs,
                                         std::span<const std::uint32_t> views) {
  if (views.empty()) {
    return {};
  }
  gpu::Buffer& rows = job.shared.kept.get<ViewRows>([] { return ViewRows{}; }).buffer;
  job.upload<FrameUniforms>(rows, views.size(), [&](std::size_t index) {
    return job.row_of(views[index], job.mirror.look_of(job.viewpoints[views[index]].uniforms.world),
                      outputs.front().color);
  });
  std::map<const LensRays::Table*, std::array<Crossing, 6>> crossings;
  std::shared_ptr<FrameReport> report;
  std::size_t frames = 0;
  for (std::uint32_t index = 0; index < views.size(); ++index) {
    InterruptScope::check();
    const Viewpoint& whole = job.viewpoints[views[index]];
    const LensRays::Table* rays = job.rays[views[index]];
    if (rays != nullptr && !crossings.contains(rays)) {
      crossings[rays] = crossings_of(*rays);
    }
    const gpu::BindGroup group = job.group_for(views_alone(whole.is_curved), {rows});
    for (OutputKey output : outputs) {
      output.curved = whole.is_curved;
      const float density = output.purpose == Purpose::color ? color_density : data_density;
      for (Face& face :
           rays != nullptr ? faces_of(crossings[rays], density) : std::vector<Face>{{{}, job.request.picture}}) {
        face.placed.view = index;
        const Viewpoint& own = rays != nullptr ? viewpoint_of(face, whole, job.request.settings) : whole;
        if (auto newer = draw_face(job, output, own, face, group)) {
          report = std::move(newer);
        }
        if (++frames % frames_in_a_submission == 0) {
          job.commands.flush();
        }
      }
    }
  }
  return report;
}

}  // namespace myriad::render
