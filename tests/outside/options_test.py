"""Each option is declared once, in a C++ struct. This holds the C headers, Python and the manual to that."""

import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).parents[2]

# A header with a struct in it, and then the C struct, the Python class and the page that stand for it. Last come the
# names that the page's table uses, where they differ.
STRUCTS = [
    ("locomotion/description", "LocomotionSettings", "SinewLocomotionOptions", None, "locomotion", {}),
    ("actor/ragdoll", "RagdollSettings", "SinewRagdollOptions", None, "ragdoll", {"gravity": "world.gravity"}),
    ("actor/level", "DetailLevel", "SinewDetailLevel", "DetailLevel", "levels", {}),
    ("actor/constraint", "TwoBoneConstraint", "SinewConstraint", "Constraint", "attachments", {}),
    ("actor/constraint", "HoldConstraint", "SinewConstraint", "Constraint", "attachments", {}),
    ("actor/constraint", "LookAtConstraint", "SinewConstraint", "Constraint", "attachments", {}),
    ("actor/constraint", "AimConstraint", "SinewConstraint", "Constraint", "attachments", {}),
    ("actor/constraint", "ChainConstraint", "SinewConstraint", "Constraint", "attachments", {}),
    ("actor/constraint", "SpringBonesConstraint", "SinewConstraint", "Constraint", "attachments", {}),
    ("motion/repertoire", "Move", "SinewMove", "Move", "animator", {}),
    ("motion/repertoire", "AnimatorLayer", "SinewLayer", "Layer", "animator", {}),
    ("motion/repertoire", "StateChange", "SinewStateChange", "StateChange", "animator", {"seconds": "fade"}),
    (
        "motion/repertoire", "AnimatorOptions", "SinewActorOptions", None, "animator",
        {"blend_frames": "blend", "settle_seconds": "settle", "queue_length": "queue"},
    ),
]


def body(text, start, end):
    return re.search(rf"(?ms)^{start}(.*?)^{end}", text)[1]


def numbers_of(header, struct):
    """Returns each numeric field with its default, which is in degrees if it is an angle."""
    text = body((SOURCE / f"include/sinew/{header}.hpp").read_text(), rf"struct {struct} \{{", r"\};")
    text = re.sub(r"(?s)struct Branch \{.*?\};", "", text)
    return dict(re.findall(r"(?m)^ +(?:float|int|size_t|uint32_t) (\w+) = (?:radians\()?([\d.]+|forever)", text))


def c_fields(struct):
    text = "".join(path.read_text() for path in (SOURCE / "include/sinew/c").glob("*.h"))
    return re.findall(r"(\w+)[,;]", re.sub(r"(?s)/\*.*?\*/", "", body(text, rf"typedef struct {struct} \{{", r"\}")))


class Options(unittest.TestCase):
    def test_c_and_python_have_each_number(self):
        python = (SOURCE / "python/sinew/description.py").read_text() + "\n@"
        for header, struct, in_c, in_python, _, _ in STRUCTS:
            names = set(numbers_of(header, struct))
            with self.subTest(struct):
                self.assertTrue(names)
                self.assertLessEqual(names, set(c_fields(in_c)))
                # Without a class, Python takes its keywords from the C header.
                if in_python:
                    self.assertLessEqual(names, set(re.findall(r"(?m)^    (\w+):", body(python, f"class {in_python}:", "@"))))

    def test_the_manual_has_each_number_in_a_table_with_its_default(self):
        for header, struct, _, _, page, renamed in STRUCTS:
            rows = [line for line in (SOURCE / f"docs/{page}.md").read_text().splitlines() if line.startswith("|")]
            for name, default in numbers_of(header, struct).items():
                with self.subTest(f"{struct}::{name}"):
                    own = [row for row in rows if f"`{renamed.get(name, name)}`" in row]
                    self.assertTrue(own)
                    if default not in ("0", "forever"):
                        self.assertTrue(any(default in re.findall(r"\d+(?:\.\d+)?", row) for row in own), own)

    def test_the_locomotion_settings_are_in_one_order_everywhere(self):
        declared = list(numbers_of("locomotion/description", "LocomotionSettings"))
        table = re.findall(r'\{"(\w+)",\s+&LocomotionSettings::(\w+)', (SOURCE / "src/locomotion/settings.hpp").read_text())
        self.assertEqual(table, [(name, name) for name in declared])
        self.assertIn(" ".join(declared), " ".join(c_fields("SinewHandling")))


if __name__ == "__main__":
    unittest.main()
