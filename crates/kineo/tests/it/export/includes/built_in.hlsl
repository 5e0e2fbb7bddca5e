#define UnityObjectToClipPos test_clip_position
#define UNITY_FOG_COORDS(index) float fogCoord : TEXCOORD##index;
#define UNITY_TRANSFER_FOG(output, position) output.fogCoord = test_fog_kept()
#define UNITY_APPLY_FOG_COLOR(kept, color, fog) color.rgb = lerp((fog).rgb, color.rgb, kept)
