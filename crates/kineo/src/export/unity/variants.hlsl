#pragma target 3.0
#pragma vertex vert
#pragma fragment frag
#pragma multi_compile_fog
#pragma multi_compile_instancing
#pragma shader_feature_local _ _INTERPOLATION_CROSSFADE _INTERPOLATION_MOTION
#pragma shader_feature_local KINEO_LIST
#pragma shader_feature_local KINEO_TRILINEAR
#pragma shader_feature_local KINEO_PARTICLE_AGE
