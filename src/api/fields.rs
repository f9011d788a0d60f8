//! A request's fields, shared out among the types that take them.
//!
//! A request is one flat object. serde's `flatten` would copy all of it into memory first, and its
//! errors would not name the field at fault.

use std::collections::BTreeMap;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use crate::analysis::Error;
use crate::text::excerpt;

/// The fields that no type has taken yet. A null is as good as no field.
pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn parse(line: &'a [u8]) -> Result<Self, Error> {
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_slice(line).map_err(|error| {
            Error::Invalid(format!("the request is no JSON object: {}", excerpt(&error.to_string(), 200)))
        })?;
        fields.retain(|_, value| value.get() != "null");
        Ok(Self(fields))
    }

    /// Takes the fields of the struct `T`.
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T, Error> {
        read(self)
    }

    /// Takes the fields of the `variant` of the enum `T`.
    pub fn take_variant<T: Deserialize<'a>>(&mut self, variant: &str) -> Result<T, Error> {
        read(MapAccessDeserializer::new(MapDeserializer::new(std::iter::once((variant, self)))))
    }

    /// Fails if a field is left that nothing has taken.
    pub fn finish(self) -> Result<(), Error> {
        match self.0.keys().next() {
            Some(name) => Err(Error::Invalid(format!("this request has no field {:?}", excerpt(name, 40)))),
            None => Ok(()),
        }
    }
}

fn read<'a, T: Deserialize<'a>>(
    source: impl Deserializer<'a, Error = serde_json::Error>,
) -> Result<T, Error> {
    serde_path_to_error::deserialize(source).map_err(|error| {
        // The op is no field, and a column within one field's value would mislead.
        let path = error.path().iter().filter(|segment| !matches!(segment, Segment::Enum { .. }));
        let path: Vec<String> = path.map(Segment::to_string).collect();
        let path = path.join(".").replace(".[", "[");
        let text = error.inner().to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let text = if path.is_empty() { cause.to_owned() } else { format!("{path}: {cause}") };
        Error::Invalid(excerpt(&text, 300))
    })
}

impl<'a> Deserializer<'a> for &mut Fields<'a> {
    type Error = serde_json::Error;

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_map(MapDeserializer::new(names.iter().filter_map(|&name| self.0.remove_entry(name))))
    }

    /// Whatever is no struct takes no field.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, serde_json::Error> for &mut Fields<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
