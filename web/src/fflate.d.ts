// The build copies this package's module here.
export { unzipSync, zipSync } from "fflate";
