#include <myriad/document.hpp>
#include <myriad/scene.hpp>

#include "documents/yard.hpp"
#include "formats/samples.hpp"
#include "mutation.hpp"
#include "target.hpp"

namespace myriad::fuzz {
namespace {

using nlohmann::json;

constexpr std::string_view prefab = R"({"guid": "a", "root": {"name": "a", "children": [{"name": "b"}], "components": [
  {"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"}]}})";

constexpr std::string_view with_files = R"({"myriad": {"environment": {"panorama": "a.png"}}, "nodes": [
  {"components": [{"component": "prefab_link", "path": "a.json"}]},
  {"myriad": {"id": 1}, "components": [{"component": "mesh_renderer", "mesh": "a.glb", "material": "lit-shadow"}]},
  {"components": [{"component": "mesh_renderer", "mesh": "gltf-primitive:a.glb#0", "material": "gltf-material:a.glb#1"}]}
]})";

const json& schema() {
  static const json parsed =
      json::parse(formats::as_text(formats::read_file(MYRIAD_SOURCE_DIR "/schema/scene.schema.json", limits.bytes)));
  return parsed;
}

const json& any_of(const json& choices, std::minstd_rand& random) { return choices[random() % choices.size()]; }

/// A value of the shape that a rule of the schema gives, so that every key of the format turns up.
json example_of(const json& rule, std::minstd_rand& random, int depth = 0) {
  static const json names = {"a",
                             "b",
                             "cube",
                             "lit-shadow",
                             "#fa08",
                             "a.png",
                             "a.glb",
                             "a.json",
                             "self.json",
                             "gltf-primitive:a.glb#0",
                             "gltf-material:a.glb#0",
                             "gltf-texture:a.glb#0"};
  const auto below = [&](const json& part) { return example_of(part, random, depth + 1); };
  if (const std::string reference = rule.value("$ref", ""); !reference.empty()) {
    return below(schema().at(json::json_pointer{reference.substr(1)}));
  }
  if (rule.contains("allOf")) {
    return below(any_of(rule["allOf"], random).value("then", json::object()));
  }
  if (rule.contains("anyOf")) {
    return below(any_of(rule["anyOf"], random));
  }
  for (const char* list : {"enum", "examples"}) {
    if (rule.contains(list)) {
      return any_of(rule[list], random);
    }
  }
  const json types = rule.value("type", json{});
  const json type = types.is_array() ? any_of(types, random) : types;
  if (type == "object") {
    json object = json::object();
    const json required = rule.value("required", json::array());
    const json properties = rule.value("properties", json::object());
    for (const auto& [key, part] : properties.items()) {
      if (key == "component" || std::count(required.begin(), required.end(), key) > 0 ||
          (depth < 12 && random() % 3 == 0)) {
        object[key] = below(part);
      }
    }
    if (const json others = rule.value("additionalProperties", json{}); others.is_object()) {
      object["a"] = below(others);
    }
    return object;
  }
  if (type == "array") {
    json array = json::array();
    for (auto count = rule.value("minItems", random() % 3); count > 0; --count) {
      array.push_back(below(rule.value("items", json::object())));
    }
    return array;
  }
  if (type == "string") {
    return any_of(names, random);
  }
  if (type == "boolean") {
    return random() % 2 == 0;
  }
  return rule.value("minimum", 0.0) + (static_cast<double>(random() % 3) * (type == "integer" ? 1 : 0.5));
}

/// Puts a new node or component at the start of one of the text's lists of them.
void insert_example(std::string& text, std::minstd_rand& random) {
  const bool is_node = random() % 3 == 0;
  const std::size_t key = is_node ? text.find("\"nodes\"") : text.find("\"components\"", random() % (text.size() + 1));
  const json example = example_of(schema()["definitions"][is_node ? "node" : "component"], random);
  if (const std::size_t list = text.find('[', key); list != text.npos) {
    text.insert(list + 1, example.dump() + (text[list + 1] == ']' ? "" : ","));
  } else {
    text = example_of(schema(), random).dump();
  }
}

}  // namespace

std::vector<formats::Bytes> seeds() {
  std::vector<formats::Bytes> files;
  for (const std::string_view text : {test::yard_document, prefab, with_files}) {
    formats::append(files.emplace_back(), formats::bytes_of(text));
  }
  return files;
}

void exercise(formats::ByteSpan bytes) {
  const Resolver resolve = [&](const std::string& path) {
    static const formats::Bytes model = test::moving_file().glb();
    static const formats::Bytes picture = test::webp_of(Image::filled({2, 1}));
    const formats::ByteSpan text = path == "self.json" ? bytes : formats::bytes_of(prefab);
    return path.ends_with(".glb") ? model : path.ends_with(".png") ? picture : formats::Bytes{text.begin(), text.end()};
  };
  const OpenOptions options{.read = {.jobs = jobs(), .limits = limits}, .placeholders = true};
  SceneFile file = read_scene_file(bytes, resolve, options);
  file.scene_options.jobs = jobs();
  Scene scene{file.scene_options};
  add_file(scene, std::move(file), options);
  scene.advance(0.3);
  static_cast<void>(scene.bounds());
}

}  // namespace myriad::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size, unsigned seed) {
  using namespace myriad::fuzz;
  std::minstd_rand random{seed};
  std::string text{data, size};
  (random() % 4 == 0 ? insert_example : mutate_json)(text, random);
  return hand_back(text, {data, max_size});
}
