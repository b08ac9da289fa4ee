#include "formats/document/loader.hpp"

#include "formats/document/decode.hpp"
#include "formats/document/players.hpp"
#include "formats/document/read_ahead.hpp"
#include "formats/document/registry.hpp"
#include "formats/progress.hpp"
#include "scene/handles.hpp"
#include "scene/trees.hpp"
#include "scene/units.hpp"

namespace myriad::formats::document {
namespace {

using detail::DMat3;

template <class Type>
struct Placed {
  Type value;
  Json place;
};

std::shared_ptr<const JsonFile> head_text(Json document, Json nodes) {
  const std::string_view all = document.source();
  const std::size_t cut = nodes ? nodes.place().offset - document.place().offset : all.size();
  Bytes bytes;
  append(bytes, bytes_of(all.substr(0, cut)));
  if (nodes) {
    append(bytes, bytes_of(nodes.is(Kind::array) ? "[]" : "{}"));
    append(bytes, bytes_of(all.substr(cut + nodes.source().size())));
  }
  return std::make_shared<const JsonFile>(std::move(bytes), "", Nesting{std::numeric_limits<std::uint32_t>::max()});
}

class Loader {
 public:
  Loader(Scene& scene, const Contents& contents, bool owned, const OpenOptions& options, std::vector<Node>& added)
      : scene_{scene},
        contents_{contents},
        options_{options},
        added_{added},
        source_map_{source_map_of(scene)},
        library_{scene, contents, owned, options, reading_, load_->assets},
        frame_{options.parent} {}

  Opened run() {
    load_->sources = {contents_.document};
    for (const auto& prefab : contents_.prefabs) {
      load_->sources.push_back(prefab.second);
    }
    const Json document = contents_.document->text.root();
    const DecodedHead head = decode_head(reading_, document);
    reading_.metre = 1 / head.record.metres_per_unit;
    opened_.name = head.record.name;
    add_frame(head.record);
    add_shaders(head.record, document[added_key]);
    add_worlds(head.record, document[added_key]);
    add_nodes(head.nodes);
    opened_.roots.insert(opened_.roots.end(), top_carriers_.begin(), top_carriers_.end());
    players_.bind_all(library_);
    if (!draws_) {
      reading_.warn(document, "there is nothing to draw, so a picture shows only the background");
    }
    SourceMap::Head kept{head_text(document, head.nodes), contents_.document};
    report(options_.read.on_progress, 1);
    if (options_.surroundings) {
      at_place(document, [&] { set_surroundings(head.record, document[added_key]); });
    }
    std::erase_if(source_map_.heads, [](const SourceMap::Head& earlier) { return earlier.source.expired(); });
    source_map_.heads.push_back(std::move(kept));
    forget_unused_panoramas();
    opened_.view.exposure = exposure_.value_or(1);
    opened_.unknown_assets = library_.finish();
    opened_.warnings = reading_.warning_lines();
    load_->unused_assets = options_.keep_assets ? nullptr : source_map_.unused_assets;
    return std::move(opened_);
  }

 private:
  /// Nodes that wait for their turn: those of an array, or one alone.
  struct List {
    Entries entries;
    Json single;
    Node parent;
    const std::shared_ptr<const Source>* source;
    std::uint32_t scope;
  };

  Node add(const NodeTree& tree, Node parent) {
    const Node node = added_.emplace_back(scene_.add(detail::desc_of(tree, parent)));
    detail::set_components(node, tree);
    return node;
  }

  /// A document of another up axis or unit goes below a node that converts it.
  void add_frame(const HeadRecord& head) {
    unit_ = head.metres_per_unit / scene_.options().metres_per_unit;
    if (const auto conversion = detail::conversion(head.up, scene_.options().up, unit_)) {
      const NodeTree frame{
          .name = head.name, .rotation = conversion->rotation, .scale = conversion->pose().scale, .exact_scale = unit_};
      at_place(contents_.document->text.root(), [&] { frame_ = add(frame, frame_); });
      opened_.roots.push_back(frame_);
    }
  }

  void add_shaders(const HeadRecord& head, Json place) {
    for (const ShaderRecord& record : head.shaders) {
      const Shader shader = load_->assets.shaders.emplace_back(scene_.add_shader(record.desc));
      for (const std::string& name : record.materials) {
        if (!parse_entry(name, entry_prefix<Material>) || Registry::table<Material>(options_.assets).contains(name)) {
          place["shaders"].fail("a shader can only be given to a material of a model file");
        }
        library_.asset<Material>(name, place, "shaders").edit([&](MaterialDesc& desc) { desc.shader = shader; });
      }
    }
  }

  void add_worlds(const HeadRecord& head, Json added) {
    Entries places{added["worlds"]};
    for (const WorldRecord& world : head.worlds) {
      places.next();
      at_place(places.value(), [&] {
        opened_.worlds.push_back(scene_.add_world(
            {world.name, world.ambient, environment_of(world.environment, places.value()), world.background}));
      });
    }
  }

  void put_in_world(Node node, std::uint32_t world, Json place) const {
    if (world >= opened_.worlds.size()) {
      place.fail("there is no world {}: the document has {}", world, opened_.worlds.size());
    }
    node.set_world(opened_.worlds[world]);
  }

  void add_nodes(Json top) {
    added_.reserve(static_cast<std::size_t>(contents_.nodes));
    source_map_.origins.reserve(source_map_.origins.empty() ? static_cast<std::size_t>(contents_.nodes) : 0);
    const bool is_single = top.is(Kind::object);
    lists_.push_back({Entries{is_single ? Json{} : top}, is_single ? top : Json{}, frame_, &contents_.document, 0});
    ReadAhead ahead{*scene_.options().jobs, top, reading_.metre};
    for (std::uint64_t done = 0; !lists_.empty();) {
      List& list = lists_.back();
      const Json json = list.entries.next() ? list.entries.value() : std::exchange(list.single, {});
      if (json.is(Kind::missing)) {
        lists_.pop_back();
        continue;
      }
      if (done++ % 4096 == 0) {
        report(options_.read.on_progress, static_cast<double>(done - 1) / static_cast<double>(contents_.nodes + 1));
      }
      at_place(json, [&] {
        if (Decoded* ready = list.scope == 0 ? ahead.take(json) : nullptr) {
          add_node(json, *ready, list.parent, *list.source, list.scope);
        } else {
          Decoded decoded = decode_node(reading_, json);
          add_node(json, decoded, list.parent, *list.source, list.scope);
        }
      });
    }
  }

  void add_node(Json json, Decoded& decoded, Node parent, const std::shared_ptr<const Source>& source,
                std::uint32_t scope) {
    Record& record = decoded.record;
    NodeTree& tree = record.node;
    Origin origin{.source = {load_, source.get()},
                  .place = json.place(),
                  .has_sky = record.sky.has_value(),
                  .has_fog = record.fog.has_value(),
                  .has_ambient = record.ambient.has_value(),
                  .has_sun_ambient = decoded.sun_ambient.has_value(),
                  .has_primary_camera = record.camera && record.camera->primary,
                  .has_prefab = !record.prefab.empty()};
    if (tree.emitter) {
      tree.emitter->texture = library_.asset<Texture>(record.particle_texture, decoded.particle_emitter, "texture");
    }
    if (unit_ != 1) {
      tree.light = tree.light ? std::optional{detail::converted(*tree.light, unit_)} : std::nullopt;
      tree.draw_distance *= static_cast<float>(unit_);
    }
    const Model model = record.parts.size() == 1 ? library_.whole_model(record.parts.front().mesh) : Model{};
    if (!model) {
      set_parts(record, decoded.mesh_renderer, origin);
    }
    const Node node = model ? spawn(model, decoded, parent) : add(tree, parent);
    source_map_.set_origin(node, std::move(origin));
    if (record.world) {
      put_in_world(node, *record.world, json[added_key]["world"]);
    }
    draws_ = draws_ || !record.parts.empty() || tree.emitter;
    if (parent == options_.parent) {
      opened_.roots.push_back(node);
    }
    if (tree.light && std::holds_alternative<DirectionalLight>(*tree.light)) {
      aim_sun(node, decoded);
    }
    if (record.camera) {
      add_camera(node, decoded);
    }
    note_surroundings(decoded);
    players_.note(node, scope, record, json, decoded.player);
    if (!record.prefab.empty()) {
      const std::shared_ptr<const Source>& prefab = contents_.prefabs.at(normal_path(record.prefab));
      lists_.push_back({Entries{Json{}}, prefab->text.root()["root"], node, &prefab, ++scopes_});
    } else if (decoded.children) {
      lists_.push_back({Entries{decoded.children}, {}, node, &source, scope});
    }
  }

  void set_parts(Record& record, Json place, Origin& origin) {
    if (record.parts.empty()) {
      return;
    }
    NodeTree& tree = record.node;
    const Part first = library_.part(record.parts.front(), place);
    Surface& surface = record.surface;
    if (record.parts.size() == 1 && library_.exceeds_material_limit(first.material, surface) &&
        tree.material_override == MaterialOverride{}) {
      origin.surface_is_override = true;
      MaterialOverride& own = tree.material_override;
      own.metallic = std::exchange(surface.metallic, {});
      own.roughness = std::exchange(surface.roughness, {});
      own.alpha_cutoff = std::exchange(surface.alpha_cutoff, {});
      if (const auto glow = std::exchange(surface.emissive, {})) {
        own.emissive = Color{(*glow)[0], (*glow)[1], (*glow)[2]};
      }
    }
    tree.mesh = first.mesh;
    tree.levels = first.levels;
    tree.material = library_.with_surface(first.material, surface);
    for (const PartRecord& part : std::span{record.parts}.subspan(1)) {
      tree.more_parts.push_back(library_.part(part, place[added_key]));
    }
  }

  /// Adds the node as a copy of the model. The model keeps its own materials, which the node's components change.
  Node spawn(Model model, const Decoded& decoded, Node parent) {
    const NodeTree& tree = decoded.record.node;
    std::ignore = library_.asset<Material>(decoded.record.parts.front().material, decoded.mesh_renderer, "material");
    const Node copy = added_.emplace_back(scene_.spawn(model, {"", tree.position, tree.rotation, tree.scale, parent}));
    copy.set_name(tree.name);
    copy.set_color(tree.color);
    copy.set_visible(tree.visible);
    copy.set_layers(tree.layers);
    copy.set_label(tree.label);
    detail::set_components(copy, tree);
    const Surface& surface = decoded.record.surface;
    NodeTree look;
    apply_look(look, tree);
    copy.traverse([&](Node node) {
      if (std::vector<Part> parts = node.parts(); !parts.empty()) {
        for (Part& part : parts) {
          part.material = surface != Surface{} ? library_.with_surface(part.material, surface) : part.material;
        }
        node.set_parts(parts);
        node.set_color(look.color);
        detail::set_components(node, look);
      }
    });
    return copy;
  }

  void aim_sun(Node node, const Decoded& decoded) {
    auto sun = std::get<DirectionalLight>(*decoded.record.node.light);
    if (sun.casts_shadows && decoded.shadow_distance && !opened_.view.shadows.distance) {
      opened_.view.shadows.distance = *decoded.shadow_distance * unit_;
    }
    sun_ambient_ = sun_ambient_ ? sun_ambient_ : decoded.sun_ambient;
    const DMat3 own{node.world_from_local()};
    const DMat3 frame = frame_ ? DMat3{frame_.world_from_local()} : DMat3{1};
    if (const auto inverse = detail::inverse_of(own); inverse && own != frame && !decoded.record.sun_on_node) {
      sun.toward_light = glm::normalize(*inverse * frame * DVec3{sun.toward_light});
      node.set_light(sun);
    }
  }

  /// The format's cameras ignore their nodes' poses. Where that pose matters to anything, the lens gets another node.
  void add_camera(Node node, const Decoded& decoded) {
    const Record& record = decoded.record;
    const CameraRecord& camera = *record.camera;
    Node carrier = node;
    if (!camera.on_node) {
      const bool is_free = record.is_only_a_camera() && node.parent() == frame_ && !Entries{decoded.children}.next() &&
                           record.node.position == DVec3{0} && record.node.rotation == no_rotation;
      if (!is_free) {
        carrier = source_map_.lenses[detail::locate(node).index] = add({.name = record.node.name}, frame_);
        carrier.set_world(node.world());
        if (frame_ == options_.parent) {
          top_carriers_.push_back(carrier);
        }
      }
      carrier.set_position(camera.eye);
      carrier.set_rotation(camera.rotation());
    }
    const Lens lens = detail::converted(camera.lens, unit_);
    carrier.set_lens(lens);
    if (camera.primary && !opened_.camera) {
      opened_.camera = Camera{.lens = lens, .node = carrier};
      opened_.window = camera.window;
      if (opened_.window) {
        opened_.window->size *= unit_;
      }
      opened_.view.effects.bloom = decoded.bloom;
      opened_.view.effects.fxaa = decoded.fxaa;
    }
  }

  void note_surroundings(const Decoded& decoded) {
    const Record& record = decoded.record;
    if (record.sky && !sky_) {
      sky_ = {*record.sky, decoded.skybox};
    }
    fog_ = fog_ ? fog_ : record.fog;
    ambient_ = ambient_ ? ambient_ : record.ambient;
    exposure_ = exposure_ ? exposure_ : decoded.exposure;
  }

  /// If the file could not be read, its name needs none.
  AssetName panorama_name(const std::string& path) const {
    const auto found = contents_.panoramas.find(normal_path(path));
    return {path,
            found != contents_.panoramas.end() && found->second.index() == 0 ? contents_.document->files : nullptr};
  }

  std::optional<Environment> environment_of(const std::optional<EnvironmentRecord>& given, Json owner) {
    if (!given) {
      return {};
    }
    if (given->panorama == studio_panorama) {
      return Environment{Panorama::studio(), given->intensity, given->rotation, given->lights};
    }
    const Panorama panorama = library_.panorama(given->panorama, owner["environment"]);
    auto& known = source_map_.environments;
    if (std::ranges::count(known, panorama, &SourceMap::NamedPanorama::panorama) == 0) {
      known.push_back({panorama_name(given->panorama), panorama});
    }
    return Environment{panorama, given->intensity, given->rotation, given->lights};
  }

  void forget_unused_panoramas() {
    const detail::SceneState& state = detail::Access::state(scene_);
    std::erase_if(source_map_.environments, [&](const SourceMap::NamedPanorama& known) {
      const auto is_it = [&](const std::optional<Environment>& any) { return any && any->panorama == known.panorama; };
      bool used = is_it(state.environment);
      for (std::uint32_t index = 0; !used && index < state.worlds.size(); ++index) {
        used = state.worlds.find(index) != nullptr && is_it(state.worlds[index].desc.environment);
      }
      return !used;
    });
  }

  void set_surroundings(const HeadRecord& head, Json added) {
    if (fog_) {
      scene_.set_fog(detail::converted(*fog_, unit_));
    }
    scene_.set_ambient(ambient_.value_or(Color::grey(sun_ambient_.value_or(default_ambient))));
    if (sky_) {
      scene_.set_sky(sky_->value.sky);
    }
    if (head.default_sun && detail::Access::state(scene_).lights.empty()) {
      opened_.default_sun = add(default_sun_tree(), frame_);
    }
    if (head.environment) {
      scene_.set_environment(environment_of(head.environment, added));
    } else if (sky_ && !sky_->value.cubemap.empty()) {
      const Panorama panorama = mirrored(library_.panorama(sky_->value.cubemap, sky_->place["cubemapPath"]));
      scene_.set_environment(Environment{.panorama = panorama, .intensity = sky_->value.exposure, .lights = false});
      source_map_.cubemap = {panorama_name(sky_->value.cubemap), panorama};
    }
    source_map_.default_sun = opened_.default_sun ? opened_.default_sun : source_map_.default_sun;
  }

  Scene& scene_;
  const Contents& contents_;
  const OpenOptions& options_;
  std::vector<Node>& added_;
  SourceMap& source_map_;
  Reading reading_;
  std::shared_ptr<Load> load_ = std::make_shared<Load>();
  Library library_;
  Players players_;
  Opened opened_;
  Node frame_;       // whose space is the document's world
  double unit_ = 1;  // the scene's units in one of the document's
  std::vector<List> lists_;
  std::vector<Node> top_carriers_;  // of lenses, which end the list of roots
  std::uint32_t scopes_ = 0;
  bool draws_ = false;
  // The first of each.
  std::optional<Placed<SkyRecord>> sky_;
  std::optional<Fog> fog_;
  std::optional<Color> ambient_;
  std::optional<float> sun_ambient_;
  std::optional<float> exposure_;
};

}  // namespace

Opened add_document(Scene& scene, const Contents& contents, bool owned, const OpenOptions& options,
                    std::vector<Node>& added) {
  return Loader{scene, contents, owned, options, added}.run();
}

}  // namespace myriad::formats::document
