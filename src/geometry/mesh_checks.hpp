#pragma once

#include <myriad/jobs.hpp>
#include <myriad/mesh_data.hpp>
#include <span>
#include <string_view>

namespace myriad::geometry {

/// Raises `invalid_argument` unless attribute lengths agree, indices are in range, the count fits the topology,
/// every value is finite, and no joint's weight is negative. An empty mesh is valid.
void validate(const MeshData& mesh);
/// The same for one of its named attributes, whose floats need not be finite.
void validate(std::string_view name, const Attribute& attribute, std::size_t vertex_count);

/// Whether the triangles among the first `draw_count` corners leave no gap: each directed edge has its reverse, by
/// position, so seams and meshes without indices count. One pass over hashes, with no memory.
[[nodiscard]] bool is_closed(const MeshData& mesh, std::size_t draw_count, JobRunner& jobs = *serial_jobs());

[[nodiscard]] Bounds bounds_of(std::span<const Vec3> positions);

}  // namespace myriad::geometry
