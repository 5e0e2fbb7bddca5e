//! Values as Godot's text resources spell them.

/// A string. Godot reads JSON's escapes.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A call such as `Vector2(1, 0.5)`.
pub(super) fn tuple(kind: &str, numbers: &[f32]) -> String {
    let numbers: Vec<String> = numbers.iter().map(f32::to_string).collect();
    format!("{kind}({})", numbers.join(", "))
}

/// A line that loads a file beside this one. A relative path lets the folder go anywhere.
pub(super) fn external(kind: &str, file: &str, id: &str) -> String {
    format!("[ext_resource type=\"{kind}\" path={} id=\"{id}\"]\n", quoted(file))
}
