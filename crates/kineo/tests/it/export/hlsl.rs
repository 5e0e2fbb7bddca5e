//! Compiles an exported Unity shader with vkd3d, against stand-ins for Unity's includes.

use std::fs;
use std::process::Command;

use regex_lite::{Captures, Regex};

use super::{engine, printed};

/// The stages' entry points and profiles.
pub(super) const STAGES: [(&str, &str); 2] = [("vert", "vs_5_0"), ("frag", "ps_5_0")];

/// The one program of a shader.
pub(super) struct Program(String);

impl Program {
    pub(super) fn of(shader: &str) -> Self {
        let program = Regex::new(r"(?s)(CG|HLSL)PROGRAM(.*)END(CG|HLSL)").unwrap();
        let program = program.captures(shader).unwrap();
        let own = match &program[1] {
            "CG" => include_str!("includes/built_in.hlsl"),
            _ => include_str!("includes/universal.hlsl"),
        };
        let stand_ins = format!("{}{own}", include_str!("includes/common.hlsl"));
        Self(Regex::new("#include .*").unwrap().replace(&program[2], stand_ins).into_owned())
    }

    /// Every set of keywords that its pragmas declare.
    pub(super) fn variants(&self) -> Vec<Vec<&str>> {
        let choices = self.0.lines().filter_map(|line| {
            match line.strip_prefix("#pragma ")?.split(' ').collect::<Vec<_>>()[..] {
                ["multi_compile_fog"] => Some(vec!["_", "FOG_LINEAR", "FOG_EXP", "FOG_EXP2"]),
                ["multi_compile_instancing"] => Some(vec!["_", "INSTANCING_ON"]),
                ["shader_feature_local", keyword] => Some(vec!["_", keyword]),
                ["shader_feature_local", ref keywords @ ..] => Some(keywords.to_vec()),
                _ => None,
            }
        });
        choices.fold(vec![Vec::new()], |sets, choice| {
            sets.iter()
                .flat_map(|set| choice.iter().map(|&it| [&set[..], &[it]].concat()))
                .collect()
        })
    }

    pub(super) fn preprocessed(&self, keywords: &[&str]) -> String {
        let source = tempfile::NamedTempFile::new().unwrap();
        fs::write(&source, self.0.replace("#pragma", "//")).unwrap();
        let defines = keywords.iter().map(|keyword| format!("-D{keyword}"));
        printed(Command::new("cpp").args(["-P", "-undef"]).args(defines).arg(source.path()))
    }
}

/// `code` with its uniforms in one array of vectors, and their names in its order.
pub(super) fn with_known_layout(code: &str) -> (String, Vec<String>) {
    let unwrapped = Regex::new(r"cbuffer \w+ \{([^}]*)\};").unwrap().replace(code, "$1");
    let mut names = Vec::new();
    let declarations = Regex::new(r"(?m)^(float4?) ([\w, ]+);$").unwrap();
    let code = declarations.replace_all(&unwrapped, |found: &Captures| {
        let statics = found[2].split(", ").map(|name| {
            names.push(name.to_owned());
            format!("static {0} {name} = ({0})uniforms[{1}];\n", &found[1], names.len() - 1)
        });
        statics.collect::<String>()
    });
    (format!("cbuffer Uniforms {{ float4 uniforms[{}]; }};\n{code}", names.len()), names)
}

/// One stage, as `dxbc-tpf` or `spirv-binary`. Any warning is a fault.
pub(super) fn compiled(code: &str, (entry, profile): (&str, &str), format: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [source, binary] = ["source.hlsl", "binary"].map(|name| folder.path().join(name));
    fs::write(&source, code).unwrap();
    let mut compiler = Command::new(engine("vkd3d-compiler"));
    compiler.args([
        "-x",
        "hlsl",
        "-b",
        format,
        "-e",
        entry,
        "-p",
        profile,
        "--semantic-compat-map",
    ]);
    let log = printed(compiler.arg("-o").arg(&binary).arg(&source));
    assert!(!log.contains("source.hlsl"), "{log}");
    fs::read(binary).unwrap()
}
