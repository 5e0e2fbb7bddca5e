// Exported by Kineo. The flipbook's code is in the include.
shader_type {{type}};
render_mode {{modes}};

{{declarations}}
#include "kineo.gdshaderinc"

void vertex() {
    vec4 cells;
    vec2 between;
    VERTEX *= kineo_play(elapsed_frames(TIME, INSTANCE_CUSTOM.y), cells, between);
    playing_cells = cells;
    playing_between = between;
    playing_shade = COLOR * tint;
}

void fragment() {
    vec4 color = pixel_color(UV, playing_cells, playing_between, playing_shade);
{{output}}
}
