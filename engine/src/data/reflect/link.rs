//! References that a value makes by name, before there is a scene to look them up in.

use std::{any::TypeId, cell::RefCell, fmt, sync::Arc};

use super::{
    address::Address,
    reader::{Files, LinkKind, Reader},
    type_info::TypeInfo,
    types::Types,
    value::{Opaque, Value},
};
use crate::scene::ObjectId;

/// The address of a node or an object that has not been looked up yet. A [`Value`] holds a link as an [`Opaque`].
#[derive(Clone)]
pub(crate) struct Link(pub(crate) Arc<Address>);

impl Link {
    /// Returns a value that is a link to `address`.
    pub(crate) fn to(address: Address) -> Value {
        let link = Self(Arc::new(address));
        Opaque::wrap(link.clone(), Arc::as_ptr(&link.0).addr(), "reference")
    }

    /// Returns the address that `value` links to, if the value is a link.
    pub(crate) fn of(value: &Value) -> Option<&Address> {
        if let Value::Opaque(opaque) = value { opaque.get().map(|link: &Self| &*link.0) } else { None }
    }

    /// Whether `value` contains a link at any depth.
    pub(crate) fn is_in(value: &Value) -> bool {
        value.any_atom(&|atom| Self::of(atom).is_some())
    }

    /// Replaces each link in `value` with the result of `change`.
    pub(crate) fn replace_in(value: &mut Value, mut change: impl FnMut(&Address) -> Value) {
        value.for_each_atom(&mut |atom| {
            if let Some(changed) = Self::of(atom).map(&mut change) {
                *atom = changed;
            }
        });
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl TypeInfo {
    /// Validates `value` for a leaf, and returns it as the leaf would give it back: with its assets loaded, its long
    /// lists packed, and a [`Link`] for each node or object that it names.
    pub(crate) fn check(
        &self,
        leaf: usize,
        value: &Value,
        types: &Types,
        files: Files,
        type_of: &dyn Fn(ObjectId) -> Option<TypeId>,
    ) -> Result<Value, String> {
        // A typed field can hold only a handle, so each name becomes a stand-in handle that is numbered by its place
        // here.
        let addresses = RefCell::new(Vec::new());
        let note_link = |text: &str, kind: LinkKind| {
            let Some(address) = address_of_kind(text, kind, types)? else { return Ok(None) };
            let mut addresses = addresses.borrow_mut();
            addresses.push(address);
            Ok(Some(addresses.len() as u32 - 1))
        };

        let mut reader = Reader { files, note_link: Some(&note_link), type_of: Some(type_of) };
        let mut value = (self.try_out)(&self.leaves[leaf].steps, value, &mut reader)?;

        stand_ins_to_links(&mut value, &addresses.borrow());
        Ok(value)
    }
}

/// Parses an address. Returns `None` if it names something of another kind than the field needs.
fn address_of_kind(text: &str, kind: LinkKind, types: &Types) -> Result<Option<Address>, String> {
    let mut address = Address::parse(text, types)?;
    let is_right_kind = match kind {
        LinkKind::Node => address.object.is_none(),
        LinkKind::AnyObject => address.object.is_some(),
        LinkKind::Object { id, name } => {
            let info = types.of(id).ok_or_else(|| format!("{name} is not registered"))?;
            let (given, _) = address.object.get_or_insert_with(|| (Arc::clone(info), 0));
            given.id == id
        }
    };
    Ok(is_right_kind.then_some(address))
}

/// Replaces each stand-in handle in `value` with a link to the address that has its number.
fn stand_ins_to_links(value: &mut Value, addresses: &[Address]) {
    value.for_each_atom(&mut |atom| {
        let number = match *atom {
            Value::Node(node) => node.stand_in_number(),
            Value::Object(object) => object.stand_in_number(),
            _ => None,
        };
        if let Some(address) = number.and_then(|number| addresses.get(number as usize)) {
            *atom = Link::to(address.clone());
        }
    });
}
