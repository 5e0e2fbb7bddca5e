float4 _Color, _CellPadding, _QuadPivot;
float4 _MainTex_ST, _MainTex_TexelSize, _MotionTex_TexelSize, _ListTex_TexelSize;
float _Frames, _FirstCell, _SkippedFrames, _RepeatMode, _Reverse, _Plays, _StartTime;
float _MotionStrength, _MipLimit, _Premultiplied, _WrapSheet, _SourceBlend, _TargetBlend;
float _ParticleAge, _UseList, _Interpolation, _Trilinear, _DepthWrite, _Sides, _KineoLinear;
