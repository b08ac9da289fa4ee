export { MeshoptSimplifier } from 'meshoptimizer/simplifier';
