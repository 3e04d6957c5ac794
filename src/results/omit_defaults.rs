//! Keeps stored JSON short, by leaving out each field that has its default value.

/// The test for `#[serde(skip_serializing_if = "is_default")]`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
