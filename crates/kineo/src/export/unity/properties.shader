        [Header(Clip)]
        _Frames ("Frames (0 is all)", Float) = 0
        _FirstCell ("First cell", Float) = 0
        _SkippedFrames ("Frames skipped at the start", Float) = 0
        [Enum(Loop, 0, Once, 1, PingPong, 2)] _RepeatMode ("Repeat", Float) = 0
        [ToggleUI] _Reverse ("Reverse", Float) = 0
        _Plays ("Plays (0 is for ever)", Float) = 0
        _StartTime ("Start time (seconds)", Float) = 0
        [Toggle(KINEO_PARTICLE_AGE)] _ParticleAge ("Play by particle age (TEXCOORD0.z)", Float) = 0
        [Toggle(KINEO_LIST)] _UseList ("Use a list of cells and durations", Float) = 0
        [NoScaleOffset] _ListTex ("List", 2D) = "black" {}

        [Header(Between frames)]
        [KeywordEnum(None, Crossfade, Motion)] _Interpolation ("Interpolation", Float) = 0
        [NoScaleOffset] _MotionTex ("Motion vectors", 2D) = "linearGrey" {}
        _MotionStrength ("Motion strength (cells)", Float) = 0

        [Header(Sheet)]
        _CellPadding ("Padding (left, top, right, bottom, in cells)", Vector) = (0, 0, 0, 0)
        [IntRange] _MipLimit ("Coarsest mip level", Range(0, 14)) = 4
        [Toggle(KINEO_TRILINEAR)] _Trilinear ("Blend between mip levels", Float) = 0
        [ToggleUI] _Premultiplied ("Premultiplied alpha", Float) = 0
        [ToggleUI] _WrapSheet ("Tiling shows the neighbouring cells", Float) = {{wrap_sheet}}
        _QuadPivot ("Pivot (on a unit quad)", Vector) = (0.5, 0.5, 0, 0)

        // Not _SrcBlend, _ZWrite and so on: a material keeps those from any shader that it once had.
        [Header(Drawing)]
        [Enum(SrcAlpha, 5, One, 1)] _SourceBlend ("Source blend", Float) = 5
        [Enum(Alpha, 10, Additive, 1)] _TargetBlend ("Blend", Float) = 10
        [Enum(Off, 0, On, 1)] _DepthWrite ("Depth write", Float) = {{depth_write}}
        [Enum(Front, 2, Both, 0)] _Sides ("Sides", Float) = 2

        // The colour space that the flipbook was made in, for Kineo to play it outside a project.
        [HideInInspector] _KineoLinear ("Linear", Float) = 0
