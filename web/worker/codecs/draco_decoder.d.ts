export { createDecoderModule as default } from 'draco3d';
