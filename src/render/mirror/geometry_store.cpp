#include "render/mirror/geometry_store.hpp"

#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "geometry/mesh_checks.hpp"
#include "geometry/swelling.hpp"

namespace myriad::render {
namespace {

constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);
constexpr std::size_t surveys_for_a_job = 16;
/// A byte of a swollen level takes so much longer to pack that it counts as this many against the budget.
constexpr std::uint64_t swelling_cost = 4;
constexpr std::uint32_t records_to_start_pulling = 512;
/// A chunk's key gives up seven bits of its record.
constexpr std::uint32_t records_to_stop_pulling = 256;

std::size_t index_count(const MeshData& data) {
  return data.indices.empty() ? data.positions.size() : data.indices.size();
}

/// `part` counts words. With no indices, vertices are taken in order.
template <class Index>
void pack_indices_as(std::span<const std::uint32_t> indices, Range part, std::span<std::byte> out) {
  constexpr std::size_t in_a_word = word_bytes / sizeof(Index);
  auto* packed = reinterpret_cast<Index*>(out.data());
  for (std::size_t corner = in_a_word * part.first; corner < in_a_word * part.end(); ++corner) {
    *packed++ = static_cast<Index>(corner < indices.size() ? indices[corner] : corner);
  }
}

void pack_indices(const VertexFormat& format, std::span<const std::uint32_t> indices, Range part,
                  std::span<std::byte> out) {
  (format.short_indices ? pack_indices_as<std::uint16_t> : pack_indices_as<std::uint32_t>)(indices, part, out);
}

/// Its own vertices follow its indices, at a multiple of their size.
std::uint32_t base_vertex_of(const GeometryStore::StoredMesh& mesh, const GeometryStore::IndexRun& swollen) {
  return divide_up(swollen.words.first + mesh.words_for(swollen.count), mesh.format.words());
}

/// Fills its whole block, and returns the sphere around it.
Vec4 pack_swollen(const GeometryStore::StoredMesh& mesh, const MeshData& data, const GeometryStore::IndexRun& run,
                  std::span<std::byte> out) {
  const Bounds& bounds = run.piece != nullptr ? run.piece->bounds : mesh.used_bounds;
  const geometry::Swelling swelling{data, run.level->indices, bounds};
  const std::size_t stride = mesh.format.words() * word_bytes;
  const std::size_t first = (base_vertex_of(mesh, run) * stride) - (run.words.first * word_bytes);
  std::ranges::fill(out, std::byte{});
  pack_indices(mesh.format, swelling.indices, {0, mesh.words_for(run.count)}, out);
  Vec4 sphere{bounds.center(), 0};
  for (std::size_t vertex = 0; vertex < swelling.sources.size(); ++vertex) {
    const std::span own = out.subspan(first + (vertex * stride), stride);
    mesh.format.pack(data, {swelling.sources[vertex], 1}, mesh.morphs.first, own);
    const Vec3 position = swelling.position(vertex, run.level->swell);
    std::memcpy(own.data(), &position, sizeof position);
    sphere.w = std::max(sphere.w, glm::distance(position, Vec3{sphere}));
  }
  return sphere;
}

}  // namespace

// Chunks take at most half a binding, so that the other batches' records fit too.
GeometryStore::GeometryStore(const gpu::Capabilities& device, DeformStore& deforms)
    : deforms_{deforms},
      heap_{device},
      most_chunks_{device.multi_draw
                       ? 0
                       : std::min<std::uint64_t>(device.max_binding_bytes / 2 / sizeof(gpu::DrawRecord), 1U << 23U)} {}

detail::DirtySet GeometryStore::sync(const detail::SceneState& scene, const detail::Changes& changes,
                                     const UploadBudget& budget, std::uint64_t bytes, gpu::Commands& commands) {
  detail::DirtySet urgent = budget.urgent_meshes;
  changes.meshes.for_each([&](std::uint32_t index) {
    StoredMesh& mesh = grown_to(meshes_, index);
    if (mesh.is_drawable() && scene.meshes.find(detail::Ref{index, mesh.generation}) != nullptr) {
      urgent.mark(index);  // it was replaced, which is an edit
    }
    if (!mesh.runs.empty()) {
      free_runs(mesh, 0);
      heap_.free(mesh.vertices);
      deforms_.rows.free(mesh.morphs);
      mesh = {};
      waiting_.unmark(index);
    }
  });
  detail::DirtySet changed = changes.meshes;
  changed.merge(changes.mesh_details);
  changed.for_each([&](std::uint32_t index) {
    if (const detail::MeshAsset* asset = scene.meshes.find(index)) {
      StoredMesh& mesh = meshes_[index];
      if (mesh.runs.empty()) {
        mesh.generation = scene.meshes.ref(index).generation;
        add_mesh(mesh, *asset);
      }
      update_details(mesh, *asset);
      waiting_.mark(index);
    }
  });
  if (!budget.is_limited()) {
    survey_levels(scene, budget);
  }
  waiting_.for_each([&](std::uint32_t index) {
    const std::vector<geometry::LevelSurvey>& surveys = meshes_[index].surveys;
    if (!surveys.empty() && std::ranges::all_of(surveys, &geometry::LevelSurvey::is_done)) {
      add_levels(meshes_[index], scene.meshes[index]);
    }
  });
  heap_.fit(commands, budget.is_limited());
  deforms_.fit(commands);
  StagedWork work{*scene.options.jobs, commands};
  for (const auto& [index, kind, first, count] : changes.mesh_edits) {
    if (const detail::MeshAsset* asset = scene.meshes.find(index); asset && !changes.meshes.contains(index)) {
      meshes_[index].closed.reset();
      std::uint64_t unlimited = UploadBudget::unlimited;
      StoredMesh& mesh = meshes_[index];
      if (kind == detail::MeshEdit::Kind::vertices) {
        upload(mesh, *asset->data, {0, first}, count, unlimited, work);
      } else {
        const std::uint32_t word = first / mesh.format.indices_in_a_word();
        upload(mesh, *asset->data, {Progress::first_run, word}, mesh.words_for(std::size_t{first} + count) - word,
               unlimited, work);
      }
    }
  }
  detail::DirtySet arrived = upload_waiting(scene, budget, bytes, urgent, work);
  work.finish();
  if (!is_behind_) {  // in the time that is left
    survey_levels(scene, budget);
  }
  records_.upload(commands);
  pulls_ = most_chunks_ > 0 && records_.allocated_end() > (pulls_ ? records_to_stop_pulling : records_to_start_pulling);
  return arrived;
}

void GeometryStore::add_mesh(StoredMesh& mesh, const detail::MeshAsset& asset) {
  const MeshData& data = asset.whole_data();
  const std::uint64_t vertices = data.positions.size();
  mesh.format = VertexFormat::of(data);
  mesh.topology = data.topology;
  mesh.vertices = heap_.allocate(((vertices + 1) * mesh.format.words()) - 1, asset.name);
  mesh.morphs = deforms_.allocate(vertices * morph_rows(data));
  add_run(mesh, nullptr, asset);
}

void GeometryStore::add_run(StoredMesh& mesh, const DetailLevel* level, const detail::MeshAsset& asset) {
  const std::size_t count = level != nullptr ? level->indices.size() : index_count(*asset.data);
  const IndexRun run{heap_.allocate(mesh.words_for(count), asset.name, mesh.vertices.slab), records_.allocate(1).first,
                     static_cast<std::uint32_t>(count), level, mesh.vertices.slab};
  records_.set(run.record, mesh.record(run.count, run.words.first, mesh.base_vertex()));
  mesh.runs.push_back(run);
}

void GeometryStore::add_swollen_run(StoredMesh& mesh, const DetailLevel& level, std::uint32_t vertices,
                                    const detail::MeshAsset& asset) {
  const std::uint64_t words =
      mesh.words_for(level.indices.size()) + ((vertices + std::uint64_t{1}) * mesh.format.words()) - 1;
  IndexRun run{heap_.allocate(words, asset.name, mesh.vertices.slab), records_.allocate(1).first,
               static_cast<std::uint32_t>(level.indices.size()), &level};
  run.vertex_slab = run.slab;
  records_.set(run.record, mesh.record(run.count, run.words.first, base_vertex_of(mesh, run)));
  mesh.runs.push_back(run);
}

void GeometryStore::update_details(StoredMesh& mesh, const detail::MeshAsset& asset) {
  mesh.closed.reset();
  const IndexRun& whole = mesh.runs.front();
  records_.set(whole.record, mesh.record(asset.draw_count, whole.words.first, mesh.base_vertex()));
  if (mesh.levels == asset.levels) {
    return;
  }
  free_runs(mesh, 1);
  mesh.uploaded = mesh.is_drawable() ? Progress{Progress::first_run + 1} : mesh.uploaded;
  mesh.levels = asset.levels;
  mesh.surveys.clear();
  if (mesh.levels) {
    mesh.surveys.emplace_back(mesh.levels->coarser, nullptr);
    for (const MeshPiece& piece : mesh.levels->pieces) {
      mesh.surveys.emplace_back(piece.levels, &piece);
    }
  }
}

void GeometryStore::survey_levels(const detail::SceneState& scene, const UploadBudget& budget) {
  std::vector<std::pair<geometry::LevelSurvey*, const MeshData*>> open;
  waiting_.for_each([&](std::uint32_t index) {
    for (geometry::LevelSurvey& survey : meshes_[index].surveys) {
      if (!survey.is_done()) {
        open.emplace_back(&survey, scene.meshes[index].data.get());
      }
    }
  });
  parallel_for(*scene.options.jobs, open.size(), surveys_for_a_job, [&](std::size_t begin, std::size_t end) {
    std::vector<bool> seen;
    bool is_first = begin == 0;  // one step is taken however late it is
    for (const auto& [survey, data] : std::span{open}.subspan(begin, end - begin)) {
      while (!survey->is_done() && (std::exchange(is_first, false) || !budget.is_late())) {
        survey->advance(*data, seen);
      }
    }
  });
}

void GeometryStore::add_levels(StoredMesh& mesh, const detail::MeshAsset& asset) {
  mesh.used_bounds = mesh.surveys.front().used_bounds;
  for (const geometry::LevelSurvey& survey : std::exchange(mesh.surveys, std::vector<geometry::LevelSurvey>{})) {
    for (std::size_t level = 0; level < survey.levels.size(); ++level) {
      const std::uint32_t own_vertices = survey.own_vertices[level];
      if (own_vertices == 0) {
        add_run(mesh, &survey.levels[level], asset);
      } else {
        add_swollen_run(mesh, survey.levels[level], own_vertices, asset);
      }
      mesh.runs.back().piece = survey.piece;
      mesh.runs.back().look = survey.meter.looks[level];
    }
  }
}

void GeometryStore::free_runs(StoredMesh& mesh, std::size_t kept) {
  for (; mesh.runs.size() > kept; mesh.runs.pop_back()) {
    Range record{mesh.runs.back().record, 1};
    records_.free(record);
    heap_.free(mesh.runs.back());
  }
}

detail::DirtySet GeometryStore::upload_waiting(const detail::SceneState& scene, const UploadBudget& budget,
                                               std::uint64_t bytes, const detail::DirtySet& urgent, StagedWork& work) {
  std::vector<std::uint32_t> order;
  std::exchange(waiting_, {}).for_each([&](std::uint32_t index) { order.push_back(index); });
  if (budget.is_limited()) {  // small meshes first, so that they never wait for a large one; levels last
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) {
      return std::pair{meshes_[index].is_drawable(), std::bit_width(meshes_[index].vertices.words.count)};
    });
  }
  // Each round is as large as all before it, so the last takes about as long as those did, on any machine.
  std::uint64_t in_round = std::min(bytes, UploadBudget::least_bytes);
  std::uint64_t granted = in_round;
  is_behind_ = false;
  detail::DirtySet arrived;
  for (const std::uint32_t index : order) {
    StoredMesh& mesh = meshes_[index];
    const std::pair before{mesh.is_drawable(), mesh.is_whole()};
    std::uint64_t unlimited = UploadBudget::unlimited;
    std::uint64_t& left = urgent.contains(index) || !budget.is_limited() ? unlimited : in_round;
    while (left > 0 && mesh.has_more_to_upload()) {
      mesh.uploaded = upload(mesh, *scene.meshes[index].data, mesh.uploaded, detail::none, left, work);
      if (left == 0) {
        work.finish();
        in_round = budget.is_late() ? 0 : std::min(granted, bytes - granted);
        granted += in_round;
      }
    }
    is_behind_ = is_behind_ || mesh.has_more_to_upload();
    if (before != std::pair{mesh.is_drawable(), mesh.is_whole()}) {
      arrived.mark(index);
    }
    if (!mesh.is_whole()) {
      waiting_.mark(index);
    }
  }
  return arrived;
}

GeometryStore::Progress GeometryStore::upload(StoredMesh& mesh, const MeshData& data, Progress from,
                                              std::uint32_t count, std::uint64_t& bytes, StagedWork& work) {
  // `pack(part, memory)` is called later, on any thread.
  const auto send = [&](const gpu::Buffer& buffer, std::uint64_t first_word, std::uint64_t words, std::size_t size,
                        const auto& pack) {
    const std::uint64_t stride = words * word_bytes;
    const std::uint64_t end = stride > 0 ? std::min<std::uint64_t>(size, std::uint64_t{from.element} + count) : 0;
    Range part{from.element, 0};
    for (; part.first < end && bytes > 0; part.first = part.end()) {
      const std::uint64_t room = std::max<std::uint64_t>(std::min(bytes, StagedWork::part_bytes) / stride, 1);
      part.count = static_cast<std::uint32_t>(std::min(room, end - part.first));
      work.stage(buffer, (first_word * word_bytes) + (part.first * stride), part.count * stride,
                 [pack, part](std::span<std::byte> out) { pack(part, out); });
      bytes -= std::min(bytes, part.count * stride);
    }
    return part.first < end ? Progress{from.array, part.first} : Progress{from.array + 1};
  };
  if (from.array >= Progress::first_run) {
    IndexRun& run = mesh.runs[from.array - Progress::first_run];
    if (run.level != nullptr &&
        geometry::is_swollen(*run.level)) {  // it goes whole, as its vertices depend on all its triangles
      work.stage(heap_.buffer(run.slab), run.words.first * word_bytes, run.words.count * word_bytes,
                 [&](std::span<std::byte> out) { run.sphere = pack_swollen(mesh, data, run, out); });
      bytes -= std::min(bytes, swelling_cost * run.words.count * word_bytes);
      return {from.array + 1};
    }
    const std::vector<std::uint32_t>& indices = run.level != nullptr ? run.level->indices : data.indices;
    return send(heap_.buffer(run.slab), run.words.first, 1, mesh.words_for(run.count),
                [&](Range part, std::span<std::byte> out) { pack_indices(mesh.format, indices, part, out); });
  }
  if (from.array == 1) {
    return send(deforms_.buffer, std::uint64_t{4} * mesh.morphs.first, std::uint64_t{4} * morph_rows(data),
                data.positions.size(), [&](Range part, std::span<std::byte> out) { pack_morphs(data, part, out); });
  }
  const gpu::Buffer& buffer = heap_.buffer(mesh.vertices.slab);
  const std::uint64_t words = mesh.format.words();
  const std::uint64_t first_word = mesh.base_vertex() * words;
  // The slack goes too, so that neighbours in the heap join into one copy.
  const auto send_slack = [&](std::uint64_t begin, std::uint64_t end) {
    if (count == detail::none) {
      work.stage(buffer, begin * word_bytes, (end - begin) * word_bytes,
                 [](std::span<std::byte> out) { std::ranges::fill(out, std::byte{}); });
    }
  };
  send_slack(mesh.vertices.words.first, first_word);
  const Progress next =
      send(buffer, first_word, words, data.positions.size(),
           [&](Range part, std::span<std::byte> out) { mesh.format.pack(data, part, mesh.morphs.first, out); });
  send_slack(first_word + (data.positions.size() * words), mesh.vertices.words.end());
  return next;
}

bool GeometryStore::is_closed(const detail::SceneState& scene, std::uint32_t index) {
  std::optional<bool>& closed = meshes_[index].closed;
  if (!closed) {
    const detail::MeshAsset& asset = *scene.meshes.find(index);
    closed =
        asset.released ? asset.was_closed : geometry::is_closed(*asset.data, asset.draw_count, *scene.options.jobs);
  }
  return *closed;
}

}  // namespace myriad::render
