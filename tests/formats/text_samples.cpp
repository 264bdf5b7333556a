#include "formats/samples.hpp"

namespace sinew::test {

std::string sample_bvh() {
  return R"(HIERARCHY
ROOT Hip Bone
{
	OFFSET 0 0 0
	CHANNELS 6 Zrotation Xposition Yposition Zposition Xrotation Yrotation
	JOINT Knee {
		OFFSET 0 -100 0
		CHANNELS 4 Yposition Xrotation Zrotation Yrotation
		End Site
		{
			OFFSET 0 -100 0
		}
	}
}
MOTION
Frames: 2
Frame Time: .05
0 0 0 0 0 0 0 0 0 0
90 10 20 30 0 0 -50 90 90 0
)";
}

SampleFiles sample_course() {
  return {
      {"m.obj",
       "# a sail\nv 0 0 0\nv 0 2 0\nv 1 1 0\nvt 0 0\nvt 1 1\nf 1/1 3/1 2/1\nf -3/2 -2/2 -1/2\n"},
      {"m_attachment.txt", "# dense\n3 2\n1 0\n0 1\n0.5 0.5\n"},
      {"sparse.txt", "3 2 2\n1 0 1\n1 1 1\n2 0 0.5 1 0.5\n"},
      {"m_skel_bow.txt",
       "2 2\n0 0 0 1 0 0 0 0 0 0 1 0 1 0\n0 0 0 1 0 0 0 0 0 0 1 0 1 0\n"
       "0 0 0 1 0 0 0 0 0 0.7071068 0.7071068 0 1 0\n"},
      {"input.txt", "SKELETON m_skel_bow.txt\nMESH m.obj sparse.txt\n"}};
}

SampleFiles sample_course_tree() {
  SampleFiles files;
  const std::string none = "0 0 0 1 0 0 0 ";
  const std::string seven = none + none + none + none + none + none + none + '\n';
  files["m_hierarchy.txt"] = "2\n0 -1 EULER_XYZ Low\n1 0 EULER_ZXY High bone\n";
  files["m_static_transforms.txt"] = "2\n" + none + seven + "0 0 0 1 0 1 0 " + seven;
  files["m_binding_pose_local.txt"] = "2 2\n0 0 0 0 0 0 0 0 0\n";
  files["m_skel_local.txt"] = "2 2\n0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 1.5707963\n";
  return files;
}

}  // namespace sinew::test
