//! The rule by which a field is left out of the JSON.

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
