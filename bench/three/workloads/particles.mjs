import * as THREE from 'three/webgpu';
import { float, hash, instanceIndex, mix, select, uniform, uv, varying, vec2, vec3, vec4, vertexIndex } from 'three/tsl';

const LIFETIME = 4, RING = 25, DRIFT = 20, PIXELS = 2, FRAME_SECONDS = 1 / 60;
const YOUNG = [0.1, 0.03, 0.005], OLD = [0.05, 0.1, 0.4];
const ADDITIVE = { transparent: true, blending: THREE.AdditiveBlending, depthWrite: false };

/** A soft dot, for a point that is 1 from the centre at its rim. */
const softDot = (color, point) => vec4(varying(color), point.lengthSq().oneMinus().saturate().pow2());

/** An instanced Sprite, as three.js's own particle examples have. */
function sprites(count, size, particle) {
  const { position, color } = particle(instanceIndex);
  const material = new THREE.SpriteNodeMaterial(
    { ...ADDITIVE, positionNode: position, scaleNode: float(size), colorNode: softDot(color, uv().mul(2).sub(1)) });
  return Object.assign(new THREE.Sprite(material), { count });
}

/** One draw without instances, of the one triangle around each dot. The triangles lie level, and so face this camera alone. */
function triangles(count, size, particle) {
  const { position, color } = particle(vertexIndex.div(3)), k = vertexIndex.mod(3);
  const corner = vec2(float(k).sub(1).mul(Math.sqrt(3)), select(k.equal(1), 2, -1));
  const material = new THREE.MeshBasicNodeMaterial({
    ...ADDITIVE, positionNode: position.add(vec3(corner.x, 0, corner.y).mul(size / 2)), colorNode: softDot(color, varying(corner)),
  });
  const unread = new THREE.BufferAttribute(new Float32Array(9 * count), 3);  // gives the draw its length
  return new THREE.Mesh(new THREE.BufferGeometry().setAttribute('position', unread), material);
}

/** three.js has no emitter. In both modes a hand-written vertex shader places a particle by its number and the time. */
const particles = (makeObject) => ({ count, height, scene, camera }) => {
  const lives = uniform(0), altitude = 100 * Math.max(1, 1 / camera.aspect);
  function particle(index) {
    const time = lives.add(float(index).div(count)), age = time.fract();
    const random = (purpose) => hash(time.toUint().mul(count).add(index).mul(4).add(purpose));
    const angle = random(0).mul(2 * Math.PI), drift = vec3(random(1), random(2), random(3)).mul(2).sub(1).mul(DRIFT);
    return { position: vec3(angle.cos(), 0, angle.sin()).mul(RING).add(drift.mul(age)), color: mix(vec3(...YOUNG), vec3(...OLD), age) };
  }
  const pixel = 2 * altitude * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)) / height;
  scene.add(Object.assign(makeObject(count, PIXELS * pixel, particle), { frustumCulled: false }));
  camera.position.y = altitude;
  camera.rotation.x = -Math.PI / 2;
  return (frame) => { lives.value = frame * FRAME_SECONDS / LIFETIME; };
};

export const count = 1_000_000;
export const modes = { sprites: particles(sprites), triangles: particles(triangles) };
