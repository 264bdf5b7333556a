"""Run inside Blender. Imports each file of a list, and writes what Blender finds at a moment of its one clip."""

import json
import sys

import bpy
import numpy

# The importers of Blender 3.4 use a name that numpy has since removed.
numpy.bool = bool


def place(matrix, point, scale):
    x, y, z = matrix @ point
    return [scale * x, scale * z, -scale * y]


def look_at(file, frame):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 30
    scale = 1
    if file.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=file, anim_offset=0)
    elif file.endswith(".bvh"):
        from io_anim_bvh import import_bvh

        # It opens files in a mode that Python has since removed.
        import_bvh.open = lambda path, _mode: open(path, encoding="utf-8")
        bpy.ops.import_anim.bvh(filepath=file)
        frame += 1
        scale = 0.01
    else:
        bpy.ops.import_scene.gltf(filepath=file)
    scene.frame_set(frame)
    bones, points, morphs = {}, [], []
    # Blender 4 adds a mesh of its own, as which it draws the bones.
    shapes = {bone.custom_shape for item in scene.objects if item.pose for bone in item.pose.bones}
    for item in scene.objects:
        for bone in item.pose.bones if item.pose else []:
            bones[bone.name] = place(item.matrix_world, bone.head, scale)
        if item.type == "MESH" and item not in shapes:
            posed = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
            points += [place(posed.matrix_world, vertex.co, scale) for vertex in posed.data.vertices]
            morphs += [key.name for key in item.data.shape_keys.key_blocks[1:]] if item.data.shape_keys else []
    return {
        "bones": bones,
        "bounds": [numpy.min(points, 0).tolist(), numpy.max(points, 0).tolist()] if points else None,
        "morphs": morphs,
        "images": sum(image.size[0] > 0 for image in bpy.data.images),
    }


jobs = json.loads(sys.argv[-1])
with open("blender.json", "w", encoding="utf-8") as out:
    json.dump([look_at(*job) for job in jobs], out)
