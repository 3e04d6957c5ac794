//! Reads the YAML values that problem packages write in more than one way.
//!
//! YAML is parsed into `serde_json` values, which can hold everything that packages use.

use serde_json::Value;

/// Reads a list of words, which may be written as `[a, b]` or as the string `a b`.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(line) => line.split_whitespace().map(str::to_owned).collect(),
        Value::Array(elements) => elements.iter().map(as_text).collect(),
        _ => vec![value.to_string()],
    }
}

/// Reads a number, which may be written as `1.5` or as the string `"1.5"`.
pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::String(text) => text.parse().ok(),
        _ => value.as_f64(),
    }
}

/// Turns any value into text. A string loses its quotes.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}
