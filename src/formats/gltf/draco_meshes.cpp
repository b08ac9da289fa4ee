// Primitives that Draco compressed.
#include <algorithm>
#include <numeric>

#include "formats/gltf/compression.hpp"

namespace myriad::formats::gltf {
namespace {

/// The counts at the start of Draco data. The decoder allocates by them unchecked, so we check them first.
class DracoHeader {
 public:
  DracoHeader(ByteSpan bytes, Json place) : rest_{bytes}, place_{place} {
    if (as_text(take(5)) != "DRACO") {
      place.fail("is not Draco data");
    }
    const unsigned major = byte();
    const unsigned minor = byte();
    if (major != 2 || minor < 2) {
      place.fail(ErrorCode::unsupported, "the Draco data is of version {}.{}, and glTF's is 2.2", major, minor);
    }
    const bool is_mesh = byte() != 0;
    const bool is_edgebreaker = byte() != 0;
    if (constexpr unsigned has_metadata = 0x8000; (load<std::uint16_t>(take(2).data()) & has_metadata) != 0) {
      for (std::uint64_t attributes = varint(); attributes > 0; --attributes) {
        varint();
        skip_metadata();
      }
      skip_metadata();
    }
    if (!is_mesh) {
      vertices = load<std::uint32_t>(take(4).data());
    } else if (is_edgebreaker) {
      byte();  // the kind of traversal
      vertices = varint();
      triangles = varint();
      seam_tables = byte();
    } else {
      triangles = varint();
      vertices = varint();
    }
  }

  std::uint64_t vertices = 0;  ///< Seams add to them, up to three for each triangle.
  std::uint64_t triangles = 0;
  std::uint64_t seam_tables = 0;

 private:
  ByteSpan take(std::uint64_t count) {
    if (count > rest_.size()) {
      place_.fail("the Draco data is cut short");
    }
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  unsigned byte() { return static_cast<unsigned>(take(1)[0]); }

  std::uint64_t varint() {
    std::uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
      const unsigned next = byte();
      value |= (next & 0x7fU) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    place_.fail("the Draco data is damaged");
  }

  /// A tree of named blocks, each with named values.
  void skip_metadata() {
    for (std::uint64_t blocks = 1; blocks > 0;) {
      for (std::uint64_t values = varint(); values > 0; --values) {
        take(byte());
        take(varint());
      }
      blocks = blocks - 1 + varint();
      if (blocks > 0) {
        take(byte());
      }
    }
  }

  ByteSpan rest_;
  Json place_;
};

/// Calls `visit(use, id)` on each attribute of the primitive that its Draco data holds.
template <class Visit>
void for_each_compressed(Json primitive, Visit visit) {
  for (const auto& [name, id] : primitive.extension(draco_extension)["attributes"].required().members()) {
    if (const Json use = primitive["attributes"][name]) {
      visit(use, id);
    }
  }
}

Accessor layout_of(const Document& document, Json use) { return parse_layout(use.entry_in(document["accessors"])); }

}  // namespace

DracoMeshes::DracoMeshes(Document& document) : document_{document} {
  for (const Json mesh : document["meshes"].items()) {
    for (const Json primitive : mesh["primitives"].items()) {
      if (primitive.extension(draco_extension)) {
        add(primitive);
      }
    }
  }
}

void DracoMeshes::add(Json primitive) {
  const Json draco = primitive.extension(draco_extension);
  Stream stream{document_.view(draco["bufferView"]), {}};
  std::vector<std::uint64_t> key{draco["bufferView"].integer()};
  std::uint64_t vertex_size = 0;
  for_each_compressed(primitive, [&](Json use, Json id) {
    const Accessor layout = layout_of(document_, use);
    layout.expect(use, {"SCALAR", "VEC2", "VEC3", "VEC4"}, ~Encodings{0});
    stream.attributes.push_back({static_cast<std::uint32_t>(id.integer(0, 0xffffffff)), layout.component,
                                 static_cast<std::uint8_t>(layout.width())});
    key.insert(key.end(), {id.integer(), static_cast<std::uint64_t>(layout.component), layout.width()});
    vertex_size += layout.element_size;
  });
  if (constexpr std::size_t most = 255; stream.attributes.size() > most) {
    draco["attributes"].fail(ErrorCode::limit, "has more than {} attributes", most);
  }
  const auto [entry, is_new] = stream_of_key_.try_emplace(std::move(key), streams_.size());
  if (is_new) {
    const DracoHeader header{stream.bytes, draco};
    document_.expect_vertices(draco, vertices_ += header.vertices);
    stream.spent = (header.vertices * vertex_size) + (header.triangles * 3 * sizeof(std::uint32_t));
    document_.spend(draco, stream.spent);
    // The decoder's own tables, which go when it is done.
    document_.expect_room(draco, (header.triangles * (64 + (32 * header.seam_tables))) + (header.vertices * 16) +
                                     (header.vertices * vertex_size * 2));
    costs_.push_back((header.vertices + header.triangles) * cost::draco_element);
    streams_.push_back(std::move(stream));
  }
  streams_[entry->second].users.push_back(primitive);
}

std::uint64_t DracoMeshes::cost() const { return std::accumulate(costs_.begin(), costs_.end(), std::uint64_t{0}); }

void DracoMeshes::decode() {
  std::vector<DracoMesh> meshes(streams_.size());
  std::vector<std::optional<Error>> errors(streams_.size());  // finding an error's place is too slow to do for each
  document_.meter().run(document_.jobs(), costs_, [&](std::size_t index) {
    try {
      meshes[index] = decode_draco(streams_[index].bytes, streams_[index].attributes);
    } catch (const Error& error) {
      errors[index] = error;
    }
  });
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    if (const std::optional<Error>& error = errors[index]) {
      streams_[index].users[0].extension(draco_extension).fail(error->code(), "{}", error->what());
    }
    hand_over(streams_[index], std::move(meshes[index]));
  }
}

/// The counts come from the decoded data, because exporters often leave the accessors' counts from before compression.
void DracoMeshes::hand_over(const Stream& stream, DracoMesh mesh) {
  const Json first = stream.users[0].extension(draco_extension);
  const auto is_stray = [&](std::uint32_t index) { return index >= mesh.vertex_count; };
  if (mesh.vertex_count == 0 || std::ranges::any_of(mesh.indices, is_stray)) {
    first.fail("the Draco data has no vertices, or triangles past them");
  }
  std::vector<ByteSpan> parts;
  parts.reserve(mesh.attributes.size() + 1);
  for (Bytes& values : mesh.attributes) {
    parts.push_back(document_.keep(std::move(values)));
  }
  const ByteSpan indices = std::as_bytes(std::span{mesh.indices});
  parts.push_back(document_.keep({indices.begin(), indices.end()}));
  std::uint64_t size = 0;
  for (const ByteSpan part : parts) {
    size += part.size();
  }
  document_.spend(first, size - std::min(size, stream.spent));

  const auto replace = [&](Json use, Accessor layout, ByteSpan bytes) {
    layout.count = bytes.size() / layout.element_size;
    layout.stride = layout.element_size;
    layout.bytes = bytes;
    document_.replace_accessor(use, std::move(layout));
  };
  for (const Json primitive : stream.users) {
    auto part = parts.begin();
    for_each_compressed(primitive, [&](Json use, Json /*id*/) { replace(use, layout_of(document_, use), *part++); });
    if (!indices.empty()) {
      replace(primitive.extension(draco_extension)["bufferView"],
              {.type = "SCALAR", .component = Component::u32, .encoding = encoding::uint32, .element_size = 4}, *part);
    }
  }
}

Json indices_of(const Document& document, Json primitive) {
  const Json view = primitive.extension(draco_extension)["bufferView"];
  if (!view) {
    return primitive["indices"];
  }
  return document.is_replaced(view) ? view : view.nothing();
}

}  // namespace myriad::formats::gltf
