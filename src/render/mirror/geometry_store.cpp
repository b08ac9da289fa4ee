#include "render/mirror/geometry_store.hpp"

#include <numeric>

#include "base/fail.hpp"
#include "geometry/mesh_checks.hpp"

namespace myriad::render {
namespace {

constexpr std::uint64_t largest_slab_bytes = 1 << 30;
constexpr std::uint32_t records_to_start_pulling = 512;
/// A chunk's key gives up seven bits of its record.
constexpr std::uint32_t records_to_stop_pulling = 256;

std::uint64_t widest_stream(const VertexFormat& format) {
  return std::max<std::uint64_t>(sizeof(Vec3), format.stride());
}

/// Places `count` elements in the first slab that suits and has room. An empty slab takes any count, and any format.
template <class Slab, class Suits>
std::pair<std::uint32_t, Range> place(std::vector<Slab>& slabs, std::size_t count, std::uint64_t room,
                                      const Suits& suits) {
  const auto size = static_cast<std::uint32_t>(std::max<std::size_t>(count, 1));  // so that its slab has buffers
  for (std::uint32_t index = 0; index < slabs.size(); ++index) {
    if (suits(slabs[index])) {
      if (const std::optional<Range> range = slabs[index].ranges.allocate(size, static_cast<std::uint32_t>(room))) {
        return {index, *range};
      }
    }
  }
  const auto empty = std::ranges::find_if(slabs, [](const Slab& slab) { return slab.ranges.end() == 0; });
  const auto index = static_cast<std::uint32_t>(empty - slabs.begin());
  return {index, grown_to(slabs, index).ranges.allocate(size)};
}

/// Calls `fill(part, memory)` for parts of `range` that are small enough to stage. It goes to `offset`, in bytes.
template <class Fill>
void stage_in_pieces(gpu::Commands& commands, const gpu::Buffer& buffer, std::uint64_t stride, std::uint64_t offset,
                     Range range, const Fill& fill) {
  const auto step = static_cast<std::uint32_t>(std::max<std::uint64_t>(gpu::Commands::piece_bytes / stride, 1));
  for (std::uint32_t done = 0; done < range.count; done += step) {
    const Range part{range.first + done, std::min(step, range.count - done)};
    fill(part, commands.stage(buffer, offset + (done * stride), part.count * stride));
    commands.relieve();
  }
}

}  // namespace

const Layout slabs_layout(3, {gpu::Slot::read, gpu::Stage::vertex});

GeometryStore::GeometryStore(const gpu::Capabilities& limits, DeformStore& deforms)
    : deforms_{deforms},
      max_buffer_bytes_{limits.max_buffer_bytes},
      bindable_bytes_{limits.multi_draw ? 0 : limits.max_binding_bytes / 16 * 16},
      slab_bytes_{std::min(limits.multi_draw ? max_buffer_bytes_ : bindable_bytes_, largest_slab_bytes)} {}

void GeometryStore::sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands) {
  changes.meshes.for_each([&](std::uint32_t index) {
    StoredMesh& mesh = grown_to(meshes_, index);
    if (!mesh.runs.empty()) {
      free_runs(mesh, 0);
      vertex_slabs_[mesh.vertex_slab].ranges.free(mesh.vertices);
      deforms_.rows.free(mesh.morphs);
      mesh = {};
    }
  });
  changes.meshes.for_each([&](std::uint32_t index) {
    if (const detail::MeshAsset* asset = scene.meshes.find(index)) {
      add_mesh(index, *asset);
    }
  });
  changes.mesh_details.for_each([&](std::uint32_t index) {
    if (const detail::MeshAsset* asset = scene.meshes.find(index); asset && !changes.meshes.contains(index)) {
      update_details(meshes_[index], *asset);
    }
  });
  for (const detail::MeshEdit& edit : changes.mesh_edits) {
    const detail::MeshAsset* asset = scene.meshes.find(edit.mesh);
    if (asset == nullptr || changes.meshes.contains(edit.mesh)) {
      continue;
    }
    meshes_[edit.mesh].closed.reset();
    if (edit.kind == detail::MeshEdit::Kind::vertices) {
      vertex_uploads_.push_back({asset->data.get(), edit.mesh, {edit.first, edit.count}});
    } else {
      const IndexRun& run = meshes_[edit.mesh].runs.front();
      index_uploads_.push_back(
          {asset->data->indices.data() + edit.first, run.slab, {run.indices.first + edit.first, edit.count}});
    }
  }
  size_slabs(commands);
  upload(commands);
  pulls_ =
      bindable_bytes_ > 0 && records_.allocated_end() > (pulls_ ? records_to_stop_pulling : records_to_start_pulling);
}

// A larger mesh has a slab to itself, which cannot be bound.
bool GeometryStore::can_pull(const StoredMesh& mesh, const IndexRun& run) const {
  return pulls_ && mesh.vertices.count * widest_stream(mesh.format) <= slab_bytes_ &&
         run.indices.count * sizeof(std::uint32_t) <= slab_bytes_;
}

// Half a binding, so that the other batches' records fit too.
std::uint64_t GeometryStore::most_chunks() const {
  return std::min<std::uint64_t>(bindable_bytes_ / 2 / sizeof(gpu::DrawRecord), 1U << 23U);
}

const gpu::BindGroup& GeometryStore::bind(PipelineCache& cache, std::uint32_t vertex_slab, std::uint32_t index_slab) {
  const VertexSlab& slab = vertex_slabs_[vertex_slab];
  return cache.group(
      groups_[{vertex_slab, index_slab}], slabs_layout,
      {index_slabs_[index_slab].indices, slab.positions, slab.attributes.handle ? slab.attributes : slab.positions});
}

void GeometryStore::check_fits(std::uint64_t bytes, const detail::MeshAsset& asset) const {
  if (bytes > max_buffer_bytes_) {
    fail(ErrorCode::limit, "mesh \"{}\" needs a buffer of {} MiB, and this device's end at {} MiB: split the mesh",
         asset.name, bytes >> 20U, max_buffer_bytes_ >> 20U);
  }
}

void GeometryStore::add_mesh(std::uint32_t index, const detail::MeshAsset& asset) {
  const MeshData& data = *asset.data;
  StoredMesh& mesh = meshes_[index];
  mesh.format = VertexFormat::of(data);
  const std::uint64_t widest = widest_stream(mesh.format);
  check_fits(data.positions.size() * widest, asset);
  std::tie(mesh.vertex_slab, mesh.vertices) = place(vertex_slabs_, data.positions.size(), slab_bytes_ / widest,
                                                    [&](const VertexSlab& slab) { return slab.format == mesh.format; });
  vertex_slabs_[mesh.vertex_slab].format = mesh.format;
  vertex_uploads_.push_back({&data, index, {0, static_cast<std::uint32_t>(data.positions.size())}});
  if (mesh.format.morphs) {
    check_fits(data.positions.size() * morph_rows(data) * sizeof(Vec4), asset);
    mesh.morphs = deforms_.rows.allocate(vertex_uploads_.back().range.count * morph_rows(data));
    morph_uploads_.push_back(vertex_uploads_.back());
  }
  if (data.indices.empty()) {
    add_run(mesh, nullptr, data.positions.size(), asset);
  } else {
    add_run(mesh, data.indices.data(), data.indices.size(), asset);
  }
  update_details(mesh, asset);
}

void GeometryStore::add_run(StoredMesh& mesh, const std::uint32_t* source, std::size_t count,
                            const detail::MeshAsset& asset) {
  check_fits(count * sizeof(std::uint32_t), asset);
  const auto [slab, range] =
      place(index_slabs_, count, slab_bytes_ / sizeof(std::uint32_t), [](const IndexSlab&) { return true; });
  const IndexRun run{slab, range, records_.allocate(1).first};
  records_.set(run.record, {static_cast<std::uint32_t>(count), range.first, mesh.vertices.first});
  mesh.runs.push_back(run);
  index_uploads_.push_back({source, slab, {range.first, static_cast<std::uint32_t>(count)}});
}

void GeometryStore::update_details(StoredMesh& mesh, const detail::MeshAsset& asset) {
  mesh.closed.reset();
  const IndexRun& whole = mesh.runs.front();
  records_.set(whole.record, {asset.draw_count, whole.indices.first, mesh.vertices.first});
  if (mesh.levels == asset.levels) {
    return;
  }
  free_runs(mesh, 1);
  mesh.levels = asset.levels;
  if (!mesh.levels) {
    return;
  }
  const auto add_levels = [&](const std::vector<DetailLevel>& levels) {
    for (const DetailLevel& level : levels) {
      add_run(mesh, level.indices.data(), level.indices.size(), asset);
    }
  };
  add_levels(mesh.levels->coarser);
  for (const MeshPiece& piece : mesh.levels->pieces) {
    add_levels(piece.levels);
  }
}

void GeometryStore::free_runs(StoredMesh& mesh, std::size_t kept) {
  for (; mesh.runs.size() > kept; mesh.runs.pop_back()) {
    const IndexRun& run = mesh.runs.back();
    Range record{run.record, 1};
    records_.free(record);
    index_slabs_[run.slab].ranges.free(run.indices);
  }
}

void GeometryStore::size_slabs(gpu::Commands& commands) {
  const auto fit = [&](gpu::Buffer& buffer, std::uint64_t bytes, std::uint32_t uses) {
    const std::uint64_t serial = buffer.serial;
    const bool bindable = bytes <= bindable_bytes_;
    const std::uint64_t largest = bindable ? bindable_bytes_ : max_buffer_bytes_;
    uses |= bindable ? gpu::use::storage : 0;
    if (bytes == 0) {
      buffer = {};
    } else if (buffer.size > largest || (bytes < buffer.size / 8 && buffer.size > gpu::Commands::piece_bytes)) {
      const gpu::Buffer larger =
          std::exchange(buffer, commands.context().create_buffer(std::min(2 * bytes, largest), uses, "geometry"));
      commands.copy(larger, buffer, bytes);
    } else {
      commands.grow(buffer, bytes, uses, "geometry", buffer.size);
    }
    if (buffer.serial != serial) {
      groups_.clear();  // they would keep the old buffer alive
    }
  };
  for (VertexSlab& slab : vertex_slabs_) {
    fit(slab.positions, std::uint64_t{slab.ranges.end()} * sizeof(Vec3), gpu::use::vertex);
    fit(slab.attributes, std::uint64_t{slab.ranges.end()} * slab.format.stride(), gpu::use::vertex);
  }
  for (IndexSlab& slab : index_slabs_) {
    fit(slab.indices, std::uint64_t{slab.ranges.end()} * sizeof(std::uint32_t), gpu::use::index);
  }
}

// Stream by stream, so that neighbouring meshes join into one copy.
void GeometryStore::upload(gpu::Commands& commands) {
  for (const auto& [data, index, range] : vertex_uploads_) {
    const StoredMesh& mesh = meshes_[index];
    commands.write(vertex_slabs_[mesh.vertex_slab].positions, mesh.vertices.first + range.first,
                   std::span{data->positions}.subspan(range.first, range.count));
  }
  for (const VertexUpload& job : vertex_uploads_) {
    const StoredMesh& mesh = meshes_[job.mesh];
    if (const std::uint32_t stride = mesh.format.stride(); stride > 0) {
      stage_in_pieces(
          commands, vertex_slabs_[mesh.vertex_slab].attributes, stride,
          std::uint64_t{mesh.vertices.first + job.range.first} * stride, job.range,
          [&](Range part, std::span<std::byte> out) { mesh.format.pack(*job.data, part, mesh.morphs.first, out); });
    }
  }
  for (const auto& [source, slab, range] : index_uploads_) {
    const gpu::Buffer& buffer = index_slabs_[slab].indices;
    if (source != nullptr) {
      commands.write(buffer, range.first, std::span{source, range.count});
    } else {
      stage_in_pieces(commands, buffer, sizeof(std::uint32_t), range.first * sizeof(std::uint32_t), {0, range.count},
                      [](Range part, std::span<std::byte> out) {
                        auto* indices = reinterpret_cast<std::uint32_t*>(out.data());
                        std::iota(indices, indices + part.count, part.first);
                      });
    }
  }
  deforms_.fit(commands);
  for (const VertexUpload& job : std::exchange(morph_uploads_, {})) {
    stage_in_pieces(commands, deforms_.buffer, morph_rows(*job.data) * sizeof(Vec4),
                    meshes_[job.mesh].morphs.first * sizeof(Vec4), job.range,
                    [&](Range part, std::span<std::byte> out) { pack_morphs(*job.data, part, out); });
  }
  vertex_uploads_.clear();
  index_uploads_.clear();
  records_.upload(commands);
}

bool GeometryStore::is_closed(const detail::SceneState& scene, std::uint32_t index) {
  std::optional<bool>& closed = meshes_[index].closed;
  if (!closed) {
    const detail::MeshAsset& asset = *scene.meshes.find(index);
    closed = geometry::is_closed(*asset.data, asset.draw_count);
  }
  return *closed;
}

std::uint64_t GeometryStore::bytes() const {
  std::uint64_t total = records_.buffer().size + deforms_.buffer.size;
  for (const VertexSlab& slab : vertex_slabs_) {
    total += slab.positions.size + slab.attributes.size;
  }
  for (const IndexSlab& slab : index_slabs_) {
    total += slab.indices.size;
  }
  return total;
}

}  // namespace myriad::render
