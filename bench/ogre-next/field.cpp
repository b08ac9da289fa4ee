// The "field" workload in Ogre-Next 2.3 (OpenGL through EGL): ordinary Items, which Ogre instances by itself.
// field --media DIR --plugin FILE [--count N] [--moving] [--churn] [--msaa] [--frames F] [--size WxH] [--ppm FILE]
//   [--tone-map --pieces DIR], where DIR is this file's folder. Prints one JSON line.
#include <Compositor/OgreCompositorManager2.h>
#include <Ogre.h>
#include <OgreHlmsManager.h>
#include <OgreHlmsPbs.h>
#include <OgreHlmsPbsDatablock.h>
#include <OgreImage2.h>
#include <OgreItem.h>
#include <OgreMesh2.h>
#include <OgreMeshManager2.h>
#include <OgreSubMesh2.h>
#include <OgreTextureBox.h>
#include <OgreTextureGpuManager.h>
#include <Vao/OgreVaoManager.h>
#include <sys/resource.h>

#include <chrono>
#include <fstream>
#include <thread>

using namespace Ogre;
extern "C" void glFinish();
extern "C" const unsigned char* glGetString(unsigned name);

constexpr int kMaterials = 16;
constexpr int kWarmUpFrames = 30, kFewestFrames = 4;
constexpr double kWarmUpMs = 3'000, kTimedMs = 10'000;

double now_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A repeatable number in [0, 1).
double hash(uint32 n) {
  n = (n ^ (n >> 16)) * 0x7feb352d;
  n = (n ^ (n >> 15)) * 0x846ca68b;
  return (n ^ (n >> 16)) * 0x1p-32;
}

/// `pieces` is a folder of shader code to add to every material, or empty.
HlmsPbs* register_pbs(Root& root, const String& media, const String& pieces) {
  String main_folder;
  StringVector library_folders;
  HlmsPbs::getDefaultPaths(main_folder, library_folders);
  auto open = [](const String& folder) { return ArchiveManager::getSingleton().load(folder, "FileSystem", true); };
  ArchiveVec libraries;
  for (const String& folder : library_folders) {
    libraries.push_back(open(media + "/" + folder));
  }
  if (!pieces.empty()) {
    libraries.push_back(open(pieces));
  }
  auto* pbs = new HlmsPbs(open(media + "/" + main_folder), &libraries);
  pbs->setDebugOutputPath(false, false);
  root.getHlmsManager()->registerHlms(pbs);
  return pbs;
}

MeshPtr make_cube(VaoManager& vaos) {
  std::vector<Vector3> vertices;  // position, normal
  std::vector<uint16> indices;
  for (int face = 0; face < 6; ++face) {
    Vector3 normal = Vector3::ZERO, u = Vector3::ZERO;
    normal[face / 2] = face % 2 ? 1 : -1;
    u[(face / 2 + 1) % 3] = 1;
    const Vector3 v = normal.crossProduct(u);
    for (const Vector3& corner : {-u - v, u - v, u + v, v - u}) {
      vertices.insert(vertices.end(), {0.5f * (normal + corner), normal});
    }
    for (int k : {0, 1, 2, 0, 2, 3}) {
      indices.push_back(4 * face + k);
    }
  }
  const VertexElement2Vec layout{{VET_FLOAT3, VES_POSITION}, {VET_FLOAT3, VES_NORMAL}};
  VertexArrayObject* vao = vaos.createVertexArrayObject(
      {vaos.createVertexBuffer(layout, 24, BT_IMMUTABLE, vertices.data(), false)},
      vaos.createIndexBuffer(IndexBufferPacked::IT_16BIT, 36, BT_IMMUTABLE, indices.data(), false), OT_TRIANGLE_LIST);
  MeshPtr mesh = MeshManager::getSingleton().createManual("cube", "General");
  SubMesh* part = mesh->createSubMesh();
  for (VertexPass pass : {VpNormal, VpShadow}) {
    part->mVao[pass].push_back(vao);
  }
  mesh->_setBounds(Aabb(Vector3::ZERO, Vector3(0.5f)), false);
  mesh->_setBoundingSphereRadius(0.8661f);
  return mesh;
}

void save_ppm(TextureGpu* target, const String& path) {
  Image2 image;
  image.convertFromTexture(target, 0, 0);
  const TextureBox box = image.getData(0);
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << box.width << " " << box.height << " 255\n";
  for (uint32 y = 0; y < box.height; ++y) {
    for (uint32 x = 0; x < box.width; ++x) {
      file.write(static_cast<const char*>(box.at(x, y, 0)), 3);
    }
  }
}

int main(int argc, char** argv) {
  const std::vector<String> words(argv + 1, argv + argc);
  auto option = [&](const char* name, const String& otherwise = "") {
    const auto found = std::find(words.begin(), words.end(), name);
    return words.end() - found > 1 ? found[1] : otherwise;
  };
  auto flag = [&](const char* name) { return std::count(words.begin(), words.end(), name) > 0; };
  const int count = std::stoi(option("--count", "10000"));
  const bool moving = flag("--moving"), churn = flag("--churn");
  unsigned width = 0, height = 0;
  std::sscanf(option("--size", "1920x1080").c_str(), "%ux%u", &width, &height);

  (new LogManager)->createLog("", true, false, true);
  Root& root = *new Root("", "", "");
  root.loadPlugin(option("--plugin"), false, nullptr);
  RenderSystem* system = root.getAvailableRenderers().front();
  system->setConfigOption("Interface", "Headless EGL / PBuffer");
  root.setRenderSystem(system);
  root.initialise(true);
  HlmsPbs* pbs = register_pbs(root, option("--media"), flag("--tone-map") ? option("--pieces", ".") : "");

  const double start = now_ms();
  const unsigned threads = std::stoi(option("--threads", std::to_string(std::thread::hardware_concurrency())));
  SceneManager* scene = root.createSceneManager(ST_GENERIC, threads);
  std::vector<HlmsPbsDatablock*> materials;
  for (int i = 0; i < kMaterials; ++i) {
    const String name = std::to_string(i);
    auto* material = static_cast<HlmsPbsDatablock*>(pbs->createDatablock(name, name, {}, {}, {}));
    ColourValue colour;
    colour.setHSB(float(i) / kMaterials, 0.75f, 0.8f);
    material->setDiffuse({colour.r, colour.g, colour.b});
    material->setRoughness(0.5f);
    material->setFresnel(Vector3(0.04f), false);
    materials.push_back(material);
  }
  int side = 1;
  while (side * side * side < count) {
    ++side;
  }
  auto coordinate = [&](int cell) { return (cell % side - (side - 1) / 2.f) * 3; };
  auto home = [&](int i) { return Vector3(coordinate(i), coordinate(i / side), coordinate(i / side / side)); };
  const MeshPtr cube = make_cube(*system->getVaoManager());
  const SceneMemoryMgrTypes memory = moving || churn ? SCENE_DYNAMIC : SCENE_STATIC;
  std::vector<SceneNode*> nodes(count);
  auto add = [&](int i) {
    Item* item = scene->createItem(cube, memory);
    item->setDatablock(materials[i % kMaterials]);
    nodes[i] = scene->getRootSceneNode(memory)->createChildSceneNode(memory, home(i));
    nodes[i]->attachObject(item);
  };
  for (int i = 0; i < count; ++i) {
    add(i);
  }
  // Each add follows its removal at once. Ogre compacts its arrays whenever too many slots are free.
  auto replace_a_hundredth = [&, draws = uint32{0}]() mutable {
    for (int k = 0; k < std::max(count / 100, 1); ++k) {
      const int i = int(hash(draws++) * count);
      scene->destroyItem(static_cast<Item*>(nodes[i]->getAttachedObject(0)));
      scene->destroySceneNode(nodes[i]);
      add(i);
    }
  };
  Light* sun = scene->createLight();
  scene->getRootSceneNode()->createChildSceneNode()->attachObject(sun);
  sun->setType(Light::LT_DIRECTIONAL);
  sun->setDirection(-Vector3(0.5f, 0.8f, 0.6f).normalisedCopy());
  sun->setPowerScale(3);
  scene->setAmbientLight(ColourValue(0.3f, 0.3f, 0.3f), ColourValue(0.3f, 0.3f, 0.3f), Vector3::UNIT_Y);
  Camera* camera = scene->createCamera("camera");
  camera->setPosition(Vector3(side % 2 ? 1.5f : 0));
  camera->setFOVy(Degree(60));
  camera->setNearClipDistance(0.1f);
  camera->setFarClipDistance(2000);
  camera->setAspectRatio(float(width) / height);

  TextureGpu* target = system->getTextureGpuManager()->createTexture(
      "target", GpuPageOutStrategy::Discard, TextureFlags::RenderToTexture, TextureTypes::Type2D);
  target->setResolution(width, height);
  target->setPixelFormat(PFG_RGBA8_UNORM_SRGB);
  target->setSampleDescription(SampleDescription(flag("--msaa") ? 4 : 1));
  target->scheduleTransitionTo(GpuResidency::Resident);
  root.getCompositorManager2()->createBasicWorkspaceDef("main", ColourValue::Black);
  root.getCompositorManager2()->addWorkspace(scene, target, camera, "main", true);
  const double setup_s = (now_ms() - start) / 1000;

  int frame = 0;
  auto draw = [&](int frames, double most_ms) {  // the mean time of a frame; Ogre itself keeps three in flight
    const double begin = now_ms();
    int done = 0;
    for (; done < frames && (done < kFewestFrames || now_ms() - begin < most_ms); ++done, ++frame) {
      for (int i = 0; moving && i < count; ++i) {
        nodes[i]->setPosition(home(i) + Vector3(0, 0.5f * std::sin(0.05f * frame + 0.1f * i), 0));
      }
      if (churn) {
        replace_a_hundredth();
      }
      camera->setOrientation(Quaternion(Radian(0.01f * frame), Vector3::UNIT_Y));
      root.renderOneFrame();
    }
    glFinish();
    return (now_ms() - begin) / done;
  };
  draw(1, 0);
  draw(kWarmUpFrames, kWarmUpMs);
  const double frame_ms = draw(std::stoi(option("--frames", "200")), kTimedMs);
  if (!option("--ppm").empty()) {
    save_ppm(target, option("--ppm"));
  }

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf(
      R"({"peer":"Ogre-Next 2.3.3","adapter":"%s","threads":%u,"count":%d,"moving":%s,"frame_ms":%.2f,"setup_s":%.2f,"peak_rss_mb":%ld})"
      "\n",
      glGetString(0x1F01), threads, count, moving ? "true" : "false", frame_ms, setup_s, usage.ru_maxrss / 1024);
  std::fflush(stdout);
  std::_Exit(0);  // tearing a million Items down is not what is measured
}
