#include "render/lamps/lamp_clusters.hpp"

#include <algorithm>
#include <glm/ext/vector_uint2.hpp>
#include <glm/matrix.hpp>
#include <myriad/bounds.hpp>

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout binning_layout{{Slot::uniform}, {Slot::uniform}, {Slot::read}, {Slot::write},
                            {Slot::write},   {Slot::write},   {Slot::write}};
const Kernel measure_kernel{"lamp_binning.wgsl", "measure", {&binning_layout}};
const Kernel mark_kernel{"lamp_binning.wgsl", "mark", {&binning_layout}};
const Kernel fill_kernel{"lamp_binning.wgsl", "fill", {&binning_layout}, {"FILL"}};

/// The picture is cut into square tiles, and each tile into slices of depth. Shared with WGSL.
namespace cells {
constexpr std::uint32_t slices = 64;
constexpr std::uint32_t block_side = 8;
constexpr std::uint32_t block_slices = 4;
}  // namespace cells

/// Where a lamp shines, in eye space. Shared with WGSL.
struct Reach {
  Vec3 centre;
  float radius;  ///< 0 if it is out of view.
  Vec3 axis;
  float cosine;  ///< Below 0 if it is no convex cone.
};

constexpr std::uint32_t block_layers = cells::slices / cells::block_slices;
// Of LampClusters in lamp_cells.wgsl, and of Totals in lamp_binning.wgsl.
constexpr std::uint64_t header_bytes = 32;
constexpr std::uint64_t empty_clusters_bytes = header_bytes + 16;
constexpr std::uint64_t totals_bytes = 32;

constexpr std::uint32_t most_tiles = 2560;  // 32 pixels wide at 1080p
constexpr std::uint64_t most_mask_bytes = 32 << 20;
constexpr std::uint32_t first_places_in_cell = 24;

/// Its coordinates are (tile * w, depth), where w = w_terms.x * depth + w_terms.y. Shared with WGSL.
struct Grid {
  Mat4 grid_from_eye{1};
  Mat4 eye_from_grid{1};
  std::array<Vec4, 6> planes{};
  Vec2 w_terms{0};
  glm::uvec2 tiles{0};
  glm::uvec2 blocks{0};
  std::uint32_t first_lamp = 0;
  std::uint32_t lamp_count = 0;
  float tiles_per_pixel = 0;
  std::uint32_t summary_words = 0;  ///< A block's mask starts with a bit for each further word that is not 0.
  std::uint32_t block_words = 0;
  std::uint32_t all_lamps = 0;  ///< The place of the list of all lamps.

  [[nodiscard]] std::uint32_t cells() const { return tiles.x * tiles.y * cells::slices; }
  [[nodiscard]] std::uint64_t mask_bytes() const {
    return sizeof(std::uint32_t) * blocks.x * blocks.y * block_layers * block_words;
  }
};

Grid plan_grid(Size picture, Range ranged) {
  Grid grid{.first_lamp = ranged.first, .lamp_count = ranged.count};
  const std::uint32_t lamp_words = divide_up(ranged.count, 32);
  grid.summary_words = divide_up(lamp_words, 32);
  grid.block_words = grid.summary_words + lamp_words;
  for (std::uint32_t tile_side = 16;; tile_side *= 2) {
    grid.tiles_per_pixel = 1 / static_cast<float>(tile_side);
    grid.tiles = {divide_up(picture.width, tile_side), divide_up(picture.height, tile_side)};
    grid.blocks = {divide_up(grid.tiles.x, cells::block_side), divide_up(grid.tiles.y, cells::block_side)};
    grid.all_lamps = 2 * grid.cells();
    if (grid.tiles.x * grid.tiles.y <= most_tiles &&
        (grid.mask_bytes() <= most_mask_bytes || grid.blocks == glm::uvec2{1})) {
      return grid;
    }
  }
}

/// Read off the matrix, so that every kind of lens is served alike.
void set_lens(Grid& grid, const Viewpoint& viewpoint, Size picture) {
  const DMat4 clip_from_eye = glm::inverse(viewpoint.eye_from_clip);
  const DMat4 rows = glm::transpose(clip_from_eye);
  const DVec2 half = DVec2{picture.width, picture.height} * (0.5 * grid.tiles_per_pixel);
  glm::dvec4 depth{DVec3{viewpoint.uniforms.forward}, 0};
  grid.w_terms = {0, rows[3].w};
  if (viewpoint.uniforms.perspective != 0) {
    const double growth = glm::length(DVec3{rows[3]});
    depth = rows[3] / growth;
    grid.w_terms = {growth, 0};
  }
  const DMat4 grid_from_eye =
      glm::transpose(DMat4{(rows[3] + rows[0]) * half.x, (rows[3] - rows[1]) * half.y, depth, {0, 0, 0, 1}});
  grid.grid_from_eye = Mat4{grid_from_eye};
  grid.eye_from_grid = Mat4{glm::inverse(grid_from_eye)};
  std::ranges::transform(Frustum::from_matrix(clip_from_eye).planes, grid.planes.begin(),
                         [](const glm::dvec4& plane) { return Vec4{plane}; });
}

}  // namespace

LampClusters::LampClusters(PipelineCache& cache)
    : cache_{cache},
      grid_{cache.context().create_buffer(sizeof(Grid), gpu::use::uniform, "the lamps' grid")},
      totals_{cache.context().create_buffer(totals_bytes, gpu::use::storage, "the lamps' totals")},
      clusters_{cache.context().create_buffer(empty_clusters_bytes, gpu::use::storage, "the lamps' lists")} {}

void LampClusters::build_pipelines() {
  for (const Kernel* kernel : {&measure_kernel, &mark_kernel, &fill_kernel}) {
    cache_.pipeline(*kernel);
  }
}

void LampClusters::build(const Viewpoint& viewpoint, const ViewTable& views, Size picture, const gpu::Buffer& lamps,
                         Range ranged, gpu::Commands& commands) {
  if (ranged.count == 0 || picture.width == 0 || picture.height == 0) {
    commands.clear(clusters_, empty_clusters_bytes);
    return;
  }
  Grid grid = plan_grid(picture, ranged);
  set_lens(grid, viewpoint, picture);

  const std::uint64_t places = std::max(std::uint64_t{grid.cells()} * std::min(ranged.count, first_places_in_cell),
                                        std::uint64_t{*most_listed_});
  const std::uint64_t bytes = header_bytes + (sizeof(std::uint32_t) * (places + grid.all_lamps + ranged.count));
  constexpr std::uint64_t most_bytes = 128 << 20;  // what any device can bind
  commands.grow(clusters_, std::min(bytes, most_bytes), gpu::use::storage, "the lamps' lists");
  commands.grow(reaches_, sizeof(Reach) * ranged.count, gpu::use::storage, "the lamps' reaches");
  commands.grow(masks_, grid.mask_bytes(), gpu::use::storage, "the lamps' masks");
  commands.write(grid_, grid);
  commands.clear(totals_, totals_bytes);
  commands.clear(masks_, grid.mask_bytes());
  {
    gpu::ComputePass pass = commands.compute("lamps");
    pass.bind(0,
              cache_.group(group_, binning_layout, {views.row(), grid_, lamps, reaches_, totals_, masks_, clusters_}));
    pass.dispatch(cache_.pipeline(measure_kernel), divide_up(ranged.count, workgroup_size));
    pass.dispatch(cache_.pipeline(mark_kernel), divide_up(ranged.count, workgroup_size));
    pass.dispatch(cache_.pipeline(fill_kernel), grid.blocks.x * grid.blocks.y, block_layers);
  }
  // A cell whose list did not fit takes all lamps, which is slow, so later frames make room.
  if (ranged.count > first_places_in_cell) {
    commands.when_done([listed = commands.read(totals_, sizeof(std::uint32_t)), most = most_listed_] {
      *most = std::max(*most, listed->as<std::uint32_t>().front());
    });
  }
}

}  // namespace myriad::render
