export { MeshoptEncoder } from 'meshoptimizer/encoder';
