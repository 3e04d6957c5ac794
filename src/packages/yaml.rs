//! Values that packages write in more than one way.

use serde_json::Value;

/// A YAML value that is a list of words, or one string of them.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(line) => line.split_whitespace().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().map(as_text).collect(),
        other => vec![other.to_string()],
    }
}

/// A YAML number, quoted or not.
pub fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

pub fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
