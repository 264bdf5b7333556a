"""Uses the packages, and the sources through FetchContent, as a new user would."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from manual import BUILD, EXAMPLES_PRINT, SLOW, SOURCE, InFolder, blocks, indented, shell

PROJECT, FETCH = blocks("docs/embedding.md", "cmake")
# Unoptimized and in few units, to be quick.
QUICK = "-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=20"


class Package(InFolder):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # The manual's own lines, in a home and with a build folder that stand in for the user's.
        (cls.root / "build").mkdir()
        for name in ("cmake_install.cmake", "CPackConfig.cmake"):
            shutil.copy(BUILD / name, cls.root / "build")
        lines = indented("docs/embedding.md", "cmake |cpack ")
        shell("\n".join([*lines, "mv .local moved"]), cls.root, HOME=str(cls.root))
        shell("dpkg-deb -x build/packages/*.deb deb", cls.root)
        shell("mkdir tar; tar xf build/packages/*.tar.gz -C tar --strip-components=1", cls.root)
        cls.prefix = cls.root / "moved"

    def build_game(self, project, flags):
        (self.folder / "CMakeLists.txt").write_text(project)
        shutil.copy(SOURCE / "examples/queue.cpp", self.folder / "main.cpp")
        shell(f"cmake -B out {QUICK} {flags} && cmake --build out", self.folder)
        self.assertRegex(shell("out/game", self.folder), r"(?s)jab lands.*kick lands")

    def test_the_unpacked_program_runs_every_scene_and_writes_a_site(self):
        for program in (self.root / "deb/usr/bin/sinew", self.root / "tar/bin/sinew"):
            self.assertRegex(shell(f"SINEW_SIMD=scalar {program} --version", self.folder), r"\d+\.\d+\.\d+.*scalar")
            shell(f"{program} web -o site && test -s site/engine.wasm && rm -r site", self.folder)
        for scene in ("film", "fishing", "arena", "crowd", "playground"):
            shell(f"{self.root}/deb/usr/bin/sinew render {scene} --time 9 --size 160x90 -o a.png", self.folder)
            self.assertGreater((self.folder / "a.png").stat().st_size, 5000, scene)

    def test_no_path_of_the_build_is_in_it(self):
        for file in self.prefix.rglob("*"):
            for path in (SOURCE, BUILD, self.root):
                self.assertFalse(file.is_file() and f"{path}/".encode() in file.read_bytes(), f"{file} names {path}")

    def test_the_examples_build_and_run(self):
        examples = self.prefix / "share/doc/sinew/examples"
        shell(f"cmake -S {examples} -B . -G Ninja '-DCMAKE_PREFIX_PATH={self.prefix};{BUILD}/conda' && ninja", self.folder)
        if (BUILD / "conda/include/Jolt").exists():
            self.assertRegex(shell("./jolt", self.folder), 2 * r"It stands 1.7 m up, and 0.3 m from the wall.\n" + r"The ragdoll lies 0\.[2-7] m")
        shell(f"{self.prefix}/bin/sinew convert mannequin -o hero.sinew", self.folder)
        for name, prints in EXAMPLES_PRINT.items():
            self.assertRegex(shell(f"./{name}", self.folder), prints)
        pixels = (self.folder / "runner.ppm").read_bytes()[-3 * 256 * 256 :]
        self.assertTrue(0.04 < sum(red > 0 for red in pixels[::3]) / 256**2 < 0.2)
        for file in examples.iterdir():
            self.assertLess(len(file.read_text().splitlines()), 200 if file.stem in ("hero", "three") else 100, file)
        self.assertLess(len((examples / "actor.cpp").read_text().splitlines()), 25)
        shipped = shell("nm -C shipped; readelf -d shipped", self.folder)
        self.assertIn("read_cooked", shipped)
        self.assertNotRegex(shipped, r"(?i)fbx|gltf|toml|mannequin|built_in|libfmt")

    def test_the_shared_library_exports_what_the_headers_declare_and_no_more(self):
        headers = "".join(file.read_text() for file in (self.prefix / "include").rglob("*.h*"))
        library = next(self.prefix.rglob("libsinew.so"))
        names = re.findall(r"^\w+ \w (?:typeinfo for |vtable for )?([\w:~]+)", shell(f"nm -DC --defined-only {library}", self.folder), re.M)
        self.assertTrue({"sinew_world_step", "sinew::Actor::step", "sinew::load_scene"} <= set(names))
        declared = set(re.findall(r"[\w~]+", headers))
        self.assertEqual([name for name in names if not set(name.split("::")) <= declared], [])
        called_by_headers = {f"sinew::detail::{name}" for name in ("allocate", "deallocate", "mutex_for")}
        self.assertEqual({name for name in names if "detail::" in name}, called_by_headers)

    def test_a_component_needs_only_its_own_dependencies(self):
        for component, unwanted in (("cooked", "fmt|TinyGLTF|tomlplusplus"), ("renderer", "TinyGLTF|tomlplusplus")):
            (self.folder / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.25)\nproject(game CXX)\n"
                f"find_package(sinew REQUIRED COMPONENTS {component})\n"
                "add_executable(game main.cpp)\n"
                f"target_link_libraries(game PRIVATE sinew::{component})\n"
            )
            (self.folder / "main.cpp").write_text("int main() {}")
            shell(f"cmake -B {component} -G Ninja -DCMAKE_PREFIX_PATH={self.prefix}", self.folder)
            self.assertNotRegex((self.folder / component / "CMakeCache.txt").read_text(), f"({unwanted})_DIR")
            self.assertNotRegex((self.folder / component / "build.ninja").read_text(), "libsinew_(scene|formats|asset)")

    def test_pkg_config_and_ctypes(self):
        shutil.copytree(SOURCE / "examples", self.folder, dirs_exist_ok=True)
        library = next(self.prefix.rglob("libsinew.so")).parent
        (lines,) = blocks("docs/embedding.md", "sh")
        printed = shell(lines, self.folder, PKG_CONFIG_PATH=f"{library}/pkgconfig", LD_LIBRARY_PATH=str(library))
        self.assertRegex(printed, r"(?s)The foot is.*kick lands.*He fell after \d+\.\d s")

    def test_every_example_links_through_pkg_config(self):
        library = next(self.prefix.rglob("libsinew.so")).parent
        # These need another package too.
        packages = {"arm": "stb", "own_gl": "egl glesv2"}
        headers = "".join(f"#include <{file}>\n" for file in (self.prefix / "include/sinew").rglob("*.hpp"))
        (self.folder / "headers.cpp").write_text(headers + "int main() {}")
        lines = [f"c++ -std=c++20 {self.folder}/headers.cpp -c -fkeep-inline-functions $(pkg-config --cflags sinew)"]
        for file in (SOURCE / "examples").glob("*.cpp"):
            if file.stem != "jolt":
                flags = f"$(pkg-config --cflags --libs sinew {packages.get(file.stem, '')})"
                lines.append(f"c++ -std=c++20 -ffp-contract=off {file} {flags} -o {file.stem}")
        (self.folder / "lines").write_text("\n".join(lines))
        variables = {"PKG_CONFIG_PATH": f"{library}/pkgconfig", "LD_LIBRARY_PATH": str(library)}
        shell("xargs -P2 -d'\\n' -n1 sh -c <lines", self.folder, **variables)
        self.assertRegex(shell("./walk", self.folder, **variables), EXAMPLES_PRINT["walk"])
        # What an inline function of the API calls must be in the library, whether an example uses it or not.
        needed = re.findall(r"U (.*sinew::.*)", shell("nm -C headers.o", self.folder))
        exported = shell(f"nm -DC --defined-only {library}/libsinew.so", self.folder)
        self.assertEqual([name for name in needed if name not in exported], [])

    def test_optional_components_and_quiet(self):
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(game CXX)\n"
            "find_package(sinew QUIET)\n"
            'message("all: ${sinew_FOUND}")\n'
            "find_package(sinew REQUIRED COMPONENTS runtime OPTIONAL_COMPONENTS cooked formats sound)\n"
            'message("${sinew_FOUND} ${sinew_cooked_FOUND} ${sinew_formats_FOUND} [${sinew_sound_FOUND}]")\n'
        )
        flags = f"-DCMAKE_PREFIX_PATH={self.prefix} -DCMAKE_DISABLE_FIND_PACKAGE_tomlplusplus=ON"
        printed = shell(f"cmake -B out -G Ninja {flags} 2>&1", self.folder)
        self.assertRegex(printed, r"all: (0|FALSE)\n(1|TRUE) TRUE FALSE \[\]")
        self.assertNotIn("Warning", printed)

    def test_a_project_finds_the_package(self):
        self.build_game(PROJECT, f"-DCMAKE_PREFIX_PATH={self.prefix}")

    @SLOW
    def test_a_project_fetches_the_sources(self):
        origin = self.folder / "origin"
        origin.mkdir()
        shell(f"cp -r CMakeLists.txt cmake include src scenes {origin}", SOURCE)
        shell("git init -qb main && git add . && git -c user.name=test -c user.email=test@example.com commit -qm all", origin)
        self.build_game(PROJECT.replace("find_package(sinew REQUIRED)", FETCH), f"-DSINEW_URL=file://{origin}")

    @SLOW
    def test_the_runtime_needs_only_highway_glm_and_xxhash(self):
        shell(f"cmake -S {SOURCE} -B . {QUICK} -DSINEW_UP_TO=runtime -DCMAKE_BUILD_TYPE=None && ninja", self.folder)
        found = set(re.findall(r"^(\w+)_DIR:PATH", (self.folder / "CMakeCache.txt").read_text(), re.M))
        self.assertEqual(found, {"glm", "hwy", "SINEW_XXHASH_INCLUDE"})
        headers = shell("ninja -t deps", self.folder)
        self.assertIn("/hwy/", headers)
        self.assertNotRegex(headers, r"/(fmt|nlohmann|stb|toml|tiny_|EGL|GLES|oneapi|meshopt)")


if __name__ == "__main__":
    unittest.main()
