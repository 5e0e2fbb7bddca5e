//! From a pass's code to its flipbook, with no project around it.

mod coloring;
mod language;
mod mangled;
mod orders;
mod refusals;

use kineo_core::{Clip, Result};

use super::{Recovered, recover};
use crate::eval::{Texture, Uniforms};
use crate::hlsl::{self, Block};

/// Moves `uv` to frame `n` of a 4x3 sheet, in reading order.
const CELL: &str = "float2 cell(float2 uv, float n) { return (uv + float2(n % 4, 2 - floor(n / 4) % 3)) / float2(4, 3); }";

fn block(text: &str) -> Block {
    Block { file: "Test.shader".into(), line: 1, text: text.to_owned() }
}

/// `_Sheet` and `_Noise` have textures, `_Blank` has none, and the keyword `ON` is set.
fn recovered_with(code: &str, numbers: &[(&str, [f64; 4])]) -> Result<Recovered> {
    let includes = |_: &_, name: &str| {
        Ok(match name {
            "Cell.cginc" => {
                Some(Block { file: name.into(), ..block(&format!("#pragma once\n{CELL}")) })
            }
            "Self.cginc" => Some(block("#include \"Self.cginc\"")),
            _ => None,
        })
    };
    let texture = |name: &str, stand_in| Texture { name: name.to_owned(), stand_in };
    let given = [("_Sheet_ST", [1.0, 1.0, 0.0, 0.0]), ("_Speed", [10.0; 4]), ("_Zero", [0.0; 4])];
    let uniforms = Uniforms {
        numbers: given
            .iter()
            .chain(numbers)
            .map(|&(name, value)| (name.to_owned(), value))
            .collect(),
        textures: vec![
            texture("_Noise", None),
            texture("_Blank", Some([1.0; 4])),
            texture("_Sheet", None),
        ],
    };
    recover(&hlsl::read(&[block(code)], &["ON".to_owned()], &includes)?, &uniforms)
}

/// A pass with `declarations` on line 4, and `body` on line 6 as its fragment function's.
fn pass(declarations: &str, body: &str) -> String {
    format!(
        "#pragma vertex vert_img\n#pragma fragment frag\n#include \"Cell.cginc\"\n{declarations}
        float4 frag(v2f_img i) : SV_Target {{ float2 uv = TRANSFORM_TEX(i.uv, _Sheet); float t = _Time.y * _Speed;
        {body} }}"
    )
}

/// A pass that shows the frame that `statements` leave in `n`.
fn counting(declarations: &str, statements: &str) -> String {
    pass(
        declarations,
        &format!("float n = floor(t); {statements}; return tex2D(_Sheet, cell(uv, n));"),
    )
}

#[track_caller]
fn recovered(code: &str) -> Recovered {
    recovered_with(code, &[]).unwrap_or_else(|error| panic!("{error}, in:\n{code}"))
}

/// Its grid, rate and one cycle's cells.
fn summary(found: &Recovered) -> String {
    let clip = Clip::new(found.clip.clone()).unwrap();
    let cells: Vec<String> = clip.keys().iter().map(|key| key.cell.to_string()).collect();
    format!("{} at {}: {}", found.grid, clip.mean_fps(), cells.join(" "))
}

const PLAIN: &str = "4x3 at 10: 0 1 2 3 4 5 6 7 8 9 10 11";
