// The build copies this module from the package.
export { MeshoptSimplifier } from "meshoptimizer";
