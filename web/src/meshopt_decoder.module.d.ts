// The build copies this module from the package.
export { MeshoptDecoder } from "meshoptimizer";
